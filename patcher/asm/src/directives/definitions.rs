//! Directives that define symbols.

use std::rc::Rc;

use crate::dialect::Dialect;
use crate::environment::{Environment, Function, Kind, Value};
use crate::isa::Size;
use crate::problem::{Outcome, bail};
use crate::syntax::{OperandKind, Statement, register_operand};
use crate::token::Token;

pub(super) fn constant(env: &mut Environment, statement: &Statement) -> Outcome {
    assign(env, statement, Kind::Constant)
}

pub(super) fn variable(env: &mut Environment, statement: &Statement) -> Outcome {
    assign(env, statement, Kind::Variable)
}

pub(super) fn label(env: &mut Environment, statement: &Statement) -> Outcome {
    // A macro that takes its label may be called without one.
    statement.label.map_or(Ok(()), |_| assign(env, statement, Kind::Label))
}

/// A name is defined even if its expression is faulty, so that its uses cause no further errors.
fn assign(env: &mut Environment, statement: &Statement, kind: Kind) -> Outcome {
    let statement = &env.drop_remark(statement, OperandKind::Values);
    let (name, expression) = match statement.operands.split_once(',') {
        // AS also takes `set name,value`.
        Some((name, expression)) if statement.label.is_none() => (name.trim(), expression),
        _ => (statement.required_label()?, statement.operands),
    };
    if register_operand(&expression).is_some() && !env.is_defined(&expression) {
        return register_alias(env, statement);
    }
    let as_value = |number: Option<i64>| {
        number.map_or(Value::Unknown, |number| Value::Integer(Dialect::Asm68k.wrap(number)))
    };
    let value = match (env.dialect, kind) {
        (Dialect::As, _) => env.evaluate(expression),
        (Dialect::Asm68k, Kind::Constant) => env.constant_integer(expression).map(as_value),
        (Dialect::Asm68k, _) => env.integer(expression).map(as_value),
    };
    env.define(name, value.clone().unwrap_or(Value::Unknown), kind)?;
    value.map(drop)
}

pub(super) fn register_alias(env: &mut Environment, statement: &Statement) -> Outcome {
    let name = statement.required_label()?;
    let registers = env.replace_aliases(&statement.operands)?;
    if register_operand(&registers).is_none() {
        bail!(at statement.operands, "`{registers}` is not a register or a list of registers");
    }
    env.define_alias(&name, registers.into());
    Ok(())
}

pub(super) fn define_string(env: &mut Environment, name: Token, text: Rc<str>) -> Outcome {
    env.define_alias(&name, text.clone());
    env.define(name, Value::Text(text), Kind::Variable)
}

/// A string in quotes or braces, a string symbol, or else the text as it stands.
pub(super) fn string_operand(env: &mut Environment, operand: Token) -> Rc<str> {
    match operand.between('{', '}') {
        Some(inside) => inside.text.into(),
        None if operand.starts_with(['"', '\'']) => {
            env.string(operand).unwrap_or_else(|_| operand.without_quotes().text.into())
        }
        None => env.text_symbol(&operand).unwrap_or_else(|| operand.text.into()),
    }
}

pub(super) fn string(env: &mut Environment, statement: &Statement) -> Outcome {
    let text = string_operand(env, statement.operands);
    define_string(env, statement.required_label()?, text)
}

/// `name substr first,last,string` counts from 1, and includes both ends.
pub(super) fn substring(env: &mut Environment, statement: &Statement) -> Outcome {
    let ([first, last, string], []) = statement.take()?;
    let mut bound = |token: Token, default| match token.is_empty() {
        true => Ok(default),
        false => env.integer_or_zero(token).map(|number| number.max(0) as usize),
    };
    let (first, last) = (bound(first, 1)?, bound(last, usize::MAX)?);
    let whole = string_operand(env, string);
    let part: String = whole.chars().take(last).skip(first.saturating_sub(1)).collect();
    define_string(env, statement.required_label()?, part.into())
}

pub(super) fn reserve(env: &mut Environment, statement: &Statement) -> Outcome {
    let statement = env.drop_remark(statement, OperandKind::Values);
    let size = statement.size()?.unwrap_or(Size::Word);
    let count = env.integer_or_zero(statement.operands)?;
    let mut offset = env.rs_counter;
    if size != Size::Byte && env.switches.auto_even && offset & 1 != 0 {
        env.warn_of_padding();
        offset += 1;
    }
    env.rs_counter = env.dialect.wrap(offset + count * size.bytes() as i64);
    statement
        .label
        .map_or(Ok(()), |name| env.define(name, env.address_value(offset), Kind::Constant))
}

pub(super) fn set_counter(env: &mut Environment, statement: &Statement) -> Outcome {
    let ([], [start]) = statement.take()?;
    env.rs_counter = start.map_or(Ok(0), |start| env.integer_or_zero(start))?;
    Ok(())
}

pub(super) fn function(env: &mut Environment, statement: &Statement) -> Outcome {
    let mut parameters: Vec<_> = statement.split().map(|operand| operand.to_string()).collect();
    let Some(body) = parameters.pop() else {
        bail!("`function` takes parameters and then an expression")
    };
    env.functions.insert(env.key(&statement.required_label()?), Function { parameters, body });
    Ok(())
}
