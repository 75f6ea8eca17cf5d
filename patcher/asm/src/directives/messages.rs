//! Directives through which a source speaks.

use crate::diagnostics::Severity;
use crate::dialect::Dialect;
use crate::environment::Environment;
use crate::limits;
use crate::problem::{Outcome, Problem};
use crate::syntax::Statement;

/// `inform severity,"format",values...`, where `%d`, `%h` and `%s` take the values in turn.
pub(super) fn inform(env: &mut Environment, statement: &Statement) -> Outcome {
    let severity = match env.integer(statement.first_operand())? {
        Some(0) => Severity::Note,
        Some(1) => Severity::Warning,
        _ => Severity::Error,
    };
    let mut operands = statement.split().skip(1);
    let format = env.string(operands.next().unwrap_or(statement.operands.first(0)))?;
    let mut pieces = format.split('%');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let kind =
            piece.bytes().next().map(|it| it.to_ascii_lowercase()).filter(|it| b"dhs".contains(it));
        let (letter, rest) = piece.split_at(usize::from(kind.is_some()));
        match kind.and_then(|kind| Some((kind, operands.next()?))) {
            Some((b's', value)) => text += &env.string(value)?,
            Some((b'd', value)) => text += &env.integer_or_zero(value)?.to_string(),
            Some((_, value)) => text += &format!("{:X}", env.integer_or_zero(value)? as u32),
            None => text += &format!("%{letter}"),
        }
        text += rest;
        limits::check_text(&text)?;
    }
    env.announce(severity, Problem::new(text));
    Ok(())
}

fn say(env: &mut Environment, statement: &Statement, severity: Severity) -> Outcome {
    let text = match env.dialect {
        _ if statement.operands.is_empty() => {
            format!("the source stops here with `{}`", statement.name)
        }
        Dialect::Asm68k => statement.operands.without_quotes().to_string(),
        Dialect::As => env.string(statement.operands)?.to_string(),
    };
    env.announce(severity, Problem::new(text));
    Ok(())
}

pub(super) fn message(env: &mut Environment, statement: &Statement) -> Outcome {
    say(env, statement, Severity::Note)
}

pub(super) fn warning(env: &mut Environment, statement: &Statement) -> Outcome {
    say(env, statement, Severity::Warning)
}

pub(super) fn error(env: &mut Environment, statement: &Statement) -> Outcome {
    say(env, statement, Severity::Error)
}
