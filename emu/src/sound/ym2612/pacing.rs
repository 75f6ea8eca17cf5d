//! How fast the YM2612 can be written.
//!
//! Its registers circulate, and a write waits in one latch until its register comes round. Another
//! write before that may replace it. The busy flag lasts longer than any such wait.

use super::{DATA_PORT, MCLK_PER_INTERNAL_CYCLE, PART_2};

const KEY_ON: u16 = 0x28;
/// In internal cycles: to pick up any write, and for one turn of each ring of registers.
const LATCH_CYCLES: u64 = 2;
const CHANNEL_CYCLES: u64 = 6;
const OPERATOR_CYCLES: u64 = 12;
const KEY_CYCLES: u64 = 24;

#[derive(Clone, Default)]
pub(in crate::sound) struct Pacing {
    ready_mclk: u64,
    /// Keys have a latch of their own.
    keys_ready_mclk: u64,
    /// The register whose write may have been lost, until that is reported.
    pub(in crate::sound) rushed_register: Option<u16>,
}

impl Pacing {
    /// Whether any write would be taken.
    pub(in crate::sound) fn is_ready(&self, now_mclk: u64) -> bool {
        now_mclk >= self.ready_mclk.max(self.keys_ready_mclk)
    }

    /// Comes before a write to `port`, while `selected` is the register in the address latch.
    pub(in crate::sound) fn write(&mut self, port: u16, selected: u16, now_mclk: u64) {
        let after = |cycles| now_mclk + cycles * MCLK_PER_INTERNAL_CYCLE;
        let is_data = port & DATA_PORT != 0;
        let mut is_rushed = now_mclk < self.ready_mclk;
        if is_data && selected == KEY_ON {
            is_rushed |= now_mclk < std::mem::replace(&mut self.keys_ready_mclk, after(KEY_CYCLES));
        }
        self.ready_mclk = after(match selected & !PART_2 {
            0x30..0xA0 if is_data => OPERATOR_CYCLES,
            0xA0..0xB8 if is_data => CHANNEL_CYCLES,
            _ => LATCH_CYCLES,
        });
        if is_rushed {
            self.rushed_register = Some(selected);
        }
    }
}
