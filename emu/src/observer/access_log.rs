//! What one instruction read and wrote.

use crate::access::{Access, without_mirrors};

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
