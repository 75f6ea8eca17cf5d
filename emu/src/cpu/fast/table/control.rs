//! The forms of the instructions that move control, addresses or several registers.

use mdspiral_jit::m68k::Operation::{self, *};
use mdspiral_jit::m68k::Size::{self, *};
use mdspiral_jit::m68k::{Address, Condition, Instruction, Operand, Register};

use crate::cpu::fast::decoder::{Decoder, Modes, Role, stepping};
use crate::cpu::fast::handlers::plain_target;

/// `-(sp)`, with the cycles of writing a long there.
fn push(d: &mut Decoder) -> Operand {
    let top = Operand::Memory(stepping(Register::STACK_POINTER, -4));
    d.access(top, Long);
    top
}

pub(super) fn nop(d: &mut Decoder) -> Option<()> {
    d.role = Some(Role::Test);
    d.done(Nop, Word, Operand::UNUSED, Operand::UNUSED)
}

pub(super) fn exg(d: &mut Decoder) -> Option<()> {
    let (first, second) = match d.opcode >> 3 & 0x1F {
        0b01000 => (d.data_register(9), d.data_register(0)),
        0b01001 => (d.address_register(9), d.address_register(0)),
        _ => (d.data_register(9), d.address_register(0)),
    };
    d.spend(2);
    d.done(Exg, Long, first, second)
}

/// An address that is worked out but not read. An index then takes two cycles more.
fn control_address(d: &mut Decoder) -> Option<Address> {
    let address = *d.operand(Long, Modes::CONTROL)?.in_memory()?;
    d.spend(if address.index.is_some() { 2 } else { 0 });
    Some(address)
}

fn as_value(address: Address) -> Operand {
    address.constant().map_or(Operand::Address(address), Operand::Immediate)
}

pub(super) fn lea(d: &mut Decoder) -> Option<()> {
    let source = as_value(control_address(d)?);
    d.role = matches!(source, Operand::Immediate(_)).then_some(Role::Constant);
    d.done(Movea, Long, source, d.address_register(9))
}

pub(super) fn pea(d: &mut Decoder) -> Option<()> {
    let (source, top) = (as_value(control_address(d)?), push(d));
    d.done(Pea, Long, source, top)
}

/// The frame pointer of `link` or `unlk`. With the stack pointer itself, they are left to the crate.
fn frame_pointer(d: &Decoder) -> Option<Register> {
    Some(Register::address(d.field(0))).filter(|&register| register != Register::STACK_POINTER)
}

pub(super) fn link(d: &mut Decoder) -> Option<()> {
    let (frame_offset, top) = (d.word()? as i16, push(d));
    d.done(Link { frame_offset }, Long, Operand::Register(frame_pointer(d)?), top)
}

pub(super) fn unlk(d: &mut Decoder) -> Option<()> {
    let frame = Operand::Memory(stepping(frame_pointer(d)?, 0));
    d.access(frame, Long);
    d.done(Unlk, Long, frame, d.address_register(0))
}

/// The list, with d0 in bit 0, and an operand that steps over all of it at once.
fn movem(d: &mut Decoder, allowed: Modes) -> Option<(Size, Operand, Operand)> {
    const LONG: u16 = 0x0040;
    let size = if d.opcode & LONG != 0 { Long } else { Word };
    let list = d.word().filter(|&list| list != 0)?;
    let mut address = *d.operand(size, allowed)?.in_memory()?;
    (0..list.count_ones()).for_each(|_| d.access(Operand::Memory(address), size));
    if address.step != 0 {
        address = stepping(address.base?, address.step * list.count_ones() as i8);
    }
    let list = if address.step < 0 { list.reverse_bits() } else { list };
    Some((size, Operand::Immediate(list.into()), Operand::Memory(address)))
}

pub(super) fn movem_to_memory(d: &mut Decoder) -> Option<()> {
    let (size, list, destination) = movem(d, Modes::CONTROL_ALTERABLE_OR_PRE_DECREMENT)?;
    d.done(MovemToMemory, size, list, destination)
}

pub(super) fn movem_to_registers(d: &mut Decoder) -> Option<()> {
    let (size, list, source) = movem(d, Modes::CONTROL_OR_POST_INCREMENT)?;
    d.access(source, Word);
    d.done(MovemToRegisters, size, source, list)
}

pub(super) fn jump(d: &mut Decoder, operation: Operation) -> Option<()> {
    let target = as_value(control_address(d)?);
    // Two words are fetched at the target, and one fewer before it if there is an extension word.
    d.spend(match d.instruction.next_pc - d.instruction.pc {
        2 => 4,
        4 => 2,
        _ => 0,
    });
    let top = if operation == Jsr { push(d) } else { Operand::UNUSED };
    d.done(operation, Long, target, top)
}

pub(super) fn rts(d: &mut Decoder) -> Option<()> {
    d.spend(12);
    d.done(Jmp, Long, Operand::Memory(stepping(Register::STACK_POINTER, 4)), Operand::UNUSED)
}

pub(super) fn rte(d: &mut Decoder) -> Option<()> {
    d.spend(16);
    d.done(Rte, Long, Operand::Memory(stepping(Register::STACK_POINTER, 6)), Operand::UNUSED)
}

/// The target of a branch with a displacement in the opcode or, if that is zero, in the next word.
fn branch_target(d: &mut Decoder, short_displacement: i8) -> Option<Operand> {
    let base = d.instruction.next_pc;
    let displacement =
        if short_displacement == 0 { d.signed_word()? } else { short_displacement as u32 };
    plain_target(base.wrapping_add(displacement)).map(Operand::Immediate)
}

pub(super) fn bsr(d: &mut Decoder) -> Option<()> {
    let target = branch_target(d, d.opcode as i8)?;
    d.instruction.cycles = Instruction::TAKEN_BRANCH_CYCLES;
    let top = push(d);
    d.done(Jsr, Long, target, top)
}

pub(super) fn bcc(d: &mut Decoder) -> Option<()> {
    let target = branch_target(d, d.opcode as i8)?;
    d.spend(4);
    d.done(Bcc(d.condition()), Word, target, Operand::UNUSED)
}

pub(super) fn dbcc(d: &mut Decoder) -> Option<()> {
    let (target, condition) = (branch_target(d, 0)?, d.condition());
    d.instruction.cycles = Instruction::TAKEN_BRANCH_CYCLES;
    let only_counts =
        condition == Condition::NEVER && target == Operand::Immediate(d.instruction.pc);
    d.done(if only_counts { Delay } else { Dbcc(condition) }, Word, target, d.data_register(0))
}
