//! The NMOS Zilog Z80, undocumented behaviour included. Time is counted in its own clock cycles.

mod alu;
mod bit_page;
mod block;
mod compiler;
#[cfg(test)]
mod conformance;
mod extended_page;
mod interpreter;
mod jumps;
mod loops;
mod main_page;
mod registers;

use serde::{Deserialize, Serialize};

use crate::registers::Z80Registers;
pub(crate) use compiler::Compiler;
use registers::{Index, Kind, Pair, Registers};

/// What the Z80 is wired to. A slow device adds its wait states to `cycle`.
pub(super) trait Bus {
    fn read(&mut self, address: u16, cycle: &mut u64) -> u8;

    fn write(&mut self, address: u16, value: u8, cycle: &mut u64);

    /// Reads an I/O port.
    fn input(&mut self, _port: u16) -> u8 {
        FLOATING_BUS
    }

    /// Writes an I/O port.
    fn output(&mut self, _port: u16, _value: u8) {}

    /// The byte at `address`, if that is plain memory: no wait states and no side effects.
    fn peek(&self, address: u16) -> Option<u8>;

    /// The cycle until which all accesses since the last call would, if repeated, give the same results and
    /// change nothing. Zero if one of them did change something.
    fn take_steady_until(&mut self) -> u64;
}

/// What the Z80 reads when no device answers, as in an interrupt acknowledge.
pub(super) const FLOATING_BUS: u8 = 0xFF;

/// The processor's whole state.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Z80 {
    registers: Registers,
    pc: u16,
    /// Counts opcode fetches. Its low seven bits are those of R.
    refresh: u8,
    cycle: u64,
    next: Next,
    /// Where the last instruction that was interpreted began.
    #[serde(skip)]
    instruction_pc: u16,
}

/// What the next opcode fetch is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Next {
    #[default]
    Instruction,
    /// The rest of an instruction, after an index prefix.
    Indexed(Index),
    Halted,
}

impl Z80 {
    pub(super) fn reset(&mut self) {
        self.registers.reset();
        (self.pc, self.refresh, self.next) = (0, 0, Next::Instruction);
    }

    /// When the next instruction starts.
    pub(super) fn cycle(&self) -> u64 {
        self.cycle
    }

    pub(super) fn instruction_pc(&self) -> u16 {
        self.instruction_pc
    }

    pub(super) fn shown_registers(&self) -> Z80Registers {
        let Self { registers, pc, refresh, next, .. } = self;
        let mut swapped = registers.clone();
        let shadows = [Pair::AF, Pair::BC, Pair::DE, Pair::HL].map(|pair| {
            swapped.swap_with_shadow(pair);
            swapped.pair(pair)
        });
        Z80Registers {
            af: registers.pair(Pair::AF),
            bc: registers.pair(Pair::BC),
            de: registers.pair(Pair::DE),
            hl: registers.pair(Pair::HL),
            shadows,
            ix: registers.pair(Pair::IX),
            iy: registers.pair(Pair::IY),
            sp: registers.sp,
            pc: *pc,
            i: registers.i,
            r: registers.refresh_top & 0x80 | refresh & 0x7F,
            interrupt_mode: registers.interrupt_mode,
            interrupts_enabled: registers.iff1,
            halted: *next == Next::Halted,
            ..Z80Registers::default()
        }
    }

    /// Lets time pass with the processor stopped.
    pub(super) fn resume_at(&mut self, cycle: u64) {
        self.cycle = cycle;
    }

    /// Runs until the next opcode fetch is at `limit` or later, with the interrupt line active before `interrupt_end`.
    /// `skip_loops` changes only how long that takes.
    pub(super) fn run(
        &mut self,
        bus: &mut impl Bus,
        limit: u64,
        interrupt_end: u64,
        skip_loops: bool,
    ) {
        while self.cycle < limit {
            let interrupting = self.cycle < interrupt_end;
            if interrupting && self.accepts_interrupt() {
                interpreter::interrupt(self, bus);
            } else {
                // The line is active so rarely that it is cheapest to step then, and never look at it otherwise.
                let limit = if interrupting { self.cycle + 1 } else { limit };
                interpreter::run(self, bus, limit, limit, skip_loops);
            }
        }
    }

    fn accepts_interrupt(&self) -> bool {
        let held_off = matches!(self.next, Next::Indexed(_))
            || self.registers.previous.kind == Kind::EnabledInterrupts;
        self.registers.iff1 && !held_off
    }
}
