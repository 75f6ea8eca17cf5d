//! Moves to the chips' ports, and reads of them, each at the cycle at which the 68000 makes it.
//!
//! The 68000 fetches a word ahead for each one that it takes from the instruction, then reads, then
//! writes, and fetches once more at the end. Other orders are left to the `m68k` crate.

use mdspiral_jit::m68k::{Address, Instruction, Operand, Operation, Size};

use super::decoder::CYCLES_PER_WORD;
use super::handlers::handler_for;
use super::operand::{Byte, Long, Word};
use super::operations::{self, Calculation};
use crate::access::Width;
use crate::bus::{Bus, VDP_CONTROL, VDP_DATA};
use crate::cpu::Cpu;
use crate::memory::{ADDRESS_MASK, RAM_START};

const WORD_CYCLES: u64 = CYCLES_PER_WORD as u64;
pub(super) const PORTS: std::ops::Range<u32> = 0xA0_0000..RAM_START;

/// What a round of a waiting loop has read from ports.
#[derive(Clone, Copy)]
pub(super) enum PortReads {
    None,
    One(u32, Size),
    Several,
}

/// Runs an instruction that begins at `start_cycle`. Returns `None`, with nothing changed, unless it is
/// one of those above.
#[inline(always)]
pub(super) fn access(
    cpu: &mut Cpu,
    bus: &mut Bus,
    instruction: &Instruction,
    start_cycle: u64,
    reads: &mut PortReads,
) -> Option<()> {
    // What polls the VDP is worth a copy of the read that knows its port.
    if let Instruction { operation: Operation::Move, size: Size::Word, destination, .. } =
        instruction
        && let Operand::Register(register) = *destination
        && let Some(from) = status_source(cpu, bus, instruction)
    {
        let value =
            read_plain(bus, instruction, from, (VDP_CONTROL, Size::Word), start_cycle, reads)?;
        cpu.merge::<Word>(register, value);
        operations::Move::apply::<Word>(&mut cpu.flags, value, 0);
        return Some(());
    }
    access_any(cpu, bus, instruction, start_cycle, reads)
}

/// The instruction's source, if that reads the VDP's status and steps no register.
#[inline(always)]
pub(super) fn status_source<'a>(
    cpu: &Cpu,
    bus: &Bus,
    instruction: &'a Instruction,
) -> Option<&'a Address> {
    instruction.source.in_memory().filter(|from| {
        from.step == 0 && cpu.locate(from) & ADDRESS_MASK == VDP_CONTROL && bus.is_vdp_unlocked()
    })
}

#[inline(never)]
fn access_any(
    cpu: &mut Cpu,
    bus: &mut Bus,
    instruction: &Instruction,
    start_cycle: u64,
    reads: &mut PortReads,
) -> Option<()> {
    use Operation::*;
    let Instruction { operation, size, source, destination, .. } = instruction;
    match (operation, source.in_memory(), destination.in_memory()) {
        (Move, _, Some(to)) if PORTS.contains(&(cpu.locate(to) & ADDRESS_MASK)) => match size {
            Size::Byte => move_to_port::<Byte>(cpu, bus, instruction, to, start_cycle),
            Size::Word => move_to_port::<Word>(cpu, bus, instruction, to, start_cycle),
            Size::Long => move_to_port::<Long>(cpu, bus, instruction, to, start_cycle),
        },
        (Move | And | Or | Add | Sub | Cmp, Some(from), _) => {
            if let Some(to) = destination.in_memory() {
                // The read cannot be taken back, so the write must not fail.
                let address = cpu.locate(to);
                let fits = match size {
                    Size::Byte => bus.memory.aligned_mut::<1>(address).is_some(),
                    Size::Word => bus.memory.aligned_mut::<2>(address).is_some(),
                    Size::Long => bus.memory.aligned_mut::<4>(address).is_some(),
                };
                fits.then_some(())?;
            }
            let value = read(cpu, bus, instruction, from, start_cycle, reads)?;
            finish(cpu, bus, &Instruction { source: Operand::Immediate(value), ..*instruction })
        }
        (Tst | Cmp | Btst, None, Some(from)) => {
            let destination =
                Operand::Immediate(read(cpu, bus, instruction, from, start_cycle, reads)?);
            finish(cpu, bus, &Instruction { destination, ..*instruction })
        }
        _ => None,
    }
}

/// Whether all of an operand at a 24-bit address is at ports that simply answer.
#[inline(always)]
fn is_plain(bus: &Bus, port: u32, size: Size, is_write: bool) -> bool {
    bus.is_plain_port(port, is_write)
        && (size == Size::Byte || port & 1 == 0)
        && (size != Size::Long || bus.is_plain_port(port + 2, is_write))
}

fn move_to_port<Z: super::operand::Width>(
    cpu: &mut Cpu,
    bus: &mut Bus,
    instruction: &Instruction,
    to: &Address,
    start_cycle: u64,
) -> Option<()> {
    let source = &instruction.source;
    let stepped = source.in_memory().filter(|from| from.step != 0).and_then(|from| from.base);
    if stepped.is_some() && (stepped == to.base || to.index.is_some()) {
        return None;
    }
    let value = cpu.read::<Z>(&bus.memory, source)?;
    write(bus, instruction, cpu.locate(to), value, start_cycle)?;
    cpu.step_past(source);
    cpu.step(to, 1);
    operations::Move::apply::<Z>(&mut cpu.flags, value, 0);
    Some(())
}

/// The write of a `move`, and nothing else of it.
#[inline(always)]
pub(super) fn write(
    bus: &mut Bus,
    instruction: &Instruction,
    address: u32,
    value: u32,
    start_cycle: u64,
) -> Option<()> {
    let (port, size) = (address & ADDRESS_MASK, instruction.size);
    (instruction.destination.in_memory()?.step >= 0).then_some(())?;
    // As for reading, the two busiest ports have copies of their own.
    match port {
        VDP_DATA if bus.is_vdp_unlocked() => {
            write_plain(bus, instruction, VDP_DATA, value, start_cycle)
        }
        VDP_CONTROL if bus.is_vdp_unlocked() => {
            write_plain(bus, instruction, VDP_CONTROL, value, start_cycle)
        }
        _ if is_plain(bus, port, size, true) => {
            write_anywhere(bus, instruction, port, value, start_cycle)
        }
        _ => return None,
    }
    Some(())
}

#[inline(never)]
fn write_anywhere(
    bus: &mut Bus,
    instruction: &Instruction,
    port: u32,
    value: u32,
    start_cycle: u64,
) {
    write_plain(bus, instruction, port, value, start_cycle);
}

#[inline(always)]
fn write_plain(bus: &mut Bus, instruction: &Instruction, port: u32, value: u32, start_cycle: u64) {
    let Instruction { size, source, destination_words, cycles, .. } = instruction;
    // After reading memory, a move to a long address puts off one more fetch until it has written.
    let later_fetches = 1 + u64::from(source.in_memory().is_some() && *destination_words == 2);
    let last_write_cycle = start_cycle + u64::from(*cycles) - (later_fetches + 1) * WORD_CYCLES;
    let (last_port, last_word, width) = match size {
        Size::Byte => (port, u16::from_be_bytes([value as u8; 2]), Width::Byte),
        Size::Word => (port, value as u16, Width::Word),
        Size::Long => {
            bus.clock.cycle = last_write_cycle - WORD_CYCLES;
            bus.write_port(port, (value >> 16) as u16, Width::Word);
            (port + 2, value as u16, Width::Word)
        }
    };
    bus.clock.cycle = last_write_cycle;
    bus.write_port(last_port, last_word, width);
}

#[inline(always)]
fn read(
    cpu: &Cpu,
    bus: &mut Bus,
    instruction: &Instruction,
    from: &Address,
    start_cycle: u64,
    reads: &mut PortReads,
) -> Option<u32> {
    let port = cpu.locate(from) & ADDRESS_MASK;
    (from.step == 0 && is_plain(bus, port, instruction.size, false)).then_some(())?;
    read_plain(bus, instruction, from, (port, instruction.size), start_cycle, reads)
}

/// The address of the last word that is fetched before the read.
#[inline(always)]
fn last_fetch(instruction: &Instruction) -> u32 {
    instruction.next_pc - 2 * u32::from(instruction.destination_words)
}

/// From the start of an instruction until it reads `from`.
#[inline(always)]
pub(super) fn cycles_to_read(instruction: &Instruction, from: &Address) -> u64 {
    let fetches = u64::from(last_fetch(instruction) - instruction.pc) / 2 - 1;
    fetches * WORD_CYCLES + 2 * u64::from(from.index.is_some())
}

#[inline(always)]
fn read_plain(
    bus: &mut Bus,
    instruction: &Instruction,
    from: &Address,
    (port, size): (u32, Size),
    start_cycle: u64,
    reads: &mut PortReads,
) -> Option<u32> {
    let open_bus = bus.memory.word(last_fetch(instruction))?;
    bus.clock.cycle = start_cycle + cycles_to_read(instruction, from);
    let first = bus.read_port(port, open_bus);
    *reads = if matches!(reads, PortReads::None) {
        PortReads::One(port, size)
    } else {
        PortReads::Several
    };
    Some(match size {
        Size::Byte => first.to_be_bytes()[port as usize & 1].into(),
        Size::Word => first.into(),
        Size::Long => {
            bus.clock.cycle += WORD_CYCLES;
            u32::from(first) << 16 | u32::from(bus.read_port(port + 2, first))
        }
    })
}

/// None of these instructions has cycles that depend on data.
#[inline(always)]
fn finish(cpu: &mut Cpu, bus: &mut Bus, instruction: &Instruction) -> Option<()> {
    handler_for(instruction)(cpu, &mut bus.memory, instruction, &mut 0).map(drop)
}
