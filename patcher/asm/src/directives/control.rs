//! Directives that steer the assembler.

use std::rc::Rc;

use crate::dialect::Dialect;
use crate::environment::Environment;
use crate::expand::Expander;
use crate::problem::{Outcome, bail};
use crate::syntax::Statement;
use crate::token::Token;

/// Backslashes in a path are no escapes, so it is evaluated only where it has to be.
pub(super) fn path(env: &mut Environment, operand: Token) -> Outcome<Rc<str>> {
    let plain = operand.without_quotes();
    let is_computed = plain.contains(['"', '{']) || env.text_symbol(&operand).is_some();
    if is_computed && env.dialect == Dialect::As {
        env.string(operand)
    } else {
        Ok(plain.text.into())
    }
}

pub(super) fn include(
    expander: &mut Expander,
    env: &mut Environment,
    statement: &Statement,
) -> Outcome {
    let ([operand], []) = statement.take()?;
    let path = path(env, operand)?;
    let lines = env.sources.lines(operand.without_quotes().standing_for(&path), env.here.file)?;
    expander.enter_file(env, lines)
}

pub(super) fn end(expander: &mut Expander, _: &mut Environment, _: &Statement) -> Outcome {
    expander.stop_reading();
    Ok(())
}

pub(super) fn local(env: &mut Environment, statement: &Statement) -> Outcome {
    let Some(scope) = env.here.macro_scope else { bail!("`local` belongs inside a macro") };
    statement.split().for_each(|name| env.names.declare_private(scope, &name));
    Ok(())
}

pub(super) fn purge(env: &mut Environment, statement: &Statement) -> Outcome {
    statement.split().for_each(|name| env.macros.remove(env.key(&name)));
    Ok(())
}

pub(super) fn disable(env: &mut Environment, statement: &Statement) -> Outcome {
    statement.split().try_for_each(|name| env.undefine(name))
}

pub(super) fn module(env: &mut Environment, _: &Statement) -> Outcome {
    env.names.set_module(true);
    Ok(())
}

pub(super) fn module_end(env: &mut Environment, _: &Statement) -> Outcome {
    env.names.set_module(false);
    Ok(())
}

pub(super) fn options(env: &mut Environment, statement: &Statement) -> Outcome {
    statement.split().try_for_each(|switch| env.switches.apply(switch))
}
