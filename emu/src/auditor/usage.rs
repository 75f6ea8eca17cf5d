//! Which memory an instruction used, and in what manner.

use mdspiral_jit::m68k::{Address, Instruction, Operand, Operation, Register};

use super::Audited;
use crate::access::without_mirrors;
use crate::memory::ADDRESS_MASK;

/// How an operand's address came about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    /// `-(sp)` or `(sp)+`, a call, a return or an exception.
    PushOrPop,
    /// Any other mode with the stack pointer.
    StackSlot,
    Absolute,
    Pointer,
}

/// An operand in memory.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// Without mirrors.
    pub(super) address: u32,
    pub(super) bytes: u32,
    pub(super) manner: Manner,
}

/// A step, with its operands worked out.
pub(super) struct Executed<'a> {
    pub(super) step: &'a Audited<'a>,
    pub(super) pc: u32,
    /// `None` for an exception.
    pub(super) instruction: Option<Instruction>,
    pub(super) source: Option<Place>,
    /// For an exception, its frame.
    pub(super) destination: Option<Place>,
}

impl<'a> Executed<'a> {
    pub(super) fn new(step: &'a Audited<'a>, instruction: Option<Instruction>) -> Self {
        let pc = step.before.pc & ADDRESS_MASK;
        let Some(Instruction { operation, size, source, destination, .. }) = instruction else {
            let frame = Place {
                address: without_mirrors(step.after.registers[Register::STACK_POINTER.number()]),
                bytes: step.log.writes.iter().map(|write| u32::from(write.bytes)).sum(),
                manner: Manner::PushOrPop,
            };
            return Self { step, pc, instruction, source: None, destination: Some(frame) };
        };
        let bytes = match (operation, source, destination) {
            (Operation::MovemToMemory, Operand::Immediate(list), _)
            | (Operation::MovemToRegisters, _, Operand::Immediate(list)) => {
                list.count_ones() * size as u32
            }
            (Operation::Rte, ..) => 6,
            _ => size as u32,
        };
        let mut registers = step.before.registers;
        let [source, destination] = [source, destination]
            .map(|operand| operand.in_memory().map(|at| locate(at, bytes, &mut registers)));
        Self { step, pc, instruction, source, destination }
    }

    /// What was read at `place`.
    pub(super) fn value_read(&self, place: Place) -> u32 {
        let read = self.step.log.reads.iter().find(|read| read.address == place.address);
        read.map_or(0, |read| read.value)
    }
}

/// Also steps the register of `(An)+` or `-(An)`, which the next operand may use.
fn locate(address: &Address, bytes: u32, registers: &mut [u32; 16]) -> Place {
    let index = address.index.map_or(0, |index| match registers[index.register.number()] {
        long if index.is_long => long,
        long => long as i16 as u32,
    });
    let base = address.base.map_or(0, |base| {
        let register = &mut registers[base.number()];
        std::mem::replace(register, register.wrapping_add_signed(address.step.into()))
    });
    let manner = match address.base {
        Some(Register::STACK_POINTER) if address.step != 0 => Manner::PushOrPop,
        Some(Register::STACK_POINTER) => Manner::StackSlot,
        Some(_) => Manner::Pointer,
        None => Manner::Absolute,
    };
    let address = without_mirrors(address.offset.wrapping_add(base).wrapping_add(index));
    Place { address, bytes, manner }
}
