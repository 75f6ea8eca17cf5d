//! The Z80's instructions, for the sound drivers that AS sources hold.

mod encode;
mod operand;
mod placement;

pub use placement::{Convention, Z80Block, Z80BlockError};

use crate::assembler::Assembler;
use crate::problem::{Outcome, Problem};
use crate::syntax::{Keyword, Statement, split_operands};
use encode::{Encoder, Operation};
use operand::Operand;

pub(crate) fn mnemonics() -> impl Iterator<Item = &'static str> {
    encode::OPERATIONS.iter().map(|entry| entry.0)
}

impl Assembler<'_> {
    /// Returns `false` if the line is no Z80 instruction.
    pub(crate) fn z80_instruction(&mut self, name: &str, statement: &Statement) -> Outcome<bool> {
        let keyword = Keyword::new(name);
        let name = keyword.as_str();
        let Some(&(_, operation)) = encode::OPERATIONS.iter().find(|entry| entry.0 == name) else {
            return Ok(false);
        };
        // With one operand, `set` is still the directive.
        if name == "set" && statement.split().count() == 1 {
            return Ok(false);
        }
        self.place_label(statement);
        let operands = self.z80_operands(operation, statement)?;
        let mut encoder = Encoder::new(self.pass.line_address);
        encoder.encode(operation, &operands).ok_or_else(|| {
            Problem::new(format!("the Z80 has no `{name}` with these operands"))
                .at(statement.operands)
        })?;
        if let Some(problem) = encoder.misfit {
            self.report(problem);
        }
        self.emit(&encoder.bytes).map(|()| true)
    }

    fn z80_operands(
        &mut self,
        operation: Operation,
        statement: &Statement,
    ) -> Outcome<Vec<Operand>> {
        let operands = self.expand_aliases(statement.operands)?;
        let texts: Vec<_> = split_operands(&operands, self.dialect()).collect();
        let parse = |(position, text): (usize, &&str)| {
            let conditional = position == 0 && operation.is_conditional(texts.len());
            match operand::condition(text).filter(|_| conditional) {
                Some(condition) => Ok(condition),
                None => self.z80_operand(text),
            }
        };
        texts.iter().enumerate().map(parse).collect()
    }
}
