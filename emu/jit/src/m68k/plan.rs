//! What is decided before any code is emitted: labels, cycles, and which flags are needed.
//!
//! Code is cut into segments, which are entered only at the top and branch only at the bottom. Each
//! takes all its cycles from the budget at once, or is left to the interpreter if they do not fit.

use std::sync::Arc;

use super::Operation::*;
use super::{Address, Assumptions, Condition, Instruction, Operand, RAM_BYTES, Size};

/// The interpreter runs up to this many before each deadline.
const MAX_INSTRUCTIONS_IN_SEGMENT: usize = 16;
pub(super) const ADDRESS_MASK: u32 = 0xFF_FFFF;
pub(super) const RAM_START: u32 = 0xE0_0000;

// Flags, in the groups in which they are stored.
pub(super) const NZ: u8 = 1;
pub(super) const VC: u8 = 2;
pub(super) const X: u8 = 4;
const ALL_FLAGS: u8 = NZ | VC | X;

/// The console that code is compiled for.
pub(super) struct Target {
    pub(super) rom: Arc<[u8]>,
    pub(super) assumptions: Assumptions,
}

/// What an operand at a constant address is, if it needs no check when it runs.
pub(super) enum Fixed {
    Ram { offset: i32 },
    Rom { value: u32 },
}

impl Target {
    pub(super) fn new(rom: Arc<[u8]>, mut assumptions: Assumptions) -> Self {
        assumptions.rom_end =
            assumptions.rom_end.min(rom.len().min(RAM_START as usize) as u32) & !1;
        Self { rom, assumptions }
    }

    /// Only instructions below this are compiled.
    pub(super) fn code_end(&self) -> u32 {
        self.assumptions.rom_end.min(Instruction::LAST_PLAIN_TARGET + 2)
    }

    pub(super) fn has_room_for(&self, pc: u32) -> bool {
        pc & 1 == 0 && pc < self.code_end()
    }

    /// Compiled code reads the ROM below this by itself.
    pub(super) fn readable_rom_end(&self) -> u32 {
        if self.assumptions.watches_rom { 0 } else { self.assumptions.rom_end }
    }

    pub(super) fn fixed(&self, address: &Address, size: Size, is_written: bool) -> Option<Fixed> {
        let start = address.constant().filter(|start| size == Size::Byte || start & 1 == 0)?;
        let (start, bytes) = ((start & ADDRESS_MASK) as usize, size as usize);
        if start >= RAM_START as usize {
            let offset = start % RAM_BYTES;
            return (offset + bytes <= RAM_BYTES).then_some(Fixed::Ram { offset: offset as i32 });
        }
        let rom = &self.rom[..self.readable_rom_end() as usize];
        let bytes = rom.get(start..start + bytes).filter(|_| !is_written)?;
        Some(Fixed::Rom {
            value: bytes.iter().fold(0, |value, &byte| value << 8 | u32::from(byte)),
        })
    }
}

pub(super) struct Step {
    pub(super) instruction: Instruction,
    /// Whether code can jump here.
    pub(super) has_label: bool,
    /// Whether the next step is the next instruction.
    pub(super) flows_on: bool,
    pub(super) ends_segment: bool,
    pub(super) is_interpreted: bool,
    /// Those that are known beforehand. A branch is counted as taken.
    pub(super) cycles: i32,
    /// Those of the rest of its segment.
    pub(super) later_cycles: i32,
    /// The flags that something may look at before they are set again.
    pub(super) live_flags: u8,
}

pub(super) fn steps(
    mut instructions: Vec<Instruction>,
    starts: &[u32],
    target: &Target,
) -> Vec<Step> {
    instructions.retain(|instruction| target.has_room_for(instruction.pc));
    instructions.sort_by_key(|instruction| instruction.pc);
    instructions.dedup_by_key(|instruction| instruction.pc);
    let mut steps: Vec<_> =
        instructions.iter().map(|&instruction| step(instruction, target)).collect();

    let mut labels = starts.to_vec();
    for (index, step) in steps.iter_mut().enumerate() {
        let Instruction { next_pc, operation, source, .. } = step.instruction;
        if step.instruction.falls_through() {
            step.flows_on = instructions.get(index + 1).is_some_and(|next| next.pc == next_pc);
            labels.extend((!step.flows_on).then_some(next_pc));
        }
        if let (Jmp | Jsr | Bcc(_) | Dbcc(_), Operand::Immediate(target)) = (operation, source) {
            labels.push(target);
        }
    }
    for pc in labels {
        if let Ok(index) = instructions.binary_search_by_key(&pc, |instruction| instruction.pc) {
            steps[index].has_label = true;
        }
    }

    // From the last step back: what follows each.
    let (mut has_label, mut length, mut cycles, mut live_flags) = (true, 0, 0, ALL_FLAGS);
    for step in steps.iter_mut().rev() {
        step.ends_segment |= has_label || !step.flows_on || length == MAX_INSTRUCTIONS_IN_SEGMENT;
        if step.ends_segment {
            (length, cycles, live_flags) = (0, 0, ALL_FLAGS);
        }
        (step.later_cycles, step.live_flags) = (cycles, live_flags);
        (has_label, length, cycles) = (step.has_label, length + 1, cycles + step.cycles);
        live_flags = match may_be_interpreted(step, target) {
            true => ALL_FLAGS,
            false => flags_live_before(&step.instruction, live_flags),
        };
    }
    steps
}

fn step(instruction: Instruction, target: &Target) -> Step {
    let is_interpreted = !has_template(&instruction, target)
        || target.assumptions.stops.binary_search(&instruction.pc).is_ok();
    let known_cycles = known_cycles(&instruction);
    let branches = matches!(instruction.operation, Bcc(_) | Dbcc(_) | Wait { .. });
    Step {
        instruction,
        has_label: false,
        flows_on: false,
        ends_segment: branches || known_cycles.is_none(),
        is_interpreted,
        cycles: known_cycles.unwrap_or(instruction.cycles.into()) as i32,
        later_cycles: 0,
        live_flags: ALL_FLAGS,
    }
}

/// The memory operands, each with whether it is read and whether it is written.
pub(super) fn accesses(instruction: &Instruction) -> impl Iterator<Item = (&Address, bool, bool)> {
    let Instruction { operation, source, destination, .. } = instruction;
    let (reads, stores) = (operation.reads_destination(), operation.stores());
    let destination = destination.in_memory().map(|address| (address, reads, stores));
    source.in_memory().map(|address| (address, true, false)).into_iter().chain(destination)
}

fn has_template(instruction: &Instruction, target: &Target) -> bool {
    let Instruction { operation, size, source, destination, .. } = *instruction;
    let stepped =
        source.in_memory().filter(|address| address.step != 0).and_then(|address| address.base);
    let index = destination.in_memory().and_then(|address| address.index);
    let is_port = |(address, _, is_written): (&Address, _, _)| {
        let is_moved_to = operation == Move && is_written;
        address.constant().is_some()
            && target.fixed(address, size, is_written).is_none()
            && !is_moved_to
    };
    let is_watched = |(address, is_read, is_written)| {
        target.assumptions.watch_masks.of(address, is_read, is_written) != 0
    };
    let has_template = match (operation, source) {
        (Unknown | Delay | Divu | Divs | Negx, _) | (Roxl | Roxr, Operand::Register(_)) => false,
        // The host leaves its carry undefined when it shifts a whole operand out.
        (Asl | Lsl | Asr | Lsr, Operand::Immediate(count)) => count < 8 * size as u32,
        (Jmp | Jsr, Operand::Immediate(pc)) => target.has_room_for(pc),
        // One look at the table covers only a long.
        (MovemToMemory | MovemToRegisters, _) => !accesses(instruction).any(is_watched),
        _ => true,
    };
    has_template
        && index.is_none_or(|index| Some(index.register) != stepped)
        && !accesses(instruction).any(is_port)
}

/// The interpreter may end the run or raise an exception, so it needs all flags.
pub(super) fn may_be_interpreted(step: &Step, target: &Target) -> bool {
    let Instruction { operation, size, source, .. } = step.instruction;
    let is_checked = |(address, is_read, is_written): (&Address, _, _)| {
        target.fixed(address, size, is_written).is_none()
            || target.assumptions.watch_masks.of(address, is_read, is_written) != 0
    };
    step.is_interpreted
        || matches!(operation, MoveToSr | AndToSr | OrToSr | Jmp | Jsr | Wait { .. })
        || matches!(operation, MovemToMemory | MovemToRegisters)
        || matches!((operation, source), (Rol | Ror, Operand::Register(_)))
        || accesses(&step.instruction).any(is_checked)
}

/// All of its cycles, unless they depend on data.
fn known_cycles(instruction: &Instruction) -> Option<u32> {
    let source =
        if let Operand::Immediate(value) = instruction.source { Some(value) } else { None };
    let in_register = instruction.destination.in_memory().is_none();
    let extra_cycles = match instruction.operation {
        Bcc(_) | Wait { .. } => return Some(Instruction::TAKEN_BRANCH_CYCLES.into()),
        Asl | Lsl | Asr | Lsr | Rol | Ror | Roxl | Roxr => source? % 64 * 2,
        Bchg | Bclr | Bset if in_register => 2 * u32::from(source? % 32 >= 16),
        Scc(Condition::ALWAYS) if in_register => 2,
        Scc(condition) if in_register && condition != Condition::NEVER => return None,
        Mulu | Muls | Divu | Divs | Delay => return None,
        _ => 0,
    };
    Some(u32::from(instruction.cycles) + extra_cycles)
}

fn flags_live_before(instruction: &Instruction, live_after: u8) -> u8 {
    let has_fixed_count = matches!(instruction.source, Operand::Immediate(_));
    let (read, overwritten) = match instruction.operation {
        Move | And | Or | Eor | Not | Clr | Tst | Swap | Ext | Cmp | Cmpa | Mulu | Muls => {
            (0, NZ | VC)
        }
        Rol | Ror => (0, NZ | VC),
        Asl | Lsl | Asr | Lsr if !has_fixed_count => (0, NZ | VC),
        Asl | Lsl | Asr | Lsr | Add | Sub | Neg | MoveToCcr => (0, ALL_FLAGS),
        Roxl | Roxr => (X, ALL_FLAGS),
        Addx | Subx => (X, VC),
        Movea | Adda | Suba | Btst | Bchg | Bclr | Bset | Nop | Exg => (0, 0),
        Scc(Condition::ALWAYS | Condition::NEVER) => (0, 0),
        _ => (ALL_FLAGS, 0),
    };
    live_after & !overwritten | read
}
