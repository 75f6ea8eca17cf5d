//! The Z80's instructions, for the sound drivers that AS sources hold.

mod opcodes;
mod operand;

use crate::environment::Environment;
use crate::layout::Layout;
use crate::problem::{Outcome, bail};
use crate::syntax::Statement;
use crate::token::Token;
pub(crate) use opcodes::Operation;
use opcodes::{Encoder, OPERATIONS};
use operand::Operand;

pub(crate) fn mnemonics() -> impl Iterator<Item = &'static str> {
    OPERATIONS.iter().map(|&(name, _)| name)
}

/// The instruction that a statement asks for by `name`, which is in lower case.
pub(crate) fn find(name: &str, statement: &Statement) -> Option<Operation> {
    // With one operand, `set` is still the directive.
    let is_directive = name == "set" && statement.split().count() == 1;
    OPERATIONS.iter().find(|it| it.0 == name && !is_directive).map(|&(_, operation)| operation)
}

pub(crate) fn assemble(
    layout: &mut Layout,
    env: &mut Environment,
    operation: Operation,
    statement: &Statement,
) -> Outcome {
    layout.place_label(env, statement);
    let resolved = env.operands(statement)?;
    let tokens: Vec<_> = resolved.iter().collect();
    let read = |(position, &token): (usize, &Token)| {
        let may_be_condition = position == 0 && operation.is_conditional(tokens.len());
        let condition = operand::condition(&token).filter(|_| may_be_condition);
        condition.map_or_else(|| operand::read(env, token), Ok)
    };
    let operands: Vec<_> = tokens.iter().enumerate().map(read).collect::<Outcome<_>>()?;
    let mut encoder = Encoder::new(env.here.address);
    if encoder.encode(operation, &operands).is_none() {
        let name = statement.name.trim_start_matches('!').to_ascii_lowercase();
        bail!(at statement.operands, "the Z80 has no `{name}` with these operands");
    }
    if let Some((value, problem)) = encoder.misfit {
        let position = operands.iter().position(|operand| holds(operand, value));
        env.reports.error(problem.at(position.map_or(statement.operands, |it| tokens[it])));
    }
    layout.emit(env, &encoder.bytes)
}

fn holds(operand: &Operand, value: i64) -> bool {
    matches!(*operand, Operand::Memory(_, own) | Operand::Absolute(own) | Operand::Immediate(Some(own)) if own == value)
}
