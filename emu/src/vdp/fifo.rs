//! The queue of four words on their way to the VDP's memories.
//!
//! A program cannot read memory until the queue has drained, so a word is stored as it enters, and
//! the queue only remembers when it would have left.

use serde::{Deserialize, Serialize};

use super::slots::Schedule;

pub(super) const DEPTH: usize = 4;
const MOST_SLOTS_PER_WORD: u32 = 2;

/// The last four words, oldest first. They linger after leaving, and programs can see that.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Fifo {
    words: [u16; DEPTH],
    exits_mclk: [u64; DEPTH],
}

impl Fifo {
    pub(super) fn push(&mut self, word: u16, exit_mclk: u64) {
        self.push_word(word);
        self.push_exit(exit_mclk);
    }

    pub(super) fn push_word(&mut self, word: u16) {
        let [_, second, third, fourth] = self.words;
        self.words = [second, third, fourth, word];
    }

    pub(super) fn push_exit(&mut self, exit_mclk: u64) {
        let [_, second, third, fourth] = self.exits_mclk;
        self.exits_mclk = [second, third, fourth, exit_mclk];
    }

    pub(super) fn oldest_word(&self) -> u16 {
        self.words[0]
    }

    pub(super) fn newest_word(&self) -> u16 {
        self.words[DEPTH - 1]
    }

    pub(super) fn exits_mclk(&self) -> [u64; DEPTH] {
        self.exits_mclk
    }

    pub(super) fn latest_exit_mclk(&self) -> u64 {
        self.exits_mclk.into_iter().fold(0, u64::max)
    }

    /// The queue is full until then.
    pub(super) fn room_mclk(&self) -> u64 {
        self.exits_mclk[0]
    }

    /// The queue is empty from then on.
    pub(super) fn drained_mclk(&self) -> u64 {
        self.exits_mclk[DEPTH - 1]
    }

    /// Moves the words still waiting to the slots that a change of mode leaves them. Direct-colour
    /// DMA depends on how fast the queue drains once the display is off.
    pub(super) fn reschedule(&mut self, now_mclk: u64, old: &Schedule, new: &Schedule) {
        let waiting = self.exits_mclk.iter_mut().filter(|exit_mclk| **exit_mclk > now_mclk);
        for (words, exit_mclk) in (1..).zip(waiting) {
            let slots = old.slot_from(*exit_mclk + 1) - old.slot_from(now_mclk + 1);
            *exit_mclk = new.after(now_mclk + 1, slots.clamp(1, words * MOST_SLOTS_PER_WORD));
        }
    }
}
