//! Timers A and B. They are kept as the times of their next events, and cost nothing in between.

use serde::{Deserialize, Serialize};

use super::MCLK_PER_SAMPLE;
use super::registers::{TIMER_A_HIGH, TIMER_A_LOW, TIMER_B};

// Timer A's bits in the control register. Timer B's are the next higher.
const RUN: u8 = 0x01;
const ENABLE_FLAG: u8 = 0x04;
const CLEAR_FLAG: u8 = 0x10;

const NEVER: u64 = u64::MAX;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(in crate::sound) struct Timers {
    a: Timer<1024, MCLK_PER_SAMPLE>,
    b: Timer<256, { 16 * MCLK_PER_SAMPLE }>,
}

/// Counts up from `start`, and overflows at `COUNTS`.
#[derive(Clone, Serialize, Deserialize)]
struct Timer<const COUNTS: u64, const MCLK_PER_COUNT: u64> {
    start: u16,
    /// Its first overflow after the last write.
    overflow_mclk: u64,
    /// When its flag rises, or rose.
    flag_mclk: u64,
}

impl Timers {
    pub(super) fn write(&mut self, register: u16, value: u8, now_mclk: u64) {
        let Timers { a, b } = self;
        (a.overflow_mclk, b.overflow_mclk) =
            (a.overflow_after(now_mclk), b.overflow_after(now_mclk));
        match register {
            TIMER_A_HIGH => a.start = u16::from(value) << 2 | a.start & 3,
            TIMER_A_LOW => a.start = a.start & !3 | u16::from(value & 3),
            TIMER_B => b.start = value.into(),
            _ => {
                a.control(value, now_mclk);
                b.control(value >> 1, now_mclk);
            }
        }
    }

    /// When each of the status's low two bits rises, or rose.
    pub(super) fn flags_mclk(&self) -> [u64; 2] {
        [self.a.flag_mclk, self.b.flag_mclk]
    }

    /// Timer A's first overflow after `mclk`, or `u64::MAX`.
    pub(in crate::sound) fn overflow_of_a_after(&self, mclk: u64) -> u64 {
        self.a.overflow_after(mclk)
    }
}

impl<const COUNTS: u64, const MCLK_PER_COUNT: u64> Default for Timer<COUNTS, MCLK_PER_COUNT> {
    fn default() -> Self {
        Timer { start: 0, overflow_mclk: NEVER, flag_mclk: NEVER }
    }
}

impl<const COUNTS: u64, const MCLK_PER_COUNT: u64> Timer<COUNTS, MCLK_PER_COUNT> {
    fn control(&mut self, bits: u8, now_mclk: u64) {
        if bits & RUN == 0 {
            self.overflow_mclk = NEVER;
        } else if self.overflow_mclk == NEVER {
            // The counter is loaded with the next sample. The divider before it never stops, so
            // the first count may come early.
            let loaded_mclk = (now_mclk + 1).next_multiple_of(MCLK_PER_SAMPLE);
            self.overflow_mclk = loaded_mclk - loaded_mclk % MCLK_PER_COUNT + self.period_mclk();
        }
        if now_mclk < self.flag_mclk || bits & CLEAR_FLAG != 0 {
            self.flag_mclk = if bits & ENABLE_FLAG == 0 { NEVER } else { self.overflow_mclk };
        }
    }

    fn period_mclk(&self) -> u64 {
        (COUNTS - u64::from(self.start) % COUNTS) * MCLK_PER_COUNT
    }

    fn overflow_after(&self, mclk: u64) -> u64 {
        let Some(elapsed_mclk) = mclk.checked_sub(self.overflow_mclk) else {
            return self.overflow_mclk;
        };
        mclk + self.period_mclk() - elapsed_mclk % self.period_mclk()
    }
}
