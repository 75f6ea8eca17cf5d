//! From planned steps to x86-64 code.
//!
//! | Register | Holds |
//! |---|---|
//! | `rax` | An address |
//! | `rcx` | A byte; on leaving, the [`Departure`] |
//! | `rdx` | Anything |
//! | `rbx` | The [frame](super::frame), which has the Z80's other registers |
//! | `rbp` | The budget |
//! | `rsi`, `rdi`, `r8`, `r9`, `r14`, `r15`, `r13`, `r12` | B, C, D, E, H, L, F and A, with zeros above |
//! | `r10` | RAM |
//! | `r11` | The tables of flags |
//!
//! Compiled code can be entered before any instruction, and leaves only before one: each checks all
//! that could go wrong before its first side effect.

mod arithmetic;
mod control;
mod operands;
mod routines;
mod transfers;

use dynasmrt::{AssemblyOffset, DynamicLabel, DynasmApi};

use super::frame::{Departure, PREVIOUS, PREVIOUS_BUDGET};
use super::instruction::Operation::*;
use super::plan::{self, Step, Time};
use super::{Exit, Previous, RAM_BYTES};
use crate::x64::{Assembler, Unit, x64};
use routines::Routines;

struct Emitter<'a> {
    code: Assembler,
    ram: &'a [u8; RAM_BYTES],
    routines: Routines,
    /// Sorted by address.
    labels: Vec<(u16, DynamicLabel)>,
    stubs: Vec<(DynamicLabel, Stub<'a>)>,
    entries: Vec<(usize, AssemblyOffset)>,
    /// The instruction that is being emitted, and its way out if it has asked for one.
    step: &'a Step,
    decline: Option<DynamicLabel>,
}

enum Stub<'a> {
    Leave(Departure),
    /// Calls `routine` for an access that is this long before the end of its segment.
    Device {
        routine: DynamicLabel,
        time_to_end: Time,
        decline: DynamicLabel,
        next: DynamicLabel,
    },
    /// The way into the first of these steps, which the code before it has already checked for.
    Entry {
        steps: &'a [Step],
        next: DynamicLabel,
    },
}

pub(super) fn unit(steps: &[Step], ram: &[u8; RAM_BYTES]) -> Unit {
    let mut code = Assembler::new(0);
    let routines = Routines::new(&mut code);
    let enter = routines.emit(&mut code);
    let Some(step) = steps.first() else { return Unit { code, enter, entries: Vec::new() } };
    let labelled = steps.iter().filter(|step| step.has_label);
    let labels = labelled.map(|step| (step.instruction.pc, code.new_dynamic_label())).collect();
    let (stubs, entries) = Default::default();
    let mut emitter = Emitter { code, ram, routines, labels, stubs, entries, step, decline: None };
    steps.split_inclusive(|step| step.ends_segment).for_each(|segment| emitter.segment(segment));
    emitter.stubs();
    Unit { code: emitter.code, enter, entries: emitter.entries }
}

impl<'a> Emitter<'a> {
    fn segment(&mut self, steps: &'a [Step]) {
        let mut compared_steps = 0;
        for (index, step) in steps.iter().enumerate() {
            self.step = step;
            if index == 0 {
                if let Some(label) = self.label_of(step.instruction.pc) {
                    x64!(self.code; =>label);
                }
                self.enter(steps);
                compared_steps = step.safe_steps;
            } else {
                if compared_steps == 0 {
                    self.compare(&steps[index..]);
                    compared_steps = step.safe_steps;
                }
                let next = self.code.new_dynamic_label();
                self.stub(Stub::Entry { steps: &steps[index..], next });
                x64!(self.code; =>next);
            }
            compared_steps -= 1;
            self.instruction();
            self.decline = None;
        }
        let Step { instruction, flows_on, .. } = self.step;
        let next_label = self.label_of(instruction.next_pc);
        if instruction.falls_through() && (next_label.is_some() || !flows_on) {
            let previous = plan::left_by(instruction);
            if previous != Previous::Ordinary {
                self.record_previous(previous);
            }
            if !flows_on {
                self.jump(instruction.next_pc);
            }
        }
    }

    /// Makes an entry to the rest of a segment, which takes its time and compares its first bytes.
    fn enter(&mut self, steps: &[Step]) {
        let step = self.step;
        let entry = self.code.offset();
        let near_limit = self.leave(Exit::NearLimit);
        x64!(self.code; sub rbp, step.time_to_end; js =>near_limit);
        self.compare(steps);
        // These two depend on the instruction before them, so only that may lead to them.
        if matches!(step.instruction.operation, SetCarry | FlipCarry) {
            let (exit, pc) = (Exit::Declined, step.instruction.pc);
            let departure = Departure { pc, exit, previous: step.previous, unused: 0 };
            let past = self.code.new_dynamic_label();
            x64!(self.code; jmp =>past);
            self.entries.push((pc.into(), self.code.offset()));
            self.depart(departure);
            return x64!(self.code; =>past);
        }
        self.entries.push((step.instruction.pc.into(), entry));
    }

    /// Leaves unless RAM holds what the first of `steps`, and those that are safe with it, were made from.
    fn compare(&mut self, steps: &[Step]) {
        let changed = self.leave(Exit::Uncompiled);
        let safe = steps[..steps[0].safe_steps].iter();
        let addresses: Vec<_> =
            safe.flat_map(|step| plan::fixed_bytes(&step.instruction)).collect();
        for run in addresses.chunk_by(|&first, &second| first + 1 == second) {
            // The last comparison overlaps the one before it.
            let (start, width) = (usize::from(run[0]), 1 << run.len().min(8).ilog2());
            for offset in (0..run.len()).step_by(width).map(|offset| offset.min(run.len() - width))
            {
                let bytes = self.ram[start + offset..][..width].iter().rev();
                let (at, value) = (
                    (start + offset) as i32,
                    bytes.fold(0, |value, &byte| value << 8 | i64::from(byte)),
                );
                match width {
                    1 => x64!(self.code; cmp BYTE [r10 + at], value as i8),
                    2 => x64!(self.code; cmp WORD [r10 + at], value as i16),
                    4 => x64!(self.code; cmp DWORD [r10 + at], value as i32),
                    _ => x64!(self.code; mov rax, QWORD value; cmp [r10 + at], rax),
                }
                x64!(self.code; jne =>changed);
            }
        }
    }

    fn instruction(&mut self) {
        match self.step.instruction.operation {
            Nop => {}
            Load { to, from } => self.load(to, from),
            LoadWord(pair, value) => self.load_word(pair, value),
            ReadWord(pair, address) => self.read_word(pair, address),
            WriteWord(address, pair) => self.write_word(address, pair),
            LoadStackPointer(pair) => self.load_stack_pointer(pair),
            Push(pair) => self.push_pair(pair),
            Pop(pair) => self.pop_pair(pair),
            SwapAf => self.swap_with_shadows(6..8),
            SwapPairs => self.swap_with_shadows(0..6),
            SwapDeAndHl => self.swap_de_and_hl(),
            Copy { repeats } => self.copy(repeats),

            Accumulate(operation, byte) => self.accumulate(operation, byte),
            Count { byte, down } => self.count(byte, down),
            Shift(operation, byte) => self.shift(operation, byte),
            RotateA(operation) => self.rotate_a(operation),
            TestBit(bit, byte) => self.test_bit(bit, byte),
            ChangeBit { bit, byte, set } => self.change_bit(bit, byte, set),
            Complement => self.complement(),
            Negate => self.negate(),
            SetCarry => self.force_carry(false),
            FlipCarry => self.force_carry(true),
            CountWord { pair, down } => self.count_word(pair, down),
            AddWord(to, pair) => self.add_word(to, pair),
            SumWithCarry { pair, subtract } => self.sum_with_carry(pair, subtract),

            EnableInterrupts(enabled) => self.enable_interrupts(enabled),
            Jump { condition, target, is_relative } => self.branch(condition, target, is_relative),
            JumpTo(pair) => self.jump_to_pair(pair),
            Djnz { target } => self.count_and_branch(target),
            Call { condition, target } => self.call(condition, target),
            Return(condition) => self.return_(condition),
            Unknown { .. } => {
                let decline = self.decline();
                x64!(self.code; jmp =>decline);
            }
        }
    }

    /// Says what the last instruction was, where the code that follows cannot know.
    fn record_previous(&mut self, previous: Previous) {
        x64!(self.code
            ; mov BYTE [BYTE rbx + PREVIOUS], previous as i8
            ; mov [BYTE rbx + PREVIOUS_BUDGET], rbp
        );
    }

    /// Where to go to leave before the current instruction, once its time has been taken.
    fn leave(&mut self, exit: Exit) -> DynamicLabel {
        let Step { instruction, previous, time_to_end, .. } = *self.step;
        self.stub(Stub::Leave(Departure {
            pc: instruction.pc,
            exit,
            previous,
            unused: time_to_end,
        }))
    }

    /// Where to go to have the current instruction interpreted.
    fn decline(&mut self) -> DynamicLabel {
        debug_assert!(plan::may_be_declined(&self.step.instruction));
        let label = self.decline.unwrap_or_else(|| self.leave(Exit::Declined));
        *self.decline.insert(label)
    }

    fn depart(&mut self, departure: Departure) {
        x64!(self.code; mov rcx, QWORD departure.pack(); jmp =>self.routines.leave);
    }

    fn label_of(&self, pc: u16) -> Option<DynamicLabel> {
        let index = self.labels.binary_search_by_key(&pc, |&(pc, _)| pc).ok()?;
        Some(self.labels[index].1)
    }

    fn stub(&mut self, stub: Stub<'a>) -> DynamicLabel {
        let label = self.code.new_dynamic_label();
        self.stubs.push((label, stub));
        label
    }

    fn stubs(&mut self) {
        // Those that run often stay together, and entries make more stubs.
        self.stubs.sort_by_key(|(_, stub)| matches!(stub, Stub::Device { .. }));
        while let Some((label, stub)) = self.stubs.pop() {
            x64!(self.code; =>label);
            match stub {
                Stub::Leave(departure) => self.depart(departure),
                Stub::Device { routine, time_to_end, decline, next } => x64!(self.code
                    ; mov edx, time_to_end
                    ; call =>routine
                    ; jns =>next
                    ; jmp =>decline
                ),
                Stub::Entry { steps, next } => {
                    self.step = &steps[0];
                    self.enter(steps);
                    x64!(self.code; jmp =>next);
                }
            }
        }
    }
}
