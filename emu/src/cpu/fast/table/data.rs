//! The forms of the instructions that compute.

use mdspiral_jit::m68k::Operand;
use mdspiral_jit::m68k::Operation::{self, *};
use mdspiral_jit::m68k::Size::{self, *};

use crate::cpu::fast::decoder::{Decoder, Modes, Role};

/// Counts the write, if any, or else `long_cycles` for the upper half of a register.
fn finish(
    d: &mut Decoder,
    operation: Operation,
    size: Size,
    [source, destination]: [Operand; 2],
    long_cycles: u8,
) -> Option<()> {
    if operation.stores() {
        d.access(destination, size);
    } else if !steps(source) && !steps(destination) {
        d.role = Some(Role::Test);
    }
    if destination.in_memory().is_none() && size == Long {
        d.spend(long_cycles);
    }
    d.done(operation, size, source, destination)
}

fn steps(operand: Operand) -> bool {
    operand.in_memory().is_some_and(|address| address.step != 0)
}

/// `add`, `sub`, `and`, `or`, `eor` and `cmp` in any of their forms.
fn binary(
    d: &mut Decoder,
    operation: Operation,
    source: Operand,
    destination: Operand,
) -> Option<()> {
    let long_cycles = if operation.stores() && source.in_memory().is_none() { 4 } else { 2 };
    finish(d, operation, d.size()?, [source, destination], long_cycles)
}

/// From `source` to the effective address.
fn to_operand(
    d: &mut Decoder,
    operation: Operation,
    source: Operand,
    allowed: Modes,
) -> Option<()> {
    let destination = d.read_operand(d.size()?, allowed)?;
    binary(d, operation, source, destination)
}

pub(super) fn immediate(d: &mut Decoder, operation: Operation) -> Option<()> {
    let source = d.immediate(d.size()?)?;
    to_operand(d, operation, source, Modes::DATA_ALTERABLE)
}

/// The count in `addq`, `subq` and the shifts, where 0 stands for 8.
fn quick_count(d: &Decoder) -> Operand {
    Operand::Immediate(if d.field(9) == 0 { 8 } else { d.field(9).into() })
}

pub(super) fn quick(d: &mut Decoder, operation: Operation) -> Option<()> {
    to_operand(d, operation, quick_count(d), Modes::DATA_ALTERABLE)
}

pub(super) fn quick_address(d: &mut Decoder, operation: Operation) -> Option<()> {
    let destination = d.operand(d.size()?, Modes::ALL)?;
    d.spend(4);
    d.done(operation, Long, quick_count(d), destination)
}

pub(super) fn arithmetic_to_register(d: &mut Decoder, operation: Operation) -> Option<()> {
    let source = d.read_operand(d.size()?, Modes::ALL)?;
    binary(d, operation, source, d.data_register(9))
}

pub(super) fn logic_to_register(d: &mut Decoder, operation: Operation) -> Option<()> {
    let source = d.read_operand(d.size()?, Modes::DATA)?;
    binary(d, operation, source, d.data_register(9))
}

pub(super) fn to_memory(d: &mut Decoder, operation: Operation) -> Option<()> {
    to_operand(d, operation, d.data_register(9), Modes::MEMORY_ALTERABLE)
}

pub(super) fn eor(d: &mut Decoder) -> Option<()> {
    to_operand(d, Eor, d.data_register(9), Modes::DATA_ALTERABLE)
}

/// To an address register, with the first count of internal cycles, or the second after reading memory.
pub(super) fn address(
    d: &mut Decoder,
    operation: Operation,
    size: Size,
    cycles: [u8; 2],
) -> Option<()> {
    let source = d.read_operand(size, Modes::ALL)?;
    d.spend(cycles[usize::from(source.in_memory().is_some())]);
    d.role =
        matches!((operation, source), (Movea, Operand::Immediate(_))).then_some(Role::Constant);
    d.done(operation, size, source, d.address_register(9))
}

/// Multiplication and division.
pub(super) fn word_to_register(d: &mut Decoder, operation: Operation, cycles: u8) -> Option<()> {
    let source = d.read_operand(Word, Modes::DATA)?;
    d.spend(cycles);
    d.done(operation, Word, source, d.data_register(9))
}

pub(super) fn move_(d: &mut Decoder, size: Size) -> Option<()> {
    let source = d.read_operand(size, Modes::ALL)?;
    let source_end = d.instruction.next_pc;
    let destination = d.operand_from(d.field(6), d.field(9), size, Modes::DATA_ALTERABLE)?;
    d.instruction.destination_words = ((d.instruction.next_pc - source_end) / 2) as u8;
    d.access(destination, size);
    let is_fixed =
        source.in_memory().is_some_and(|address| address.step == 0 && address.index.is_none());
    if is_fixed && destination.in_memory().is_none() {
        d.role = Some(Role::Load);
    }
    d.done(Move, size, source, destination)
}

pub(super) fn moveq(d: &mut Decoder) -> Option<()> {
    d.done(Move, Long, Operand::Immediate(d.opcode as i8 as u32), d.data_register(9))
}

pub(super) fn unary(d: &mut Decoder, operation: Operation) -> Option<()> {
    let size = d.size()?;
    let destination = d.read_operand(size, Modes::DATA_ALTERABLE)?;
    finish(
        d,
        operation,
        size,
        [Operand::UNUSED, destination],
        if operation.stores() { 2 } else { 0 },
    )
}

pub(super) fn in_register(d: &mut Decoder, operation: Operation, size: Size) -> Option<()> {
    d.done(operation, size, Operand::UNUSED, d.data_register(0))
}

/// `addx` and `subx` between data registers.
pub(super) fn extended(d: &mut Decoder, operation: Operation) -> Option<()> {
    binary(d, operation, d.data_register(0), d.data_register(9))
}

pub(super) fn shift(d: &mut Decoder, operation: Operation) -> Option<()> {
    const COUNT_IN_REGISTER: u16 = 0x0020;
    let count = if d.opcode & COUNT_IN_REGISTER != 0 { d.data_register(9) } else { quick_count(d) };
    d.spend(2);
    finish(d, operation, d.size()?, [count, d.data_register(0)], 2)
}

/// A bit of a whole data register, which takes `register_cycles` more, or of a byte in memory.
pub(super) fn bit(d: &mut Decoder, operation: Operation, register_cycles: u8) -> Option<()> {
    const NUMBER_IN_REGISTER: u16 = 0x0100;
    let number =
        if d.opcode & NUMBER_IN_REGISTER != 0 { d.data_register(9) } else { d.immediate(Byte)? };
    let destination = d.read_operand(Byte, Modes::DATA_ALTERABLE)?;
    let size = if destination.in_memory().is_some() { Byte } else { Long };
    finish(d, operation, size, [number, destination], register_cycles)
}

pub(super) fn scc(d: &mut Decoder) -> Option<()> {
    let destination = d.read_operand(Byte, Modes::DATA_ALTERABLE)?;
    finish(d, Scc(d.condition()), Byte, [Operand::UNUSED, destination], 0)
}

pub(super) fn move_from_sr(d: &mut Decoder) -> Option<()> {
    let destination = d.read_operand(Word, Modes::DATA_ALTERABLE)?;
    d.spend(if destination.in_memory().is_some() { 4 } else { 2 });
    d.done(MoveFromSr, Word, Operand::UNUSED, destination)
}

pub(super) fn move_to_status(d: &mut Decoder, operation: Operation) -> Option<()> {
    let source = d.read_operand(Word, Modes::DATA)?;
    d.spend(8);
    d.done(operation, Word, source, Operand::UNUSED)
}

pub(super) fn immediate_to_status(d: &mut Decoder, operation: Operation) -> Option<()> {
    let source = d.immediate(Word)?;
    d.spend(12);
    d.done(operation, Word, source, Operand::UNUSED)
}
