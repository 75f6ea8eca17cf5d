//! The 68000's own count of cycles, and the master clock that it stands for.
//!
//! Memory refresh costs the 68000 two cycles for every 128 that it runs. That is folded into the
//! conversion here, so code that only touches memory counts plain cycles and nothing else.
//! That is an average, and leaves out work RAM's refresh. For as long as a few cycles matter,
//! [`refresh`] takes its place.

mod refresh;

use serde::{Deserialize, Serialize};

use refresh::Refresh;

pub(crate) const MCLK_PER_CPU_CYCLE: u64 = 7;
const CYCLES_BETWEEN_REFRESHES: u64 = 128;
const REFRESH_CYCLES: u64 = 2;
/// Thousands of years, which leaves room to add times up without overflow.
const MAX_COUNT: u64 = 1 << 58;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Clock {
    /// Cycles that the 68000 has spent executing.
    pub(crate) cycle: u64,
    /// Time that it has spent held off the bus by the VDP or the Z80.
    stalled_mclk: u64,
    #[serde(default)]
    exact_refresh: Option<Refresh>,
    /// What refresh has cost so far, less what the average accounts for.
    #[serde(default)]
    refresh_correction_mclk: i64,
}

impl Clock {
    #[inline]
    pub(crate) fn now_mclk(&self) -> u64 {
        let average_mclk = if self.has_exact_refresh() { 0 } else { self.average_refresh_mclk() };
        (self.cycle * MCLK_PER_CPU_CYCLE + self.stalled_mclk)
            .wrapping_add_signed(average_mclk + self.refresh_correction_mclk)
    }

    #[inline]
    fn average_refresh_mclk(&self) -> i64 {
        (self.cycle / CYCLES_BETWEEN_REFRESHES * REFRESH_CYCLES * MCLK_PER_CPU_CYCLE) as i64
    }

    /// If so, every use of the bus must pass [`Clock::refresh_before`].
    #[inline]
    pub(crate) fn has_exact_refresh(&self) -> bool {
        self.exact_refresh.is_some()
    }

    /// Makes refresh exact until `mclk` at least.
    pub(crate) fn refresh_exactly_until(&mut self, mclk: u64) {
        let now_mclk = self.now_mclk();
        if !self.has_exact_refresh() {
            self.refresh_correction_mclk += self.average_refresh_mclk();
        }
        let refresh = self.exact_refresh.get_or_insert(Refresh::starting_at(now_mclk));
        refresh.until_mclk = refresh.until_mclk.max(mclk);
    }

    /// Lets an access to `address` wait for a refresh. Returns whether deadlines have moved.
    pub(crate) fn refresh_before(&mut self, address: u32) -> bool {
        let now_mclk = self.now_mclk();
        if self.exact_refresh.take_if(|refresh| refresh.until_mclk <= now_mclk).is_some() {
            self.refresh_correction_mclk -= self.average_refresh_mclk();
            return true;
        }
        let wait_mclk = self.exact_refresh.as_mut().map_or(0, |it| it.wait_mclk(address, now_mclk));
        self.refresh_correction_mclk += wait_mclk as i64;
        wait_mclk > 0
    }

    /// The first cycle count at which the time is `mclk` or later, unless the 68000 stalls before.
    pub(crate) fn cycle_at(&self, mclk: u64) -> u64 {
        const PERIOD: u64 = CYCLES_BETWEEN_REFRESHES + REFRESH_CYCLES;
        let elapsed = mclk
            .saturating_add_signed(-self.refresh_correction_mclk - self.stalled_mclk as i64)
            .div_ceil(MCLK_PER_CPU_CYCLE);
        if self.has_exact_refresh() {
            return elapsed;
        }
        elapsed / PERIOD * CYCLES_BETWEEN_REFRESHES
            + (elapsed % PERIOD).min(CYCLES_BETWEEN_REFRESHES)
    }

    pub(crate) fn stall(&mut self, mclk: u64) {
        self.stalled_mclk += mclk;
    }

    pub(crate) fn cycles_with_stalls(&self) -> u64 {
        self.cycle + self.stalled_mclk / MCLK_PER_CPU_CYCLE
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.cycle.max(self.stalled_mclk) < MAX_COUNT
            && self.exact_refresh.as_ref().is_none_or(Refresh::is_valid)
            && self.refresh_correction_mclk.unsigned_abs() <= self.cycle * MCLK_PER_CPU_CYCLE
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cycle_at_is_the_first_cycle_that_reaches_a_time() {
        let time_of = |cycle| Clock { cycle, stalled_mclk: 33, ..Clock::default() }.now_mclk();
        for mclk in 34..4000 {
            let cycle = Clock { cycle: 0, stalled_mclk: 33, ..Clock::default() }.cycle_at(mclk);
            assert!(time_of(cycle - 1) < mclk && mclk <= time_of(cycle), "{mclk}");
        }
    }
}
