//! The data port, the control port and the counters.

use serde::{Deserialize, Serialize};

use super::memory::{COLOUR_BITS, SCROLL_BITS};
use super::registers::{self, Registers};
use super::{Delay, DmaSource, Vdp};

const ADDRESS_MASK: u32 = 0x1_FFFF;
/// The bits of the address and of the code that a command's first word gives.
const FIRST_ADDRESS_BITS: u32 = 0x3FFF;
const FIRST_CODE_BITS: u8 = 0x03;
/// In place of a first word's code, this makes it a register write.
const REGISTER_CODE: u8 = 0x02;
const DMA_CODE_BIT: u8 = 0x20;

/// The VDP does not drive the top of the status word.
pub(crate) const STATUS_OPEN_BITS: u16 = 0xFC00;

pub(crate) struct PortRead {
    pub(crate) value: u16,
    /// When the reader may go on.
    pub(crate) done_mclk: u64,
    /// A console would wait for this read for ever.
    pub(crate) locks_up: bool,
    pub(crate) shows_full_fifo: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    Vram,
    Colours,
    Scroll,
}

/// What the data port is set up to do.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Command {
    code: u8,
    address: u32,
    /// The top of the address as the last second word gave it, before any carry into it.
    address_bank: u8,
    pub(super) awaits_second_word: bool,
    /// When the word for the next read has been fetched, or a copy can fetch its first byte.
    pub(super) fetched_mclk: u64,
    /// Whether register 23 has been written since the last command.
    #[serde(default)]
    pub(super) announces_dma: bool,
}

impl Command {
    pub(super) fn address(&self) -> usize {
        self.address as usize
    }

    pub(super) fn step(&mut self, bytes: u32) {
        self.address = self.address.wrapping_add(bytes) & ADDRESS_MASK;
    }

    pub(super) fn write_target(&self) -> Option<Target> {
        match self.code & 0x0F {
            0b0001 => Some(Target::Vram),
            0b0011 => Some(Target::Colours),
            0b0101 => Some(Target::Scroll),
            _ => None,
        }
    }

    /// VRAM is read and written a byte at a time.
    pub(super) fn slots_per_word(&self, registers: &Registers) -> u32 {
        1 + u32::from(self.code & 0x0E == 0 && !registers.extended_vram())
    }

    pub(super) fn asks_for_dma(&self, registers: &Registers) -> bool {
        self.code & DMA_CODE_BIT != 0 && registers.dma_enabled()
    }

    fn is_read(&self) -> bool {
        self.code & 1 == 0
    }

    fn set_first_word(&mut self, word: u16) {
        self.code = self.code & !FIRST_CODE_BITS | (word >> 14) as u8;
        self.address = u32::from(self.address_bank) << 14 | u32::from(word) & FIRST_ADDRESS_BITS;
    }

    pub(super) fn set_second_word(&mut self, word: u16) {
        self.code = self.code & FIRST_CODE_BITS | (word as u8 & 0xF0) >> 2;
        self.address_bank = word as u8 & 0x07;
        self.address = u32::from(self.address_bank) << 14 | self.address & FIRST_ADDRESS_BITS;
    }
}

impl Vdp {
    /// Reads the port at `port`, the low five bits of its address.
    #[inline(always)]
    pub(crate) fn read(&mut self, port: u32, now_mclk: u64, open_bus: u16) -> PortRead {
        self.run_until(now_mclk);
        let at_once = |value| PortRead {
            value,
            done_mclk: now_mclk,
            locks_up: false,
            shows_full_fifo: false,
        };
        let never = PortRead { locks_up: true, ..at_once(open_bus) };
        match port {
            0x00..=0x03 => self.read_data().unwrap_or(never),
            0x04..=0x07 => PortRead {
                shows_full_fifo: self.beam.now_mclk() < self.fifo.room_mclk(),
                ..at_once(self.read_status(now_mclk) | open_bus & STATUS_OPEN_BITS)
            },
            0x08..=0x0F => at_once(self.counters(now_mclk)),
            0x10..=0x17 => never,
            _ => at_once(open_bus),
        }
    }

    /// What a read of the status does, for when nothing looks at the result.
    #[inline]
    pub(crate) fn read_status_unseen(&mut self, now_mclk: u64) {
        self.run_until(now_mclk);
        self.command.awaits_second_word = false;
        self.drop_sprite_flags();
    }

    /// A read of the PSG, or of the data port without a read command, never ends.
    pub(crate) fn answers_read(&self, port: u32) -> bool {
        match port {
            0x00..=0x03 => self.command.code & 0b11 == 0,
            0x10..=0x17 => false,
            _ => true,
        }
    }

    /// Writes a port, and returns when the writer may go on: a full FIFO or a DMA holds it up.
    #[inline(always)]
    pub(crate) fn write(
        &mut self,
        port: u32,
        value: u16,
        now_mclk: u64,
        bus: &impl DmaSource,
    ) -> u64 {
        self.run_until(now_mclk);
        let start_mclk = self.beam.now_mclk();
        match port {
            0x00..=0x03 => self.write_data(value),
            0x04..=0x07 => self.write_control(value, bus),
            _ => {}
        }
        now_mclk + (self.beam.now_mclk() - start_mclk)
    }

    fn counters(&self, at_mclk: u64) -> u16 {
        if self.registers.counters_latched() {
            self.latched_counters
        } else {
            self.beam.as_of(at_mclk).counters(self.registers.width())
        }
    }

    #[inline(always)]
    fn read_status(&mut self, at_mclk: u64) -> u16 {
        self.command.awaits_second_word = false;
        let (overflow, collision) = self.take_sprite_flags();
        let (now_mclk, width) = (self.beam.now_mclk(), self.registers.width());
        let beam = self.beam.as_of(at_mclk);
        let from_bit_9_down = [
            now_mclk >= self.fifo.drained_mclk() + u64::from(width.pixel_mclk() / 2),
            now_mclk < self.fifo.room_mclk(),
            self.interrupts.vertical_pending(),
            overflow,
            collision,
            self.beam.odd_field(),
            self.vblank_flag(&beam),
            beam.shows_hblank(width),
            self.dma.is_busy(),
            self.beam.is_pal(),
        ];
        from_bit_9_down.into_iter().fold(0, |status, bit| status << 1 | u16::from(bit))
    }

    fn write_control(&mut self, word: u16, bus: &impl DmaSource) {
        if std::mem::take(&mut self.command.awaits_second_word) {
            self.command.set_second_word(word);
            if self.command.asks_for_dma(&self.registers) {
                self.start_dma(bus);
            } else if self.command.is_read() {
                self.fetch_ahead();
            }
            self.command.announces_dma = false;
            return;
        }
        // A register write spoils the command as any first word would.
        self.command.set_first_word(word);
        if self.command.code & FIRST_CODE_BITS == REGISTER_CODE {
            let [number, value] = word.to_be_bytes();
            self.write_register(usize::from(number & 0x1F), value);
        } else {
            self.command.awaits_second_word = self.registers.genesis_mode();
        }
    }

    #[inline]
    fn write_register(&mut self, number: usize, value: u8) {
        match number {
            registers::COUNT.. => self.debug_write = Some((number as u8, value)),
            registers::MASTER_SYSTEM_COUNT.. if !self.registers.genesis_mode() => {}
            registers::INCREMENT | registers::DMA_LENGTH.. => {
                self.command.announces_dma |= number == registers::DMA_BANK;
                self.registers.0[number] = value;
            }
            _ if self.registers.0[number] == value => {}
            _ => self.change_display_register(number, value),
        }
    }

    #[inline(never)]
    fn change_display_register(&mut self, number: usize, value: u8) {
        self.catch_up_with_beam();
        if number == registers::MODE_1 {
            self.latched_counters = self.counters(self.beam.now_mclk());
        }
        self.events_moved = true;
        let (old_schedule, old_level) = (self.schedule(), self.interrupts.level(&self.registers));
        self.registers.0[number] = value;
        self.interrupts.delay_change(old_level, self.beam.now_mclk(), &self.registers);
        if self.canvas.is_some() {
            self.show_register_change(number);
        }
        if matches!(number, registers::SPRITE_TABLE | registers::MODE_4) {
            self.memory.move_sprite_table(&self.registers);
        }
        if matches!(number, registers::MODE_2 | registers::MODE_4) {
            self.beam.follow_height(&self.registers);
            self.fifo.reschedule(self.beam.now_mclk(), &old_schedule, &self.schedule());
        }
    }

    fn write_data(&mut self, word: u16) {
        self.command.awaits_second_word = false;
        let entry_mclk = self.fifo.room_mclk() + self.delay_mclk(Delay::SLOT_TO_WRITER);
        if entry_mclk > self.beam.now_mclk() {
            self.run_until(entry_mclk);
        }
        let turn_mclk = self.turn_after(Delay::WRITE_TO_SLOT);
        let slots = self.command.slots_per_word(&self.registers);
        self.fifo.push(word, self.schedule().after(turn_mclk, slots));
        self.prepare_to_store();
        self.store(word);
        if self.notes_colours() {
            self.note_stored_word(self.fifo.drained_mclk());
        }
        self.dma.see_data();
    }

    /// Must come before words are stored, once for all that are stored at the same time.
    #[inline]
    pub(super) fn prepare_to_store(&mut self) {
        match self.command.write_target() {
            Some(Target::Vram) => self.catch_up_with_beam(),
            _ => self.draw_up_to_beam(),
        }
    }

    /// Puts a word where the command points, and steps its address.
    #[inline]
    pub(super) fn store(&mut self, word: u16) {
        let address = self.command.address();
        match self.command.write_target() {
            Some(Target::Vram) if self.registers.extended_vram() => {
                self.memory.set_extended_vram_word(address, word);
            }
            Some(Target::Vram) => self.memory.set_vram_word(address, word),
            Some(Target::Colours) => self.memory.set_colour(address / 2, word),
            Some(Target::Scroll) => self.memory.set_scroll(address / 2, word),
            None => {}
        }
        self.command.step(self.registers.increment());
    }

    /// Nothing answers unless the command is one of the four reads.
    #[inline(never)]
    fn read_data(&mut self) -> Option<PortRead> {
        self.command.awaits_second_word = false;
        let address = self.command.address();
        let (data, driven_bits) = match self.command.code & 0x0F {
            0b0000 => (self.memory.vram_word(address), u16::MAX),
            0b0100 => (self.memory.scroll(address / 2), SCROLL_BITS),
            0b1000 => (self.memory.colour(address / 2), COLOUR_BITS),
            0b1100 => (self.memory.vram_byte(address ^ 1).into(), u8::MAX.into()),
            _ => return None,
        };
        let fetched_mclk = self.command.fetched_mclk.max(self.fifo.drained_mclk());
        self.run_until(fetched_mclk + self.delay_mclk(Delay::SLOT_TO_READER));
        self.command.step(self.registers.increment());
        self.fetch_ahead();
        let value = data | self.fifo.oldest_word() & !driven_bits;
        Some(PortRead {
            value,
            done_mclk: self.beam.now_mclk(),
            locks_up: false,
            shows_full_fifo: false,
        })
    }

    /// The VDP fetches the next word to be read in the first slots that the FIFO leaves it, after any
    /// word that it is fetching already.
    fn fetch_ahead(&mut self) {
        let (schedule, slots) = (self.schedule(), self.command.slots_per_word(&self.registers));
        let busy_mclk = self.command.fetched_mclk.min(schedule.after(self.beam.now_mclk(), slots));
        let turn_mclk = self.turn_after(Delay::COMMAND_TO_SLOT).max(busy_mclk + 1);
        self.command.fetched_mclk = schedule.after(turn_mclk, slots);
    }

    /// When work that is asked for now can first use a slot.
    #[inline(always)]
    pub(super) fn turn_after(&self, delay: Delay) -> u64 {
        (self.beam.now_mclk() + self.delay_mclk(delay)).max(self.fifo.drained_mclk() + 1)
    }
}
