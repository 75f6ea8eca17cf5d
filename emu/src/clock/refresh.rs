//! Memory refresh, access by access. The figures come from the console's die, through Nuked-MD.

use serde::{Deserialize, Serialize};

use super::MCLK_PER_CPU_CYCLE;
use crate::memory::{ADDRESS_MASK, is_ram};

const CARTRIDGE_END: u32 = 0x80_0000;
/// The cartridge slot is refreshed on a fixed beat, which delays only an access to the cartridge.
const CARTRIDGE_PERIOD_MCLK: u64 = 128 * MCLK_PER_CPU_CYCLE;
const CARTRIDGE_WAIT_MCLK: u64 = 2 * MCLK_PER_CPU_CYCLE;
/// Work RAM is refreshed by the first access that comes this long after the last refresh.
const RAM_PERIOD_MCLK: u64 = 115 * MCLK_PER_CPU_CYCLE;
const RAM_WAIT_MCLK: u64 = 3 * MCLK_PER_CPU_CYCLE;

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
        let mut wait_mclk = 0;
        if now_mclk >= self.cartridge_due_mclk {
            self.cartridge_due_mclk = (now_mclk + 1).next_multiple_of(CARTRIDGE_PERIOD_MCLK);
            if address & ADDRESS_MASK < CARTRIDGE_END {
                wait_mclk = CARTRIDGE_WAIT_MCLK;
            }
        }
        if is_ram(address) && now_mclk >= self.ram_due_mclk {
            self.ram_due_mclk = now_mclk + RAM_PERIOD_MCLK;
            wait_mclk = RAM_WAIT_MCLK;
        }
        wait_mclk
    }
}
