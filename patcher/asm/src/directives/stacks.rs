//! Directives that remember something for a later one: the stacks, and AS's counted constants.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::definitions::{define_string, string_operand};
use crate::environment::{Environment, Kind, Value};
use crate::problem::{Outcome, bail};
use crate::switches::Switches;
use crate::syntax::Statement;

pub(crate) struct Stacks {
    switches: Vec<Switches>,
    strings: Vec<Rc<str>>,
    /// By the stack's name.
    values: FxHashMap<String, Vec<Value>>,
    next_enum: i64,
    enum_step: i64,
}

impl Default for Stacks {
    fn default() -> Stacks {
        let (switches, strings, values) = Default::default();
        Stacks { switches, strings, values, next_enum: 0, enum_step: 1 }
    }
}

pub(super) fn push_options(stacks: &mut Stacks, env: &mut Environment, _: &Statement) -> Outcome {
    stacks.switches.push(env.switches);
    Ok(())
}

pub(super) fn pop_options(stacks: &mut Stacks, env: &mut Environment, _: &Statement) -> Outcome {
    let Some(switches) = stacks.switches.pop() else { bail!("`popo` has no `pusho` before it") };
    env.switches = switches;
    Ok(())
}

pub(super) fn push_string(
    stacks: &mut Stacks,
    env: &mut Environment,
    statement: &Statement,
) -> Outcome {
    stacks.strings.push(string_operand(env, statement.operands));
    Ok(())
}

pub(super) fn pop_string(
    stacks: &mut Stacks,
    env: &mut Environment,
    statement: &Statement,
) -> Outcome {
    let Some(text) = stacks.strings.pop() else { bail!("`popp` has no `pushp` before it") };
    define_string(env, statement.operands, text)
}

/// `pushv stack,name,...`
pub(super) fn push_values(
    stacks: &mut Stacks,
    env: &mut Environment,
    statement: &Statement,
) -> Outcome {
    let stack = stacks.values.entry(statement.first_operand().to_string()).or_default();
    for name in statement.split().skip(1) {
        stack.push(env.evaluate(name)?);
    }
    Ok(())
}

pub(super) fn pop_values(
    stacks: &mut Stacks,
    env: &mut Environment,
    statement: &Statement,
) -> Outcome {
    let stack = stacks.values.entry(statement.first_operand().to_string()).or_default();
    for name in statement.split().skip(1) {
        let Some(value) = stack.pop() else { bail!(at name, "`popv` has no `pushv` before it") };
        env.define(name, value, Kind::Variable)?;
    }
    Ok(())
}

pub(super) fn enumerate(
    stacks: &mut Stacks,
    env: &mut Environment,
    statement: &Statement,
) -> Outcome {
    stacks.next_enum = 0;
    enumerate_on(stacks, env, statement)
}

pub(super) fn enumerate_on(
    stacks: &mut Stacks,
    env: &mut Environment,
    statement: &Statement,
) -> Outcome {
    for item in statement.split() {
        let (name, value) = match item.split_once('=') {
            Some((name, value)) => (name.trim(), env.integer_or_zero(value)?),
            None => (item, stacks.next_enum),
        };
        stacks.next_enum = value.wrapping_add(stacks.enum_step);
        env.define(name, Value::Integer(value), Kind::Constant)?;
    }
    Ok(())
}

pub(super) fn configure_enumeration(
    stacks: &mut Stacks,
    env: &mut Environment,
    statement: &Statement,
) -> Outcome {
    let ([step], [_segment]) = statement.take()?;
    stacks.enum_step = env.integer_or_zero(step)?;
    Ok(())
}
