//! The YM2612 as a program sees it: ports, registers, timers and status.

pub(super) mod pacing;
pub(super) mod registers;
pub(super) mod timers;

use serde::{Deserialize, Serialize};

use registers::{DAC_SAMPLE, PART_2, Registers, TIMER_A_HIGH, TIMER_CONTROL};
use timers::Timers;

/// The chip computes a sample in 144 cycles of the 68000's clock.
pub(super) const MCLK_PER_SAMPLE: u64 = 144 * 7;

/// Its internal clock is a sixth of the 68000's, and a write keeps it busy for 32 cycles of that.
const MCLK_PER_INTERNAL_CYCLE: u64 = 6 * 7;
const BUSY_MCLK: u64 = 32 * MCLK_PER_INTERNAL_CYCLE;
const STATUS_BUSY: u8 = 0x80;

// The two address lines that the chip decodes.
const DATA_PORT: u16 = 1;
const PART_2_PORT: u16 = 2;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Ym2612 {
    pub(super) registers: Registers,
    pub(super) timers: Timers,
    /// The register that both data ports write: the address port alone chooses the part.
    pub(super) selected: u16,
    busy_end_mclk: u64,
}

impl Ym2612 {
    /// The status. Only the first port shows the busy flag; Hellfire polls another, and drags if it sees the flag.
    pub(super) fn read(&self, port: u16, now_mclk: u64) -> u8 {
        let busy = port & (DATA_PORT | PART_2_PORT) == 0 && now_mclk < self.busy_end_mclk;
        let [a, b] = self.timers.flags_mclk().map(|flag_mclk| u8::from(flag_mclk <= now_mclk));
        a | b << 1 | if busy { STATUS_BUSY } else { 0 }
    }

    /// When the status next changes by itself.
    pub(super) fn next_status_change_mclk(&self, now_mclk: u64) -> u64 {
        let [a_mclk, b_mclk] = self.timers.flags_mclk();
        let ahead = |mclk| if mclk > now_mclk { mclk } else { u64::MAX };
        ahead(a_mclk).min(ahead(b_mclk)).min(ahead(self.busy_end_mclk))
    }

    /// Whether a write to `port` only selects a register or sets the DAC's level.
    #[inline(always)]
    pub(super) fn is_for_sample(&self, port: u16) -> bool {
        port & DATA_PORT == 0 || self.selected == DAC_SAMPLE
    }

    /// Returns the register that was written, if any.
    #[inline(always)]
    pub(super) fn write(&mut self, port: u16, value: u8, now_mclk: u64) -> Option<u16> {
        if port & DATA_PORT == 0 {
            self.selected = u16::from(value) | if port & PART_2_PORT == 0 { 0 } else { PART_2 };
            return None;
        }
        self.busy_end_mclk = now_mclk.next_multiple_of(MCLK_PER_INTERNAL_CYCLE) + BUSY_MCLK;
        // Nearly all writes are samples.
        if self.selected == DAC_SAMPLE {
            self.registers.store(DAC_SAMPLE, value);
        } else {
            self.write_register(self.selected, value, now_mclk);
        }
        Some(self.selected)
    }

    #[inline(never)]
    pub(super) fn write_register(&mut self, register: u16, value: u8, now_mclk: u64) {
        if (TIMER_A_HIGH..=TIMER_CONTROL).contains(&register) {
            self.timers.write(register, value, now_mclk);
        }
        self.registers.write(register, value);
    }
}
