//! What is decided before any code is emitted: which code there is, labels, time, needed flags, and
//! where RAM is compared with what was compiled.
//!
//! As for the 68000, code is cut into segments that take all their time at once.

use super::decoder::Program;
use super::instruction::Operation::*;
use super::instruction::{ALL_FLAGS, Address, Instruction, Number};
use super::{Previous, RAM_BYTES};

/// The interpreter runs up to this many before each limit.
const MAX_INSTRUCTIONS_IN_SEGMENT: usize = 12;
const MAX_INSTRUCTIONS_IN_WAITING_LOOP: usize = 12;
const INTERRUPT_ADDRESS: u16 = 0x38;

/// Cycles and opcode fetches in one number, so that one host instruction counts both.
pub(super) type Time = i32;
pub(super) const CYCLE: Time = 1 << 16;

pub(super) struct Step {
    pub(super) instruction: Instruction,
    /// Whether compiled code can jump straight here. If so, `previous` is that of a jump.
    pub(super) has_label: bool,
    pub(super) previous: Previous,
    /// Whether the next step is the next instruction.
    pub(super) flows_on: bool,
    pub(super) ends_segment: bool,
    /// Its own and that of the rest of its segment.
    pub(super) time_to_end: Time,
    /// How many steps, from this one on, nothing can change once they have been compared with RAM.
    pub(super) safe_steps: usize,
    pub(super) live_flags: u8,
    /// It jumps back over instructions that only look at things.
    pub(super) may_close_waiting_loop: bool,
}

impl Program {
    /// Takes in what RAM holds now. An operand has to be read as it runs if it has changed since the
    /// last time, or if an instruction names its address.
    pub(super) fn update(&mut self, ram: &[u8; RAM_BYTES], roots: &[u16]) -> Vec<Instruction> {
        let old = std::mem::replace(&mut self.ram, *ram);
        let is_same = |address: usize| old.get(address) == ram.get(address);
        let instructions = self.reach(roots);
        let new_opcodes = instructions.iter().filter(|instruction| !is_same(instruction.pc.into()));
        let is_another_program = new_opcodes.count() > instructions.len() / 8;
        if is_another_program {
            self.changing.fill(false);
        }
        for instruction in instructions {
            let (pc, next_pc) = (usize::from(instruction.pc), usize::from(instruction.next_pc));
            if !is_another_program && is_same(pc) {
                (pc..next_pc).for_each(|address| self.changing[address] |= !is_same(address));
            }
            let written = instruction.written();
            if written.len() <= 2 && written.end as usize <= RAM_BYTES {
                written.for_each(|address| self.changing[address as usize] = true);
            }
        }
        self.reach(roots)
    }

    /// All that can be seen to run after `roots` or an interrupt, sorted.
    fn reach(&self, roots: &[u16]) -> Vec<Instruction> {
        let (mut found, mut seen) = (Vec::new(), [false; RAM_BYTES]);
        let mut pending = [roots, &[INTERRUPT_ADDRESS]].concat();
        while let Some(pc) = pending.pop() {
            let is_new =
                seen.get_mut(usize::from(pc)).is_some_and(|seen| !std::mem::replace(seen, true));
            let Some(instruction) = is_new.then(|| self.decode(pc)).flatten() else { continue };
            let comes_back =
                matches!(instruction.operation, Call { .. } | Unknown { falls_through: true });
            pending.extend(instruction.target());
            pending
                .extend((instruction.falls_through() || comes_back).then_some(instruction.next_pc));
            found.push(instruction);
        }
        found.sort_unstable_by_key(|instruction| instruction.pc);
        found
    }
}

/// `instructions` must be sorted.
pub(super) fn steps(instructions: &[Instruction]) -> Vec<Step> {
    let flows_on = |index: usize| {
        let instruction = &instructions[index];
        instruction.falls_through()
            && instructions.get(index + 1).is_some_and(|next| next.pc == instruction.next_pc)
    };
    let mut labels = [false; RAM_BYTES];
    for (index, instruction) in instructions.iter().enumerate() {
        let jumps_on =
            (instruction.falls_through() && !flows_on(index)).then_some(instruction.next_pc);
        let starts = (index == 0 || !flows_on(index - 1)).then_some(instruction.pc);
        for pc in [instruction.target(), jumps_on, starts].into_iter().flatten() {
            labels.get_mut(usize::from(pc)).into_iter().for_each(|label| *label = true);
        }
    }

    let mut steps: Vec<Step> = Vec::with_capacity(instructions.len());
    let (mut length, mut live_flags) = (0, ALL_FLAGS);
    for (index, &instruction) in instructions.iter().enumerate().rev() {
        let has_label = labels[usize::from(instruction.pc)];
        let instruction = match instruction.operation {
            // They show what the last instruction was, which is not known at a label.
            SetCarry | FlipCarry if has_label => {
                Instruction { operation: Unknown { falls_through: true }, ..instruction }
            }
            _ => instruction,
        };
        let branches = matches!(
            instruction.operation,
            Jump { .. } | Djnz { .. } | Call { .. } | Return(_) | Copy { repeats: true }
        );
        let flows_on = flows_on(index) && instruction.falls_through();
        let next = steps.last().filter(|next| {
            flows_on && !branches && !next.has_label && length < MAX_INSTRUCTIONS_IN_SEGMENT
        });
        if next.is_none() {
            (length, live_flags) = (0, ALL_FLAGS);
        }
        let later_safe_steps = next.map_or(0, |next| next.safe_steps);
        let is_safe = steps
            .iter()
            .rev()
            .take(later_safe_steps)
            .all(|later| !may_change(&instruction, &later.instruction));
        if !is_safe {
            live_flags = ALL_FLAGS;
        }
        let step = Step {
            instruction,
            has_label,
            previous: if has_label {
                Previous::Ordinary
            } else {
                left_by(&instructions[index - 1])
            },
            flows_on,
            ends_segment: next.is_none(),
            time_to_end: time_of(&instruction) + next.map_or(0, |next| next.time_to_end),
            safe_steps: 1 + if is_safe { later_safe_steps } else { 0 },
            live_flags,
            may_close_waiting_loop: may_close_waiting_loop(&instructions[..=index]),
        };
        steps.push(step);
        let (read, computed) = instruction.flags();
        live_flags =
            if may_be_declined(&instruction) { ALL_FLAGS } else { live_flags & !computed | read };
        length += 1;
    }
    steps.reverse();
    steps
}

pub(super) fn time_of(instruction: &Instruction) -> Time {
    Time::from(instruction.cycles) * CYCLE + Time::from(instruction.fetches)
}

pub(super) fn left_by(instruction: &Instruction) -> Previous {
    match instruction.operation {
        EnableInterrupts(true) => Previous::EnabledInterrupts,
        _ if instruction.flags().1 != 0 => Previous::SetFlags,
        _ => Previous::Ordinary,
    }
}

/// The addresses of the bytes that its code takes for granted.
pub(super) fn fixed_bytes(instruction: &Instruction) -> impl Iterator<Item = u16> {
    let Instruction { pc, next_pc, changing_bytes, .. } = *instruction;
    (pc..next_pc).filter(move |address| changing_bytes >> (address - pc) & 1 == 0)
}

fn may_change(writer: &Instruction, later: &Instruction) -> bool {
    let written = writer.written();
    // RAM appears twice.
    fixed_bytes(later)
        .map(u32::from)
        .any(|byte| written.contains(&byte) || written.contains(&(byte + RAM_BYTES as u32)))
}

/// Whether compiled code may return just before it.
pub(super) fn may_be_declined(instruction: &Instruction) -> bool {
    let is_fixed = |address: Number, bytes| matches!(address, Number::Fixed(address) if usize::from(address) + bytes <= RAM_BYTES);
    match (instruction.operation, instruction.byte_in_memory()) {
        (_, Some((Address::Absolute(address), _))) => !is_fixed(address, 1),
        (ReadWord(_, address) | WriteWord(address, _), _) => !is_fixed(address, 2),
        (
            Push(_) | Pop(_) | Copy { .. } | Call { .. } | Return(_) | Djnz { .. } | Unknown { .. },
            _,
        ) => true,
        (_, memory) => memory.is_some(),
    }
}

/// Of the last of `instructions`. It is only a hint: the interpreter finds out.
fn may_close_waiting_loop(instructions: &[Instruction]) -> bool {
    let Some(Jump { target, .. }) = instructions.last().map(|last| last.operation) else {
        return false;
    };
    let only_looks = |instruction: &&Instruction| {
        instruction.written().is_empty()
            && matches!(
                instruction.operation,
                Nop | Load { .. }
                    | LoadWord(..)
                    | ReadWord(..)
                    | Accumulate(..)
                    | RotateA(_)
                    | TestBit(..)
                    | EnableInterrupts(_)
                    | Jump { .. }
            )
    };
    let body = instructions.iter().rev().take(MAX_INSTRUCTIONS_IN_WAITING_LOOP);
    body.take_while(only_looks).any(|instruction| instruction.pc == target)
}
