//! What one instruction read and wrote.

use crate::bus::Width;
use crate::memory::{ADDRESS_MASK, is_ram};

/// A read or write of data by the 68000. Two words side by side are given as one long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Access {
    /// The 24-bit address; for work RAM, the one from $FF0000 up.
    pub address: u32,
    /// 1, 2 or 4.
    pub bytes: u8,
    /// What was read or written.
    pub value: u32,
}

impl Access {
    /// From the word on the bus.
    pub(crate) fn new(address: u32, word: u16, width: Width) -> Self {
        let address = without_mirrors(address);
        match width {
            Width::Byte => {
                Self { address, bytes: 1, value: word.to_be_bytes()[address as usize & 1].into() }
            }
            Width::Word => Self { address, bytes: 2, value: word.into() },
        }
    }

    fn followed_by(self, low: Self) -> Option<Self> {
        let joins = self.bytes == 2 && low.bytes == 2 && low.address == self.address + 2;
        joins.then_some(Self { bytes: 4, value: self.value << 16 | low.value, ..self })
    }
}

/// The 24-bit address, and for work RAM the one from $FF0000 up.
pub(super) fn without_mirrors(address: u32) -> u32 {
    address & ADDRESS_MASK | if is_ram(address) { 0xFF_0000 } else { 0 }
}

/// Takes every cycle of the bus, until [`AccessLog::finish`] leaves the accesses to data.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct AccessLog {
    pub(crate) reads: Vec<Access>,
    pub(crate) writes: Vec<Access>,
}

impl AccessLog {
    /// Follows an instruction or interrupt that has led from `pc` to `next_pc`.
    pub(crate) fn finish(&mut self, pc: u32, next_pc: u32) {
        // Fetches look like any read. They run two words ahead, and end with the two at `next_pc`.
        let mut drop_fetch = |address| {
            let is_it = |read: &Access| (read.address, read.bytes) == (without_mirrors(address), 2);
            self.reads.iter().rposition(is_it).map(|at| self.reads.remove(at)).is_some()
        };
        drop_fetch(next_pc.wrapping_add(2));
        drop_fetch(next_pc);
        let mut ahead = pc.wrapping_add(4);
        while ahead != next_pc && ahead.wrapping_sub(pc) <= 10 && drop_fetch(ahead) {
            ahead = ahead.wrapping_add(2);
        }
        for accesses in [&mut self.reads, &mut self.writes] {
            accesses.dedup_by(|later, earlier| {
                let long = earlier.followed_by(*later).or(later.followed_by(*earlier));
                long.map(|long| *earlier = long).is_some()
            });
        }
    }
}
