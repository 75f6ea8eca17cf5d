//! Stopping at an address, or at a write.

use std::ops::Range;

use mdspiral_emu::{Machine, Step};
use mdspiral_game::Game;

use super::code;
use crate::watch::ADDRESS_MASK;

pub(crate) struct Breakpoints<'a> {
    pub(crate) addresses: &'a [u32],
    pub(crate) writes: &'a [Range<u32>],
}

impl Breakpoints<'_> {
    /// Why the console should stop after this step, if it should.
    pub(crate) fn hit_by(&self, step: &Step, machine: &Machine, game: &Game) -> Option<String> {
        let is_watched = |write: &&_| self.writes.iter().any(|bytes| code::overlaps(write, bytes));
        if let Some(write) = step.writes().iter().find(is_watched) {
            let (writer, text) =
                (code::place(game, step.pc), code::instruction(game, machine, step.pc));
            return Some(format!("after `{text}` at {writer} wrote {}", code::written(write)));
        }
        let next = machine.registers().pc & ADDRESS_MASK;
        self.addresses.contains(&next).then(|| format!("at {}", code::place(game, next)))
    }
}
