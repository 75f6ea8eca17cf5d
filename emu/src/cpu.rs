//! The 68000: its registers, and two ways to run it.
//!
//! [`exact`] hands one instruction to the `m68k` crate, which is the authority on what it does and
//! when it uses the bus. [`fast`] runs the usual instructions from a decoded form, interpreted or
//! compiled, to the same registers, memory and cycle count.

pub(crate) mod exact;
pub(crate) mod fast;
#[cfg(test)]
mod test_vectors;

use mdspiral_jit::m68k::Flags;
use serde::{Deserialize, Serialize};

use crate::clock::Clock;
use crate::registers::Registers;

const TRACE: u16 = 0x8000;
const SUPERVISOR: u16 = 0x2000;
pub(crate) const INTERRUPT_MASK: u16 = 0x0700;
pub(crate) const STACK_POINTER: usize = 15;
const INTERRUPT_CYCLES: u64 = 44;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Activity {
    #[default]
    Running,
    /// By `stop`, until an interrupt.
    Stopped,
    /// By a double fault, until a reset.
    Halted,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Cpu {
    /// d0 to d7, then a0 to a7.
    pub(crate) registers: [u32; 16],
    pub(crate) pc: u32,
    flags: Flags,
    /// The upper byte of the status register, in place.
    system: u16,
    /// The user stack pointer in supervisor mode, and the other way round.
    pub(crate) other_stack_pointer: u32,
    pub(crate) activity: Activity,
    /// The two words that were fetched ahead, if memory no longer holds them.
    stale_prefetch: Option<[u16; 2]>,
    /// Cycles spent stopped or in a loop that only waits.
    pub(crate) idle_cycles: u64,
}

impl Cpu {
    pub(crate) fn reset(&mut self, stack_pointer: u32, pc: u32) {
        self.set_sr(SUPERVISOR | INTERRUPT_MASK);
        self.registers[STACK_POINTER] = stack_pointer;
        self.jump(pc);
    }

    /// Sends the 68000 elsewhere from outside, whatever it was doing.
    pub(crate) fn jump(&mut self, pc: u32) {
        self.pc = pc;
        self.stale_prefetch = None;
        self.activity = Activity::Running;
    }

    #[inline(always)]
    pub(crate) fn sr(&self) -> u16 {
        self.system | u16::from(self.flags.ccr())
    }

    pub(crate) fn set_sr(&mut self, sr: u16) {
        if (sr ^ self.system) & SUPERVISOR != 0 {
            std::mem::swap(&mut self.registers[STACK_POINTER], &mut self.other_stack_pointer);
        }
        self.system = sr & (TRACE | SUPERVISOR | INTERRUPT_MASK);
        self.flags = Flags::from(sr as u8);
    }

    #[inline]
    pub(crate) fn accepts_interrupt(&self, level: u8) -> bool {
        u16::from(level) << 8 > self.system & INTERRUPT_MASK && self.activity != Activity::Halted
    }

    pub(crate) fn snapshot(&self) -> Registers {
        Registers {
            d: std::array::from_fn(|number| self.registers[number]),
            a: std::array::from_fn(|number| self.registers[8 + number]),
            pc: self.pc,
            sr: self.sr(),
        }
    }

    pub(crate) fn restore(&mut self, registers: &Registers) {
        self.set_sr(registers.sr);
        self.registers.copy_from_slice([registers.d, registers.a].as_flattened());
        if registers.pc != self.pc {
            self.jump(registers.pc);
        }
    }
}

/// An interrupt's vector comes by a 6800-style cycle, which waits for the E clock: a tenth of the 68000's.
fn wait_for_vector(clock: &mut Clock) {
    const E_CLOCK_CYCLES: u64 = 10;
    const SHORTEST_WAIT_CYCLES: u64 = 5;
    clock.cycle = clock.cycle.next_multiple_of(E_CLOCK_CYCLES) + SHORTEST_WAIT_CYCLES;
}
