//! Putting macro arguments and symbols into a line of ASM68K.

use std::borrow::Cow;

use super::arguments::{Argument, Invocation, with_case};
use crate::dialect::Dialect::Asm68k;
use crate::environment::Environment;
use crate::problem::Outcome;
use crate::syntax::{Editor, Keyword, Statement, string_end, symbol_length, word_length};
use crate::token::Token;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Substitute {
    Arguments,
    /// Also `\string`, `\#number` and `\$number`.
    All,
}

/// The text to put in, and the length of what it replaces.
type Replacement<'a> = (Cow<'a, str>, usize);

pub(super) struct Substitution<'s, 'e> {
    pub(super) env: &'s mut Environment<'e>,
    pub(super) invocation: Option<&'s Invocation>,
    pub(super) what: Substitute,
    pub(super) is_built_in: &'s dyn Fn(&str) -> bool,
}

impl<'s> Substitution<'s, '_> {
    /// Backslash forms count everywhere; bare parameter names only outside quotes.
    pub(super) fn apply(mut self, line: &str) -> Outcome<Cow<'_, str>> {
        let has_names = self.invocation.is_some_and(|it| !it.definition.parameters.is_empty());
        if !has_names && !line.contains('\\') {
            return Ok(line.into());
        }
        let (mut editor, bytes) = (Editor::new(line), line.as_bytes());
        let (mut position, mut quoted_until) = (0, 0);
        while position < bytes.len() {
            let mut end = position + word_length(&bytes[position..]).max(1);
            if bytes[position] == b'\\' {
                let rest = Token::line(line).after(end);
                if let Some((text, length)) = self.escape(rest, position < quoted_until)? {
                    end += length + usize::from(self.closes_name(rest.after(length))?);
                    editor.replace(position..end, &text)?;
                }
            } else if position >= quoted_until {
                quoted_until = string_end(bytes, position, Asm68k).unwrap_or(0);
                let is_tail = position > 0 && matches!(bytes[position - 1], b'.' | b'@' | b'$');
                if !is_tail
                    && let Some(argument) = self.named_argument(&bytes[position..end])
                    && !self.is_operation_of(line, Token::line(line).slice(position..end))
                {
                    editor.replace(position..end, argument.text)?;
                }
            }
            position = end;
        }
        Ok(editor.finish())
    }

    /// A backslash may close a name, unless it opens the next substitution.
    fn closes_name(&mut self, after_name: Token) -> Outcome<bool> {
        match after_name.strip_prefix('\\') {
            Some(rest) => Ok(rest.starts_with("_\\") || self.escape(rest, false)?.is_none()),
            None => Ok(false),
        }
    }

    /// A parameter may share its name with an operation that the macro uses.
    fn is_operation_of(&self, line: &str, word: Token) -> bool {
        ((self.is_built_in)(Keyword::new(&word).as_str()) || self.env.find_macro(&word).is_some())
            && Statement::parse(line, Asm68k).name.span == word.span
    }

    fn named_argument(&self, word: &[u8]) -> Option<Argument<&'s str>> {
        let invocation = self.invocation?;
        let mut parameters = invocation.definition.parameters.iter();
        let position = parameters.position(|it| self.env.switches.same_name(&it.name, word))?;
        Some(invocation.argument(position))
    }

    /// What the text after a backslash stands for. Anything else stays, as it may be part of a path.
    fn escape(&mut self, rest: Token, is_quoted: bool) -> Outcome<Option<Replacement<'s>>> {
        if let ([b'^', key @ b' '..=b'~', ..], true) = (rest.as_bytes(), is_quoted) {
            let control_character = char::from(key & 0x1F);
            return Ok(Some((control_character.to_string().into(), 2)));
        }
        let lowers = is_quoted && !self.env.switches.case_sensitive;
        match self.argument(&rest, lowers) {
            None if self.what == Substitute::All => self.symbol(rest, lowers),
            argument => Ok(argument),
        }
    }

    fn argument(&self, rest: &str, lowers: bool) -> Option<Replacement<'s>> {
        let invocation = self.invocation?;
        let spelt = |it: Argument<&'s str>| with_case(it.text, lowers && !it.keeps_case, Asm68k);
        let word = &rest[..word_length(rest.as_bytes())];
        if let Some(argument) = self.named_argument(word.as_bytes()) {
            return Some((spelt(argument), word.len()));
        }
        Some(match rest.bytes().next()? {
            b'0' => (with_case(&invocation.size, lowers, Asm68k), 1),
            b'1'..=b'9' => {
                let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
                (spelt(invocation.argument(rest[..digits].parse::<usize>().ok()? - 1)), digits)
            }
            b'@' => (format!("_{}", invocation.number + 1).into(), 1),
            b'*' => (with_case(&invocation.label, lowers, Asm68k), 1),
            b'_' if word == "_" => (invocation.operands.as_str().into(), 1),
            _ => return None,
        })
    }

    fn symbol(&mut self, rest: Token, lowers: bool) -> Outcome<Option<Replacement<'s>>> {
        let Some(number) = rest.strip_prefix('#').or(rest.strip_prefix('$')) else {
            let name = &rest[..symbol_length(&rest)];
            return Ok(self
                .env
                .text_symbol(name)
                .map(|text| (text.to_string().into(), name.len())));
        };
        let name = number.first(symbol_length(&number));
        let expression = match self.named_argument(name.as_bytes()) {
            _ if name.is_empty() => return Ok(None),
            Some(argument) => name.standing_for(argument.text),
            None if self.env.has_value_above(&name) => name,
            None => return Ok(None),
        };
        let value = self.env.integer_or_zero(expression)?;
        let digits = match rest.starts_with('#') {
            true => value.to_string(),
            false if lowers => format!("{:x}", value as u32),
            false => format!("{:X}", value as u32),
        };
        Ok(Some((digits.into(), 1 + name.len())))
    }
}
