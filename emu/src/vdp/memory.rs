//! VRAM, colour RAM, vertical scroll RAM, and the VDP's own copy of half of the sprite table.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::pattern::BLOCK_BYTES;
use super::registers::Registers;
use crate::ram::Ram;

pub(super) const VRAM_BYTES: usize = 0x1_0000;
pub(super) const COLOURS: usize = 64;
pub(super) const COLOUR_BITS: u16 = 0x0EEE;
pub(super) const SCROLL_WORDS: usize = 40;
pub(super) const SCROLL_BITS: u16 = 0x07FF;

pub(super) const MOST_SPRITES: usize = 80;
const SPRITE_BYTES: usize = 8;
/// An entry's Y, size and link are cached. Its pattern and X are read from VRAM.
const CACHED_SPRITE_BYTES: usize = 4;

/// Words are big-endian.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Memory {
    #[serde(with = "serde_bytes")]
    colours: [u8; 2 * COLOURS],
    /// Addresses wrap as the colours' do, but the last 24 words are not there.
    #[serde(with = "serde_bytes")]
    scroll: [u8; 2 * COLOURS],
    /// Follows writes to the table, but not a move of the table (Castlevania: Bloodlines).
    #[serde(with = "serde_bytes")]
    sprite_cache: [u8; MOST_SPRITES * CACHED_SPRITE_BYTES],
    sprite_table: Range<usize>,
    /// False once the sprite table has changed, until it is parsed again.
    #[serde(skip)]
    pub(super) sprites_parsed: bool,
    vram: Ram<VRAM_BYTES>,
}

impl Default for Memory {
    fn default() -> Self {
        Self {
            colours: [0; _],
            scroll: [0; _],
            sprite_cache: [0; _],
            sprite_table: sprite_table(&Registers::default()),
            sprites_parsed: false,
            vram: Ram::default(),
        }
    }
}

fn sprite_table(registers: &Registers) -> Range<usize> {
    let start = registers.sprite_table();
    start..start + registers.width().choose(64, MOST_SPRITES) * SPRITE_BYTES
}

/// The word that holds `address`, in a memory that repeats.
fn word<const BYTES: usize>(bytes: &[u8; BYTES], address: usize) -> u16 {
    u16::from_be_bytes(bytes.as_chunks().0[address % BYTES / 2])
}

fn set_word<const BYTES: usize>(bytes: &mut [u8; BYTES], address: usize, value: u16) {
    bytes.as_chunks_mut().0[address % BYTES / 2] = value.to_be_bytes();
}

impl Memory {
    pub(super) fn is_valid(&self, registers: &Registers) -> bool {
        self.sprite_table == sprite_table(registers)
    }

    pub(super) fn colour(&self, index: usize) -> u16 {
        word(&self.colours, 2 * index) & COLOUR_BITS
    }

    pub(super) fn colour_bytes(&self) -> &[u8; 2 * COLOURS] {
        &self.colours
    }

    pub(super) fn set_colour(&mut self, index: usize, value: u16) {
        set_word(&mut self.colours, 2 * index, value & COLOUR_BITS);
    }

    /// Past the end, a read finds the value that drawing last fetched: taken here to be the first.
    pub(super) fn scroll(&self, index: usize) -> u16 {
        let index = if index % COLOURS < SCROLL_WORDS { index } else { 0 };
        word(&self.scroll, 2 * index) & SCROLL_BITS
    }

    pub(super) fn scroll_bytes(&self) -> &[u8] {
        &self.scroll[..2 * SCROLL_WORDS]
    }

    pub(super) fn set_scroll(&mut self, index: usize, value: u16) {
        set_word(&mut self.scroll, 2 * index, value & SCROLL_BITS);
    }

    pub(super) fn vram_bytes(&self) -> &[u8] {
        &self.vram[..]
    }

    pub(super) fn vram_byte(&self, address: usize) -> u8 {
        self.vram[address % VRAM_BYTES]
    }

    pub(super) fn vram_word(&self, address: usize) -> u16 {
        word(&self.vram, address)
    }

    /// The four bytes that hold `address`, which is how the VDP reads when it draws.
    pub(super) fn vram_long(&self, address: usize) -> [u8; 4] {
        self.vram.as_chunks().0[address % VRAM_BYTES / 4]
    }

    /// The eight rows of a pattern that hold `address`.
    pub(super) fn vram_block(&self, address: usize) -> &[u8; BLOCK_BYTES] {
        &self.vram.as_chunks().0[address % VRAM_BYTES / BLOCK_BYTES]
    }

    #[inline]
    pub(super) fn set_vram_byte(&mut self, address: usize, value: u8) {
        let address = address % VRAM_BYTES;
        self.vram[address] = value;
        if self.sprite_table.contains(&address) {
            self.cache_sprite_bytes(address..address + 1);
        }
    }

    /// At an odd address the bytes change places.
    #[inline]
    pub(super) fn set_vram_word(&mut self, address: usize, value: u16) {
        let value = if address.is_multiple_of(2) { value } else { value.swap_bytes() };
        let address = (address % VRAM_BYTES) & !1;
        set_word(&mut self.vram, address, value);
        if self.sprite_table.contains(&address) {
            self.cache_sprite_bytes(address..address + 2);
        }
    }

    /// A VDP set for 128 KiB spreads each word over two chips. The console has only one of them,
    /// so this writes single bytes, which the demo Overdrive 2 relies on.
    pub(super) fn set_extended_vram_word(&mut self, address: usize, value: u16) {
        let place = address >> 1 & 0xFC00 | address & 0x3FC | address >> 9 & 2 | !address >> 1 & 1;
        self.set_vram_byte(place, value as u8);
    }

    /// Stores bytes that do not run past the end of VRAM.
    pub(super) fn set_vram_bytes(&mut self, address: usize, bytes: &[u8]) {
        let end = address + bytes.len();
        self.vram[address..end].copy_from_slice(bytes);
        let in_table = address.max(self.sprite_table.start)..end.min(self.sprite_table.end);
        if !in_table.is_empty() {
            self.cache_sprite_bytes(in_table);
        }
    }

    fn cache_sprite_bytes(&mut self, addresses: Range<usize>) {
        self.sprites_parsed = false;
        let table = &self.vram[self.sprite_table.clone()];
        let start = addresses.start - self.sprite_table.start;
        let end = addresses.end - self.sprite_table.start;
        let entries = table.as_chunks::<SPRITE_BYTES>().0;
        let cache = self.sprite_cache.as_chunks_mut::<CACHED_SPRITE_BYTES>().0;
        if (start | end).is_multiple_of(SPRITE_BYTES) {
            let whole = start / SPRITE_BYTES..end / SPRITE_BYTES;
            for (cached, entry) in cache[whole.clone()].iter_mut().zip(&entries[whole]) {
                cached.copy_from_slice(&entry[..CACHED_SPRITE_BYTES]);
            }
        } else {
            for offset in (start..end).filter(|at| at % SPRITE_BYTES < CACHED_SPRITE_BYTES) {
                cache[offset / SPRITE_BYTES][offset % SPRITE_BYTES] = table[offset];
            }
        }
    }

    pub(super) fn move_sprite_table(&mut self, registers: &Registers) {
        self.sprite_table = sprite_table(registers);
        self.sprites_parsed = false;
    }

    pub(super) fn sprite_table(&self) -> Range<usize> {
        self.sprite_table.clone()
    }

    pub(super) fn sprite_link(&self, index: usize) -> usize {
        usize::from(self.sprite_cache[index * CACHED_SPRITE_BYTES + 3] & 0x7F)
    }

    pub(super) fn sprite_count(&self) -> usize {
        self.sprite_table.len() / SPRITE_BYTES
    }

    /// An entry of the sprite table as drawing sees it: the cached half, and the half in VRAM.
    pub(super) fn sprite_entry(&self, index: usize) -> ([u8; 4], [u8; 4]) {
        let address = self.sprite_table.start + index * SPRITE_BYTES + CACHED_SPRITE_BYTES;
        (self.sprite_cache.as_chunks().0[index], self.vram_long(address))
    }
}
