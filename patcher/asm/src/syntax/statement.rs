//! The fields of a line: label, operation, size and operands.

use super::scan::{continues_name, unquoted};
use crate::dialect::Dialect;
use crate::isa::Size;
use crate::problem::{Outcome, Problem, bail};
use crate::token::Token;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Statement<'a> {
    pub(crate) label: Option<Token<'a>>,
    pub(crate) has_colon: bool,
    /// The operation, or nothing.
    pub(crate) name: Token<'a>,
    /// What follows the operation's first dot.
    pub(crate) suffix: Option<Token<'a>>,
    pub(crate) operands: Token<'a>,
    pub(crate) dialect: Dialect,
}

/// What an operation's operands are, which decides where a comment without `;` can start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OperandKind {
    None,
    Values,
    Addresses,
}

impl<'a> Statement<'a> {
    /// Splits a line that has lost its comment.
    pub(crate) fn parse(line: &'a str, dialect: Dialect) -> Statement<'a> {
        let (label, has_colon, rest) = split_label(Token::line(line));
        let length = match rest.as_bytes() {
            [b':' | b'=', b'=', ..] => 2,
            [b'=', ..] => 1,
            [] => 0,
            [_, tail @ ..] => 1 + tail.iter().take_while(|&&byte| !ends_operation(byte)).count(),
        };
        let (operation, operands) = rest.split_at(length);
        let (name, suffix) = match operation.bytes().skip(1).position(|byte| byte == b'.') {
            Some(dot) => (operation.first(dot + 1), Some(operation.after(dot + 2))),
            None => (operation, None),
        };
        let suffix = suffix.filter(|suffix| !suffix.is_empty());
        Statement { label, has_colon, name, suffix, operands: operands.trim(), dialect }
    }

    /// Splits off words that follow the operands with no `;`, which ASM68K takes for a comment.
    pub(crate) fn split_remark(&self, kind: OperandKind) -> Option<(Statement<'a>, Token<'a>)> {
        let gap = match kind {
            OperandKind::None => Some(0).filter(|_| !self.operands.is_empty()),
            _ => remark_start(&self.operands, kind),
        };
        let (operands, remark) = self.operands.split_at(gap?);
        Some((Statement { operands, ..*self }, remark.trim_start()))
    }

    pub(crate) fn split(&self) -> Operands<'a> {
        split_operands(self.operands, self.dialect)
    }

    /// The first operand, which is empty if there is none.
    pub(crate) fn first_operand(&self) -> Token<'a> {
        self.split().next().unwrap_or(self.operands)
    }

    /// Whether an operand is this word, in any letter case.
    pub(crate) fn has_flag(&self, flag: &str) -> bool {
        self.split().any(|operand| operand.eq_ignore_ascii_case(flag))
    }

    /// The operands, of which `REQUIRED` must be there and `OPTIONAL` more may be.
    pub(crate) fn take<const REQUIRED: usize, const OPTIONAL: usize>(
        &self,
    ) -> Outcome<([Token<'a>; REQUIRED], [Option<Token<'a>>; OPTIONAL])> {
        let count = self.split().count();
        if !(REQUIRED..=REQUIRED + OPTIONAL).contains(&count) {
            let wanted = match OPTIONAL {
                0 => count_operands(REQUIRED),
                _ => format!("{REQUIRED} to {} operands", REQUIRED + OPTIONAL),
            };
            bail!(at self.operands, "`{}` takes {wanted}, not {count}", self.name);
        }
        let mut operands = self.split();
        let required = std::array::from_fn(|_| operands.next().unwrap_or(self.operands));
        Ok((required, std::array::from_fn(|_| operands.next().filter(|it| !it.is_empty()))))
    }

    pub(crate) fn size(&self) -> Outcome<Option<Size>> {
        let Some(suffix) = self.suffix else { return Ok(None) };
        // AS reads only the first letter, so slips such as `beq.sw` live on in sources.
        let letters = if self.dialect == Dialect::As { suffix.get(..1) } else { Some(suffix.text) };
        letters.and_then(Size::from_suffix).map(Some).ok_or_else(|| {
            let problem = Problem::new(format!("`.{suffix}` is not a size")).at(suffix);
            problem.help("sizes are .b, .w and .l, and .s for a branch")
        })
    }

    pub(crate) fn required_label(&self) -> Outcome<Token<'a>> {
        match self.label {
            Some(label) => Ok(label),
            None => bail!(at self.name, "`{}` needs a name before it", self.name),
        }
    }
}

pub(crate) fn count_operands(count: usize) -> String {
    match count {
        0 => "no operands".to_owned(),
        1 => "1 operand".to_owned(),
        _ => format!("{count} operands"),
    }
}

fn ends_operation(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, b'(' | b'"' | b'\'' | b'#' | b'$')
}

/// A label starts in the first column, ends with a colon, or is assigned to.
fn split_label(line: Token) -> (Option<Token>, bool, Token) {
    let code = line.trim_start();
    let ends = |byte: u8| byte.is_ascii_whitespace() || byte == b':' || byte == b'=';
    let (word, rest) = code.split_at(code.bytes().position(ends).unwrap_or(code.len()));
    let has_colon = rest.starts_with(':') && !rest.starts_with(":=");
    let colons = rest.bytes().take_while(|&byte| has_colon && byte == b':').count();
    let rest = rest.after(colons).trim_start();
    let is_indented = code.len() < line.len();
    let is_label =
        !is_indented || (has_colon || assigns(&rest)) && !word.contains(['(', '"', '\'']);
    if is_label && !word.is_empty() { (Some(word), has_colon, rest) } else { (None, false, code) }
}

fn assigns(text: &str) -> bool {
    match text.as_bytes() {
        [b'=', ..] | [b':', b'=', ..] => true,
        [b'e' | b'E', b'q' | b'Q', b'u' | b'U', next, ..] => next.is_ascii_whitespace(),
        _ => false,
    }
}

/// The first space between a whole operand and a word. A bracket counts as a word too, unless it
/// may belong to an address.
fn remark_start(operands: &str, kind: OperandKind) -> Option<usize> {
    let ends_operand = |before: &[u8]| match before {
        [.., b')' | b'"' | b'\''] | [.., b'(', _, _, b')', b'+'] => true,
        _ => before.last().is_some_and(|&last| continues_name(last)),
    };
    let starts_remark = |&next: &u8| {
        next.is_ascii_alphanumeric() || next == b'$' || next == b'(' && kind == OperandKind::Values
    };
    let mut depth = 0;
    let gap = unquoted(operands, Dialect::Asm68k).find(|&(position, byte)| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        let (before, after) = operands.as_bytes().split_at(position);
        byte.is_ascii_whitespace()
            && depth == 0
            && ends_operand(before)
            && after.trim_ascii_start().first().is_some_and(starts_remark)
    });
    gap.map(|(position, _)| position)
}

pub(crate) fn split_operands(token: Token, dialect: Dialect) -> Operands {
    Operands { rest: Some(token).filter(|token| !token.is_empty()), dialect }
}

/// The pieces between the commas that lie outside brackets and strings.
#[derive(Clone)]
pub(crate) struct Operands<'a> {
    rest: Option<Token<'a>>,
    dialect: Dialect,
}

impl<'a> Iterator for Operands<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let rest = self.rest?;
        let mut depth = 0;
        let comma = unquoted(&rest, self.dialect).find(|&(_, byte)| {
            match byte {
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth -= 1,
                _ => {}
            }
            byte == b',' && depth <= 0
        });
        self.rest = comma.map(|(position, _)| rest.after(position + 1));
        Some(comma.map_or(rest, |(position, _)| rest.first(position)).trim())
    }
}
