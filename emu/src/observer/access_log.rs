//! What one instruction read and wrote.

use crate::access::{Access, without_mirrors};

/// Takes every cycle of the bus, until [`AccessLog::finish`] leaves the accesses to data.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct AccessLog {
    pub(crate) reads: Vec<Access>,
    pub(crate) writes: Vec<Access>,
}

impl AccessLog {
    /// Follows an instruction, or an interrupt if there is no `opcode`, that has led from `pc` to `next_pc`.
    pub(crate) fn finish(&mut self, opcode: Option<u16>, pc: u32, next_pc: u32) {
        // Fetches look like any read. They run two words ahead, and end with the two at `next_pc`.
        let mut drop_fetch = |address| {
            let is_it = |read: &Access| (read.address, read.bytes) == (without_mirrors(address), 2);
            self.reads.iter().rposition(is_it).map(|at| self.reads.remove(at)).is_some()
        };
        drop_fetch(next_pc.wrapping_add(2));
        drop_fetch(next_pc);
        if opcode.is_some_and(fetches_twice) {
            drop_fetch(next_pc);
        }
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

/// These fetch the next opcode, throw it away and fetch it again: a `dbcc` whose counter runs out,
/// and whatever writes the status register.
fn fetches_twice(opcode: u16) -> bool {
    let is_logic_on_status = matches!(opcode & !0x40, 0x003C | 0x023C | 0x0A3C);
    opcode & 0xF0F8 == 0x50C8 || opcode & 0xFDC0 == 0x44C0 || is_logic_on_status
}
