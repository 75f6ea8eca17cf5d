//! Running one instruction at a time, for debuggers and profilers.

use super::Machine;
use super::scheduler::Pace;
use crate::memory::ADDRESS_MASK;
use crate::observer::AccessLog;
use crate::{Access, Hit, Picture};

/// What the 68000 did in one [`Machine::step`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// Where the 68000 was before.
    pub pc: u32,
    /// What it did.
    pub kind: StepKind,
    /// The growth of [`Machine::cpu_cycles`].
    pub cycles: u64,
    /// Whether this finished a frame, so that the machine is where `run_frame` would have stopped.
    pub frame_ended: bool,
    /// The breakpoints that its accesses hit. None of them stops a step.
    pub hits: Vec<Hit>,
    accesses: AccessLog,
}

impl Step {
    /// The data that it read, in order.
    pub fn reads(&self) -> &[Access] {
        &self.accesses.reads
    }

    /// What it wrote, in order.
    pub fn writes(&self) -> &[Access] {
        &self.accesses.writes
    }
}

/// The kinds of [`Step`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StepKind {
    /// It ran an instruction, and entered the handler if that raised an exception.
    Instruction,
    /// It entered the handler of the interrupt with this level.
    Interrupt(u8),
    /// It was stopped, halted or held off the bus.
    Wait,
}

/// Why [`Machine::call`] gave up.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the routine at ${address:06X} did not return within {cycle_limit} cycles; it is at ${pc:06X}"
)]
pub struct CallError {
    address: u32,
    cycle_limit: u64,
    pc: u32,
}

impl Machine {
    /// Runs one instruction, or takes one interrupt. Steps and whole frames mix freely, to the same result.
    pub fn step(&mut self) -> Step {
        self.step_into(None, None)
    }

    /// A step that keeps the frame's picture and sound, as [`Machine::run_until_hit`] does.
    pub fn step_into(
        &mut self,
        mut picture: Option<&mut Picture>,
        samples: Option<&mut Vec<[i16; 2]>>,
    ) -> Step {
        if picture.is_some() || samples.is_some() {
            self.begin_output(picture.as_deref_mut(), samples.is_some());
        }
        self.take_hits();
        let (pc, start_cycles) = (self.cpu.pc & ADDRESS_MASK, self.cpu_cycles());
        let mut accesses = AccessLog::default();
        let kind = if self.is_frame_due() {
            StepKind::Wait
        } else {
            self.advance(Pace::Single(&mut accesses))
        };
        let frame_ended = self.is_frame_due();
        if frame_ended {
            self.finish_frame(picture, samples);
        }
        self.observer.review(pc, &accesses);
        let (cycles, hits) = (self.cpu_cycles() - start_cycles, self.take_hits());
        Step { pc, kind, cycles, frame_ended, hits, accesses }
    }

    /// Runs the subroutine at `address` up to its `rts` with interrupts masked, and returns its cycles.
    ///
    /// Afterwards the program counter and the interrupt mask are as they were before, and a 68000 that
    /// was stopped is so again. After an error, it is left where it had got to.
    pub fn call(&mut self, address: u32, cycle_limit: u64) -> Result<u64, CallError> {
        use crate::cpu::{INTERRUPT_MASK, STACK_POINTER};
        // The last word of RAM's first mirror: readable, and where no program runs.
        const RETURN_ADDRESS: u32 = 0xE0_FFFE;

        let (caller_pc, caller_mask) = (self.cpu.pc, self.cpu.sr() & INTERRUPT_MASK);
        let caller_activity = self.cpu.activity;
        let stack_pointer = self.cpu.registers[STACK_POINTER].wrapping_sub(4);
        self.cpu.registers[STACK_POINTER] = stack_pointer;
        for (offset, byte) in (0..).zip(RETURN_ADDRESS.to_be_bytes()) {
            self.poke_ram(stack_pointer.wrapping_add(offset) & ADDRESS_MASK, byte);
        }
        self.cpu.set_sr(self.cpu.sr() | INTERRUPT_MASK);
        self.cpu.jump(address);

        let start_cycle = self.bus.clock.cycle;
        let overdue_cycle = start_cycle.saturating_add(cycle_limit).saturating_add(1);
        while self.cpu.pc != RETURN_ADDRESS {
            if self.bus.clock.cycle >= overdue_cycle {
                return Err(CallError { address, cycle_limit, pc: self.cpu.pc & ADDRESS_MASK });
            }
            if self.is_frame_due() {
                self.finish_frame(None, None);
            } else {
                self.bus.deadline_cycle = self.bus.deadline_cycle.min(overdue_cycle);
                self.advance(Pace::Free);
                self.take_hits();
            }
        }
        self.cpu.set_sr(self.cpu.sr() & !INTERRUPT_MASK | caller_mask);
        self.cpu.jump(caller_pc);
        self.cpu.activity = caller_activity;
        Ok(self.bus.clock.cycle - start_cycle)
    }
}
