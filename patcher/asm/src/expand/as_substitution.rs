//! Putting macro arguments and computed names into a line of AS.

use std::borrow::Cow;

use super::Context;
use super::arguments::{Invocation, with_case};
use crate::dialect::Dialect::As;
use crate::environment::Environment;
use crate::problem::Outcome;
use crate::switches::Switches;
use crate::syntax::{Editor, string_end, unquoted};
use crate::token::Token;

/// AS replaces a name wherever no letter or digit touches it: in strings too, and beside `_`.
pub(super) fn arguments<'a>(
    env: &Environment,
    context: &Context,
    line: &'a str,
) -> Outcome<Cow<'a, str>> {
    if context.invocation.is_none() && context.bindings.is_empty() {
        return Ok(line.into());
    }
    let (mut editor, bytes) = (Editor::new(line), line.as_bytes());
    let (mut position, mut quoted_until) = (0, 0);
    while position < bytes.len() {
        let rest = &bytes[position..];
        if position >= quoted_until && !env.switches.case_sensitive {
            quoted_until = string_end(bytes, position, As).unwrap_or(0);
        }
        let starts_name = rest[0].is_ascii_alphabetic() || rest[0] == b'_';
        let found =
            starts_name.then(|| replacement(rest, context, &env.switches, position < quoted_until));
        let Some((text, length)) = found.flatten() else {
            position += rest.iter().take_while(|it| it.is_ascii_alphanumeric()).count().max(1);
            continue;
        };
        // `\name\` puts an argument between letters, and the backslashes go.
        let is_fenced = position > editor.position()
            && bytes[position - 1] == b'\\'
            && rest.get(length) == Some(&b'\\');
        let fence = usize::from(is_fenced);
        editor.replace(position - fence..position + length + fence, &text)?;
        position = editor.position();
    }
    Ok(editor.finish())
}

/// What the name at the start of `text` stands for, and its length.
fn replacement<'c>(
    text: &[u8],
    context: &'c Context,
    switches: &Switches,
    raises: bool,
) -> Option<(Cow<'c, str>, usize)> {
    let is_at_start =
        |name: &str| word_like(name, text).is_some_and(|it| switches.same_name(name, it));
    if let Some(invocation) = &context.invocation {
        let parameters = &invocation.definition.parameters;
        if let Some(position) = parameters.iter().position(|it| is_at_start(&it.name)) {
            let argument = invocation.argument(position).text;
            return Some((with_case(argument, raises, As), parameters[position].name.len()));
        }
        if let Some(found) = built_in_parameter(text, invocation) {
            return Some(found);
        }
    }
    let (name, value) = context.bindings.iter().find(|(name, _)| is_at_start(name))?;
    Some((with_case(value, raises, As), name.len()))
}

fn built_in_parameter<'c>(
    text: &[u8],
    invocation: &'c Invocation,
) -> Option<(Cow<'c, str>, usize)> {
    let name = ["ATTRIBUTE", "ALLARGS", "ARGCOUNT", "__LABEL__"].into_iter().find(|name| {
        word_like(name, text).is_some_and(|it| it.eq_ignore_ascii_case(name.as_bytes()))
    })?;
    let value = match name {
        "ATTRIBUTE" => invocation.size.as_str().into(),
        "ALLARGS" => {
            let texts: Vec<_> = invocation.arguments().iter().map(|it| it.text.as_str()).collect();
            texts.join(",").into()
        }
        "ARGCOUNT" => invocation.arguments().len().to_string().into(),
        _ => invocation.label.as_str().into(),
    };
    Some((value, name.len()))
}

/// As much of `text` as `name` is long, if no letter or digit follows that.
fn word_like<'t>(name: &str, text: &'t [u8]) -> Option<&'t [u8]> {
    let ends_there = !text.get(name.len()).is_some_and(u8::is_ascii_alphanumeric);
    text.get(..name.len()).filter(|_| ends_there && !name.is_empty())
}

/// `name_{text}` builds a name from a string expression.
pub(super) fn names_in_braces<'a>(env: &mut Environment, line: &'a str) -> Outcome<Cow<'a, str>> {
    let (mut editor, mut open) = (Editor::new(line), None);
    for (position, byte) in unquoted(line, As) {
        if byte == b'{' {
            open = Some(position);
        } else if byte == b'}'
            && let Some(start) = open.take()
        {
            let inside = Token::line(line).slice(start + 1..position);
            // Such as `{GLOBALSYMBOLS}`.
            let is_flag = inside.bytes().all(|it| it.is_ascii_alphabetic())
                && env.text_symbol(&inside).is_none();
            if !is_flag {
                editor.replace(start..position + 1, &env.string(inside)?)?;
            }
        }
    }
    Ok(editor.finish())
}
