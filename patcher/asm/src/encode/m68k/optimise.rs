//! Choosing the sizes that a source leaves open, and the shorter forms that are switched on.

use rustc_hash::FxHashSet;

use super::request::Request;
use crate::dialect::Dialect;
use crate::isa::{self, Form, Mode, Operand, Size};
use crate::switches::Switches;

const QUICK: std::ops::RangeInclusive<i64> = 1..=8;

/// What is known about the branches that have no size. It lasts from pass to pass.
#[derive(Default)]
pub(crate) struct UnsizedBranches {
    /// How many this pass has met.
    count: u32,
    /// Those, by their order, that would reach only the next instruction if they were short.
    must_be_long: FxHashSet<u32>,
}

impl UnsizedBranches {
    pub(crate) fn begin_pass(&mut self) {
        self.count = 0;
    }
}

pub(super) struct Optimiser {
    pub(super) dialect: Dialect,
    pub(super) switches: Switches,
    /// The instruction's own.
    pub(super) address: u32,
}

impl Optimiser {
    pub(super) fn optimise(&self, request: &mut Request, branches: &mut UnsizedBranches) {
        if request.mnemonic.branches() {
            self.size_branch(request, branches);
        } else {
            (0..request.operands.len()).for_each(|position| self.size_operand(request, position));
            self.use_quick_form(request);
        }
    }

    fn size_branch(&self, request: &mut Request, branches: &mut UnsizedBranches) {
        let [target] = request.operands[..] else { return };
        if request.size.is_some() || !self.switches.short_branches {
            return;
        }
        branches.count += 1;
        if !request.is_decisive[0] {
            return;
        }
        let distance = target.value.map(|_| target.distance_from(self.address.wrapping_add(2)));
        // A short branch cannot go to the next instruction. Once it has grown it seems to be in
        // reach, so it is remembered. AS makes any such branch but `bsr` a `nop` instead.
        if distance == Some(0)
            && (request.mnemonic.name == "bsr" || self.dialect == Dialect::Asm68k)
        {
            branches.must_be_long.insert(branches.count);
        }
        let reaches = distance.is_none_or(|distance| i8::try_from(distance).is_ok());
        if reaches && !branches.must_be_long.contains(&branches.count) {
            request.size = Some(Size::Byte);
        }
    }

    /// Takes the shortest mode that is switched on, reaches, and suits the instruction.
    fn size_operand(&self, request: &mut Request, position: usize) {
        let (operand, is_decisive) = (request.operands[position], request.is_decisive[position]);
        let shorter = match operand.mode {
            Mode::Displacement => [
                (self.switches.zero_displacements && operand.value == Some(0))
                    .then_some(Mode::Indirect),
                None,
            ],
            Mode::Target => {
                request.operands[position].mode = Mode::AbsoluteLong;
                // Not round the end of the 24 bits: `lea` would leave another value in its register.
                let from = self.address.wrapping_add(4);
                let distance = operand.value.map_or(0, |to| (to as u32).wrapping_sub(from));
                let is_near = i16::try_from(distance.cast_signed()).is_ok();
                [
                    (self.switches.short_addresses && self.is_short(&operand))
                        .then_some(Mode::AbsoluteShort),
                    (self.switches.pc_relative && is_near).then_some(Mode::PcDisplacement),
                ]
            }
            _ => return,
        };
        let suits = |mode: &Mode| {
            let takes_mode = |form: &&Form| {
                form.slots.get(position).is_some_and(|it| it.modes().contains(*mode))
            };
            is_decisive && request.mnemonic.forms.iter().any(takes_mode)
        };
        if let Some(mode) = shorter.into_iter().flatten().find(suits) {
            request.operands[position].mode = mode;
        }
    }

    /// ASM68K does not know that $FF8000 and $FFFF8000 are one place.
    fn is_short(&self, address: &Operand) -> bool {
        match self.dialect {
            Dialect::As => address.is_short_address(),
            Dialect::Asm68k => address.value.is_none_or(|value| i16::try_from(value).is_ok()),
        }
    }

    fn use_quick_form(&self, request: &mut Request) {
        let [Operand { mode: Mode::Immediate, value: Some(value), .. }, _] = request.operands[..]
        else {
            return;
        };
        let (name, size) = match (request.mnemonic.name, request.size) {
            _ if !request.is_decisive[0] => return,
            ("add" | "addi", size) if self.switches.add_quick && QUICK.contains(&value) => {
                ("addq", size)
            }
            ("sub" | "subi", size) if self.switches.sub_quick && QUICK.contains(&value) => {
                ("subq", size)
            }
            ("move", Some(Size::Long))
                if self.switches.move_quick && i8::try_from(value).is_ok() =>
            {
                ("moveq", None)
            }
            _ => return,
        };
        let quick = isa::mnemonic(name)
            .filter(|it| it.candidates(size, &request.operands).next().is_some());
        if let Some(quick) = quick {
            (request.mnemonic, request.size) = (quick, size);
        }
    }
}
