//! The line and vertical interrupts. Each stays pending, enabled or not, until it is acknowledged.

use serde::{Deserialize, Serialize};

use super::Vdp;
use super::beam::{Beam, Phase, line_start_mclk};
use super::registers::Registers;
use super::scanline::LINE_MCLK;
use crate::clock::MCLK_PER_CPU_CYCLE;

const LINE_LEVEL: u8 = 4;
const VERTICAL_LEVEL: u8 = 6;
const NEVER: u64 = u64::MAX;
/// The 68000 acts on the level as it was this long before an instruction ends: it looks before its
/// last fetch, through a synchroniser. So an interrupt that a write enables comes one instruction
/// late, which Sesame Street: Counting Cafe and Fatal Rewind depend on.
const LEVEL_DELAY_MCLK: u64 = 12 * MCLK_PER_CPU_CYCLE;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Interrupts {
    line_pending: bool,
    vertical_pending: bool,
    /// When the line counter runs out, which stands in for the counter itself.
    underflow_mclk: u64,
    /// The level before its last change, and until when the 68000 still sees that.
    #[serde(default)]
    old_level: u8,
    #[serde(default)]
    old_level_until_mclk: u64,
}

impl Default for Interrupts {
    fn default() -> Self {
        Self {
            line_pending: false,
            vertical_pending: false,
            underflow_mclk: NEVER,
            old_level: 0,
            old_level_until_mclk: 0,
        }
    }
}

impl Interrupts {
    pub(super) fn is_valid(&self, beam: &Beam) -> bool {
        self.underflow_mclk > beam.now_mclk()
            && self.old_level <= VERTICAL_LEVEL
            && beam.is_past_or_near(self.old_level_until_mclk)
    }

    pub(super) fn vertical_pending(&self) -> bool {
        self.vertical_pending
    }

    /// The level that the VDP asks for.
    #[inline]
    pub(super) fn level(&self, registers: &Registers) -> u8 {
        if self.vertical_pending && registers.vertical_interrupt_enabled() {
            VERTICAL_LEVEL
        } else if self.line_pending && registers.line_interrupt_enabled() {
            LINE_LEVEL
        } else {
            0
        }
    }

    /// Follows anything that may have changed the level from `old_level`.
    pub(super) fn delay_change(&mut self, old_level: u8, at_mclk: u64, registers: &Registers) {
        if self.level(registers) != old_level {
            if at_mclk >= self.old_level_until_mclk {
                self.old_level = old_level;
            }
            self.old_level_until_mclk = at_mclk + LEVEL_DELAY_MCLK;
        }
    }

    pub(super) fn raise_vertical(&mut self, beam: &Beam, registers: &Registers) {
        let old_level = self.level(registers);
        self.vertical_pending = true;
        self.delay_change(old_level, beam.now_mclk(), registers);
    }

    pub(super) fn reload_line_counter(&mut self, beam: &Beam, registers: &Registers) {
        self.underflow_mclk = beam.frame_start_mclk() + line_start_mclk(registers.line_counter());
    }

    /// The counter steps as each line of the display begins, and once more as blanking does.
    #[inline]
    pub(super) fn count_lines(&mut self, beam: &Beam, registers: &Registers) {
        let Some(overdue_mclk) = beam.now_mclk().checked_sub(self.underflow_mclk) else { return };
        if beam.phase() == Phase::Display {
            let period_mclk = u64::from((registers.line_counter() + 1) * LINE_MCLK);
            let old_level = self.level(registers);
            self.line_pending = true;
            self.delay_change(old_level, self.underflow_mclk, registers);
            let missed = if overdue_mclk < period_mclk { 0 } else { overdue_mclk / period_mclk };
            self.underflow_mclk += (missed + 1) * period_mclk;
        } else {
            self.underflow_mclk = NEVER;
        }
    }
}

impl Vdp {
    /// The level that the 68000 sees, as of the last call that gave a time.
    #[inline]
    pub(crate) fn interrupt_level(&self) -> u8 {
        match self.beam.now_mclk() < self.interrupts.old_level_until_mclk {
            true => self.interrupts.old_level,
            false => self.interrupts.level(&self.registers),
        }
    }

    /// The VDP is not told which level the 68000 took, and clears the one that it asks for now.
    pub(crate) fn acknowledge_interrupt(&mut self, now_mclk: u64) {
        self.run_until(now_mclk);
        match self.interrupts.level(&self.registers) {
            VERTICAL_LEVEL => self.interrupts.vertical_pending = false,
            LINE_LEVEL => self.interrupts.line_pending = false,
            _ => {}
        }
    }

    /// The earliest time at which the level that the 68000 sees may change without a port access,
    /// or `u64::MAX`.
    pub(crate) fn next_interrupt_mclk(&self) -> u64 {
        match self.interrupts.old_level_until_mclk {
            mclk if mclk > self.beam.now_mclk() => mclk,
            _ => self.next_request_mclk().saturating_add(LEVEL_DELAY_MCLK),
        }
    }

    fn next_request_mclk(&self) -> u64 {
        let Self { beam, registers, interrupts, .. } = self;
        let vertical_mclk = match registers.vertical_interrupt_enabled() {
            true => beam.next_vertical_interrupt_mclk(registers),
            false => NEVER,
        };
        if !registers.line_interrupt_enabled() {
            vertical_mclk
        } else if interrupts.underflow_mclk <= beam.vblank_mclk() {
            vertical_mclk.min(interrupts.underflow_mclk)
        } else {
            let first_mclk = line_start_mclk(registers.line_counter());
            vertical_mclk.min(beam.next_frame_mclk(registers) + first_mclk)
        }
    }
}
