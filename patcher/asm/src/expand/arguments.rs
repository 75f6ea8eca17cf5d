//! What one call of a macro passes to it.

use std::borrow::Cow;
use std::cell::Cell;
use std::rc::Rc;

use crate::dialect::Dialect;
use crate::environment::{Environment, Macro, Parameter};
use crate::switches::Switches;
use crate::syntax::{Statement, split_operands, strip_comment, unquoted};
use crate::token::Token;

/// One expansion of a macro.
pub(super) struct Invocation {
    pub(super) definition: Rc<Macro>,
    pub(super) label: String,
    pub(super) size: String,
    /// All operands of the call, for `\_`, whatever has been shifted since.
    pub(super) operands: String,
    /// Its number among the pass's expansions, for `\@`.
    pub(super) number: u32,
    /// Where its private names go.
    pub(super) scope: Option<u32>,
    arguments: Vec<Argument<String>>,
    shifted: Cell<usize>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Argument<T> {
    pub(super) text: T,
    /// Whether it came in `<>`, which keeps its letter case.
    pub(super) keeps_case: bool,
}

impl Invocation {
    pub(super) fn new(
        env: &Environment,
        definition: Rc<Macro>,
        call: &Statement,
        number: u32,
        scope: Option<u32>,
    ) -> Invocation {
        let text = |field: Option<Token>| field.map(|it| it.text.to_owned()).unwrap_or_default();
        Invocation {
            label: text(call.label),
            size: text(call.suffix),
            operands: match env.dialect {
                Dialect::Asm68k => {
                    with_strings_as_written(call, env.sources.text(env.reports.location()))
                }
                Dialect::As => String::new(),
            },
            number,
            scope,
            arguments: match env.dialect {
                Dialect::Asm68k => bracketed(call.operands),
                Dialect::As => by_keyword(&definition.parameters, call, &env.switches),
            },
            shifted: Cell::new(0),
            definition,
        }
    }

    /// How many the call has, shifted or not.
    pub(super) fn argument_count(&self) -> usize {
        self.arguments.len()
    }

    pub(super) fn shift(&self) {
        self.shifted.update(|shifted| shifted + 1);
    }

    /// Those that have not been shifted away.
    pub(super) fn arguments(&self) -> &[Argument<String>] {
        self.arguments.get(self.shifted.get()..).unwrap_or_default()
    }

    /// One that is left out has its parameter's default.
    pub(super) fn argument(&self, position: usize) -> Argument<&str> {
        match self.arguments().get(position) {
            Some(Argument { text, keeps_case }) if !text.is_empty() => {
                Argument { text, keeps_case: *keeps_case }
            }
            _ => {
                let parameter = self.definition.parameters.get(position);
                Argument { text: parameter.map_or("", |it| &it.default), keeps_case: false }
            }
        }
    }
}

/// Where case is ignored, ASM68K lowers the letters of an argument and AS raises them, and macros
/// count on that when they compare it. Here that happens only to an argument that lands in a string,
/// so that names keep their spelling.
pub(super) fn with_case(text: &str, changes_case: bool, dialect: Dialect) -> Cow<'_, str> {
    let mut result = Cow::from(text);
    if changes_case {
        for (at, _) in unquoted(text, dialect).filter(|it| it.1.is_ascii_alphabetic()) {
            match dialect {
                Dialect::Asm68k => result.to_mut()[at..=at].make_ascii_lowercase(),
                Dialect::As => result.to_mut()[at..=at].make_ascii_uppercase(),
            }
        }
    }
    result
}

/// ASM68K's `\_` is the call's text before substitution. Outside strings that could only fail, so
/// there the text after it is taken.
fn with_strings_as_written(call: &Statement, line: &str) -> String {
    if !(line.contains('\\') && call.operands.contains('"')) {
        return call.operands.to_string();
    }
    let written = Statement::parse(strip_comment(line, Dialect::Asm68k), Dialect::Asm68k);
    if written.split().count() != call.split().count() {
        return call.operands.to_string();
    }
    let choose = |(before, after): (Token, Token)| match before.starts_with('"') {
        true => before.to_string(),
        false => after.to_string(),
    };
    written.split().zip(call.split()).map(choose).collect::<Vec<_>>().join(",")
}

/// `{...}` and `<...>` let an ASM68K argument hold commas.
fn bracketed(operands: Token) -> Vec<Argument<String>> {
    let mut arguments = Vec::new();
    let mut rest = Some(operands).filter(|token| !token.is_empty());
    while let Some(token) = rest.map(Token::trim_start) {
        let angled = angled_length(&token).map(|length| token.first(length));
        let argument =
            angled.or_else(|| split_operands(token, Dialect::Asm68k).next()).unwrap_or(token);
        rest = token.after(argument.len()).trim_start().strip_prefix(',');
        let inside = argument.between('{', '}').or_else(|| argument.between('<', '>'));
        let text = inside.unwrap_or(argument).text.to_owned();
        arguments.push(Argument { text, keeps_case: angled.is_some() });
    }
    arguments
}

/// The length of the argument in `<>` that `text` starts with.
fn angled_length(text: &str) -> Option<usize> {
    let ends_argument =
        |&end: &usize| matches!(text[end..].trim_ascii_start().bytes().next(), None | Some(b','));
    text.strip_prefix('<')?.match_indices('>').map(|(at, _)| at + "<>".len()).find(ends_argument)
}

/// AS arguments come in order, or as `parameter=value`.
fn by_keyword(
    parameters: &[Parameter],
    call: &Statement,
    switches: &Switches,
) -> Vec<Argument<String>> {
    let mut arguments = Vec::new();
    for argument in call.split() {
        let keyword = argument.split_once('=').filter(|(_, value)| !value.starts_with('='));
        let named = keyword.and_then(|(name, value)| {
            let is_named = |it: &Parameter| switches.same_name(&it.name, name.trim().as_bytes());
            Some((parameters.iter().position(is_named)?, value))
        });
        let (position, value) = named.unwrap_or((arguments.len(), argument));
        arguments.resize(arguments.len().max(position + 1), Argument::default());
        arguments[position] = Argument { text: value.trim().text.to_owned(), keeps_case: false };
    }
    arguments
}
