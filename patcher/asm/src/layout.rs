//! Laying out: giving labels their addresses, and bytes their places.

mod output;
mod sections;
mod structures;

use std::path::PathBuf;

pub(crate) use output::{Output, Run};
pub(crate) use sections::Group;

use crate::dialect::Dialect;
use crate::environment::{Environment, Kind, is_nameless};
use crate::limits;
use crate::problem::Outcome;
use crate::syntax::Statement;
use crate::token::Token;
use output::Origin;

#[derive(Default)]
pub(crate) struct Layout {
    pub(crate) output: Output,
    pub(crate) sections: sections::Sections,
    pub(crate) structures: structures::Structures,
    /// The paths and bytes of the groups that have files of their own, once the pass has ended.
    pub(crate) files: Vec<(PathBuf, Vec<u8>)>,
    /// The width of `data`, which `datasize` sets.
    pub(crate) data_bytes: Option<usize>,
}

impl Layout {
    pub(crate) fn emit(&mut self, env: &Environment, bytes: &[u8]) -> Outcome {
        self.emit_repeated(env, bytes, 1)
    }

    pub(crate) fn emit_repeated(
        &mut self,
        env: &Environment,
        bytes: &[u8],
        times: usize,
    ) -> Outcome {
        let (number, group) = self.sections.group();
        match bytes.len().saturating_mul(times) {
            0 => Ok(()),
            length if length > limits::OUTPUT_BYTES => Err(limits::too_much_output()),
            length if group.is_blank => {
                self.output.skip(length as i64);
                Ok(())
            }
            _ => {
                let (location, is_z80) = (env.reports.outermost(), env.target.is_z80());
                let filed_group = group.file.as_ref().map(|_| number);
                self.output.write(bytes, times, Origin { location, is_z80, filed_group })
            }
        }
    }

    /// Pads to an even address, which becomes the value of `*`.
    pub(crate) fn pad_to_even(&mut self, env: &mut Environment) -> Outcome {
        if self.output.is_odd() {
            self.emit(env, &[0])?;
            env.here.address = self.output.address();
        }
        Ok(())
    }

    /// In AS, a label on a line of its own goes with the word below it when that is padded.
    pub(crate) fn carry_label_over_padding(&self, env: &mut Environment) {
        if env.dialect == Dialect::As && self.output.is_odd() {
            env.names.carry_label_over_padding(self.output.address());
        }
    }

    /// Gives the line's label the current address. A fault in it does not stop the rest of the line.
    pub(crate) fn place_label(&mut self, env: &mut Environment, statement: &Statement) {
        if let Some(label) = statement.label
            && let Err(problem) = self.define_label(env, label, self.output.address())
        {
            env.reports.error(problem);
        }
    }

    fn define_label(&mut self, env: &mut Environment, label: Token, address: i64) -> Outcome {
        if !is_nameless(&label)
            && let Some(member) = self.structures.add_member(&label, address)
        {
            return env.define(
                label.standing_for(&member),
                env.address_value(address),
                Kind::Constant,
            );
        }
        env.define_label(label, address)
    }

    /// Called at the end of the source.
    pub(crate) fn finish(&mut self, env: &mut Environment) -> Outcome {
        self.files = self.sections.lay_out(env, &mut self.output)?;
        self.structures.check_closed()
    }
}
