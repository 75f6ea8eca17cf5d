//! Memory refresh, access by access. The figures were measured on Nuked-MD, a model of the console's dies.
//!
//! A refresh that is due waits for a use of the bus, and lengthens it. If none comes soon, it goes
//! ahead by itself, and delays only an access that runs into it.

use serde::{Deserialize, Serialize};

use super::MCLK_PER_CPU_CYCLE as CYCLE;
use crate::memory::{ADDRESS_MASK, is_ram};

const CARTRIDGE_END: u32 = 0x80_0000;
/// The cartridge slot is refreshed on a fixed beat. Any access will do, and one to the cartridge waits.
const CARTRIDGE_PERIOD_MCLK: u64 = 128 * CYCLE;
const CARTRIDGE_WAIT_MCLK: u64 = 2 * CYCLE;
const CARTRIDGE_DONE_MCLK: u64 = 18 * CYCLE;
/// Work RAM needs an access to itself, and counts from its last refresh.
const RAM_PERIOD_MCLK: u64 = 116 * CYCLE;
const RAM_WAIT_MCLK: u64 = 3 * CYCLE;
/// Left alone, it is refreshed this long after it was due, and is next due after the longer period.
const RAM_ALONE_MCLK: std::ops::Range<u64> = 15 * CYCLE..20 * CYCLE;
const RAM_PERIOD_ALONE_MCLK: u64 = 133 * CYCLE;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Refresh {
    cartridge_due_mclk: u64,
    ram_due_mclk: u64,
    /// When the average takes over again.
    pub(super) until_mclk: u64,
}

impl Refresh {
    /// Nothing is due before the instruction under way has ended.
    pub(super) fn starting_at(now_mclk: u64) -> Self {
        let due_mclk = now_mclk + RAM_PERIOD_MCLK;
        let cartridge_due_mclk = due_mclk.next_multiple_of(CARTRIDGE_PERIOD_MCLK);
        Self { cartridge_due_mclk, ram_due_mclk: due_mclk, until_mclk: now_mclk }
    }

    /// Comes before each use of the bus.
    pub(super) fn wait_mclk(&mut self, address: u32, now_mclk: u64) -> u64 {
        let cartridge_wait_mclk = self.refresh_cartridge(now_mclk);
        match address & ADDRESS_MASK {
            ..CARTRIDGE_END => cartridge_wait_mclk,
            _ if is_ram(address) => self.refresh_ram(now_mclk),
            _ => 0,
        }
    }

    fn refresh_cartridge(&mut self, now_mclk: u64) -> u64 {
        if now_mclk < self.cartridge_due_mclk {
            return 0;
        }
        self.cartridge_due_mclk = (now_mclk + 1).next_multiple_of(CARTRIDGE_PERIOD_MCLK);
        CARTRIDGE_DONE_MCLK
            .saturating_sub(now_mclk % CARTRIDGE_PERIOD_MCLK)
            .min(CARTRIDGE_WAIT_MCLK)
    }

    fn refresh_ram(&mut self, now_mclk: u64) -> u64 {
        if let Some(since_mclk) = now_mclk.checked_sub(self.ram_due_mclk + RAM_ALONE_MCLK.end) {
            self.ram_due_mclk += (since_mclk / RAM_PERIOD_ALONE_MCLK + 1) * RAM_PERIOD_ALONE_MCLK;
        }
        match now_mclk.checked_sub(self.ram_due_mclk) {
            None => 0,
            Some(late_mclk) if RAM_ALONE_MCLK.contains(&late_mclk) => {
                self.ram_due_mclk += RAM_PERIOD_ALONE_MCLK;
                RAM_ALONE_MCLK.end - late_mclk
            }
            Some(_) => {
                self.ram_due_mclk = now_mclk + RAM_PERIOD_MCLK;
                RAM_WAIT_MCLK
            }
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        self.ram_due_mclk < u64::MAX / 2
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The waits of accesses at these cycles, after a refresh of both memories at cycle 0.
    fn waits<const N: usize>(address: u32, cycles: [u64; N]) -> [u64; N] {
        let mut refresh = Refresh::starting_at(0);
        cycles.map(|cycle| refresh.wait_mclk(address, cycle * CYCLE) / CYCLE)
    }

    #[test]
    fn the_cartridge_delays_the_first_access_soon_after_each_beat() {
        assert_eq!(waits(0x200, [127, 131, 137, 256 + 16, 384 + 17, 512 + 18]), [0, 2, 0, 2, 1, 0]);
    }

    #[test]
    fn work_ram_is_refreshed_with_an_access_or_else_by_itself() {
        let alone = [115, 117, 129, 131, 133, 135, 137, 249, 264, 267, 401, 531];
        let wait = |cycle| waits(0xFF_0000, [cycle])[0];
        assert_eq!(alone.map(wait), [0, 3, 3, 5, 3, 1, 0, 3, 5, 2, 1, 4]);
        assert_eq!(waits(0xFF_0000, [119, 234, 238, 369, 484, 488]), [3, 0, 3, 5, 0, 3]);
    }
}
