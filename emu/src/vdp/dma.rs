//! The three kinds of DMA. A transfer stops the 68000; a fill or a copy runs beside it.

use serde::{Deserialize, Serialize};

use super::beam::Phase;
use super::fifo::DEPTH;
use super::memory::VRAM_BYTES;
use super::ports::Target;
use super::registers::DmaKind;
use super::slots::Schedule;
use super::{Delay, Vdp};
use crate::clock::MCLK_PER_CPU_CYCLE;

/// Unless register 23 has warned it of a transfer, the VDP lets the 68000 make one more access while it
/// asks for the bus, which saves the 68000 this much.
const UNANNOUNCED_HEAD_START_MCLK: u64 = 3 * MCLK_PER_CPU_CYCLE;
/// A transfer's source wraps within this many words.
const SOURCE_BANK_WORDS: usize = 0x1_0000;

/// The 68000's bus, as a transfer sees it.
pub(crate) trait DmaSource {
    fn read_word(&self, address: u32) -> u16;

    /// Any number of the bytes from `address` on, if they lie in plain memory: these are copied
    /// in one go.
    fn plain_bytes(&self, _address: u32) -> &[u8] {
        &[]
    }
}

/// The work that goes on in the background.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Dma {
    #[default]
    Idle,
    AwaitingFillData,
    Filling,
    /// A byte takes one slot to read and another to write.
    Copying {
        has_read: bool,
    },
}

impl Dma {
    pub(super) fn is_busy(self) -> bool {
        self != Self::Idle
    }

    pub(super) fn is_running(self) -> bool {
        matches!(self, Self::Filling | Self::Copying { .. })
    }

    /// A word has been written to the data port.
    pub(super) fn see_data(&mut self) {
        if *self == Self::AwaitingFillData {
            *self = Self::Filling;
        }
    }
}

/// When each word of a transfer passes through the FIFO.
struct Timetable {
    schedule: Schedule,
    first_slot: u32,
    slots_per_word: u32,
    reads: Schedule,
    first_read: u32,
    earlier_exits_mclk: [u64; DEPTH],
}

impl Timetable {
    fn exit_mclk(&self, word: usize) -> u64 {
        self.schedule.mclk_of(self.first_slot + (word as u32 + 1) * self.slots_per_word - 1)
    }

    /// A word enters when the bus has delivered it and the FIFO has room.
    fn entry_mclk(&self, word: usize) -> u64 {
        let room_mclk = match word.checked_sub(DEPTH) {
            Some(ahead) => self.exit_mclk(ahead),
            None => self.earlier_exits_mclk[word],
        };
        room_mclk.max(self.reads.mclk_of(self.first_read + word as u32))
    }

    /// How many words enter before `mclk`.
    fn words_before(&self, mclk: u64) -> usize {
        let slots = self.schedule.slot_from(mclk).saturating_sub(self.first_slot);
        let read = self.reads.slot_from(mclk).saturating_sub(self.first_read);
        ((slots / self.slots_per_word) as usize + DEPTH).min(read as usize)
    }
}

impl Vdp {
    pub(super) fn start_dma(&mut self, bus: &impl DmaSource) {
        match self.registers.dma_kind() {
            DmaKind::Transfer => {
                self.dma = Dma::Idle;
                self.transfer(bus);
            }
            DmaKind::Fill => self.dma = Dma::AwaitingFillData,
            DmaKind::Copy => {
                self.dma = Dma::Copying { has_read: false };
                self.command.fetched_mclk = self.turn_after(Delay::COMMAND_TO_SLOT);
            }
        }
    }

    /// Runs until the last word has entered the FIFO, and the 68000 has its bus back.
    #[inline(never)]
    fn transfer(&mut self, bus: &impl DmaSource) {
        let timetable = self.timetable();
        let words = self.registers.dma_length() as usize;
        let mut done = 0;
        while done < words {
            self.run_until(timetable.entry_mclk(done));
            self.prepare_to_store();
            let unseen = if self.notes_colours() {
                0
            } else {
                timetable.words_before(self.unseen_until_mclk())
            };
            let end = unseen.clamp(done + 1, words);
            while done < end {
                done += self.move_words(end - done, bus);
            }
            if self.notes_colours() {
                self.note_stored_word(timetable.exit_mclk(done - 1));
            }
        }
        for word in words.saturating_sub(DEPTH)..words {
            self.fifo.push_exit(timetable.exit_mclk(word));
        }
        let head_start_mclk =
            if self.command.announces_dma { 0 } else { UNANNOUNCED_HEAD_START_MCLK };
        let handover_mclk = self.delay_mclk(Delay::BUS_HANDOVER) - head_start_mclk;
        self.run_until(timetable.entry_mclk(words - 1) + handover_mclk);
    }

    fn timetable(&self) -> Timetable {
        let slots_per_word = self.command.slots_per_word(&self.registers);
        let schedule = self.transfer_schedule(slots_per_word);
        let reads = self.bus_read_schedule();
        let first_read_mclk = self.beam.now_mclk() + self.delay_mclk(Delay::BUS_HANDOVER);
        Timetable {
            first_slot: schedule.slot_from(self.turn_after(Delay::TRANSFER_TO_SLOT)),
            schedule,
            slots_per_word,
            first_read: reads.slot_from(first_read_mclk),
            reads,
            earlier_exits_mclk: self.fifo.exits_mclk(),
        }
    }

    /// Until then, nothing can tell when a word was stored. A colour shows at the very next pixel.
    fn unseen_until_mclk(&self) -> u64 {
        let shows_at_once = self.canvas.is_some()
            && self.beam.phase() == Phase::Display
            && self.command.write_target() == Some(Target::Colours);
        if shows_at_once { self.beam.now_mclk() } else { self.beam.next_fetch_mclk() }
    }

    /// Moves between one and `most` words from the bus, and returns how many.
    fn move_words(&mut self, most: usize, bus: &impl DmaSource) -> usize {
        let source = self.registers.dma_bus_address();
        let most = most.min(SOURCE_BANK_WORDS - usize::from(self.registers.dma_source()));
        let single;
        let words = match bus.plain_bytes(source).as_chunks().0 {
            [] => {
                single = [bus.read_word(source).to_be_bytes()];
                &single
            }
            words => &words[..words.len().min(most)],
        };
        self.store_words(words);
        for &word in &words[words.len().saturating_sub(DEPTH)..] {
            self.fifo.push_word(u16::from_be_bytes(word));
        }
        self.registers.count_dma_steps(words.len() as u32);
        words.len()
    }

    fn store_words(&mut self, words: &[[u8; 2]]) {
        let (address, bytes) = (self.command.address() % VRAM_BYTES, words.as_flattened());
        let is_plain_copy = self.command.write_target() == Some(Target::Vram)
            && !self.registers.extended_vram()
            && self.registers.increment() == 2
            && address.is_multiple_of(2)
            && address + bytes.len() <= VRAM_BYTES;
        if is_plain_copy {
            self.memory.set_vram_bytes(address, bytes);
            self.command.step(bytes.len() as u32);
        } else {
            words.iter().for_each(|&word| self.store(u16::from_be_bytes(word)));
        }
    }

    /// Gives a fill or a copy the slots before `until_mclk` that the FIFO does not need.
    #[inline(never)]
    pub(super) fn run_background_dma(&mut self, until_mclk: u64) {
        let schedule = self.schedule();
        while self.dma.is_running() && self.beam.now_mclk() < until_mclk {
            let start_mclk = self.background_dma_start_mclk();
            let end_mclk = self.beam.next_fetch_mclk().min(until_mclk);
            let end_mclk = if self.beam.phase() == Phase::Display { end_mclk } else { until_mclk };
            let slots = schedule.slot_from(end_mclk).saturating_sub(schedule.slot_from(start_mclk));
            if slots > 0 {
                self.catch_up_with_beam();
                self.use_slots(slots);
            }
            self.beam.advance(end_mclk);
        }
    }

    pub(super) fn background_dma_start_mclk(&self) -> u64 {
        let start_mclk = self.beam.now_mclk().max(self.fifo.drained_mclk() + 1);
        if self.dma == Dma::Filling {
            start_mclk
        } else {
            start_mclk.max(self.command.fetched_mclk)
        }
    }

    fn use_slots(&mut self, slots: u32) {
        let length = self.registers.dma_length();
        let steps;
        if let Dma::Copying { has_read } = self.dma {
            let halves = slots + u32::from(has_read);
            steps = length.min(halves / 2);
            self.dma = Dma::Copying { has_read: halves % 2 == 1 };
            self.copy(steps);
        } else {
            steps = length.min(slots);
            self.fill(steps);
        }
        self.registers.count_dma_steps(steps);
        if steps == length {
            self.dma = Dma::Idle;
        }
    }

    /// VRAM gets the high byte of the last word written. The other memories get the word that
    /// was written three before it.
    fn fill(&mut self, steps: u32) {
        if self.command.write_target() == Some(Target::Vram) {
            let [byte, _] = self.fifo.newest_word().to_be_bytes();
            (0..steps).for_each(|_| self.store_byte(byte));
        } else {
            (0..steps).for_each(|_| self.store(self.fifo.oldest_word()));
        }
    }

    fn copy(&mut self, steps: u32) {
        let source = usize::from(self.registers.dma_source());
        for address in source..source + steps as usize {
            self.store_byte(self.memory.vram_byte(address ^ 1));
        }
    }

    /// Inside the VDP, the bytes of a word are the other way round.
    fn store_byte(&mut self, byte: u8) {
        self.memory.set_vram_byte(self.command.address() ^ 1, byte);
        self.command.step(self.registers.increment());
    }
}
