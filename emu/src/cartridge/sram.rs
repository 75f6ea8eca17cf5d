//! Battery-backed RAM.
//!
//! Headers are often wrong about it, or silent. So the header only says what there is to begin
//! with: a write to any other byte of the 64 KiB from its start adds that byte, and no save is lost.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::header::SaveDeclaration;
use super::{BANK_BYTES, FLAT_END};

/// How much save RAM the 68000 can see at once.
pub(super) const WINDOW_BYTES: usize = 0x1_0000;
const USUAL_START: u32 = 0x20_0000;

/// Holds a byte for every address, wired or not, which is how other emulators lay out save files.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Sram {
    start: u32,
    /// Whether even and odd addresses reach the chip.
    wired: [bool; 2],
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    #[serde(default = "usual_fill")]
    fill: u8,
    #[serde(default)]
    pub(super) is_undeclared: bool,
}

fn usual_fill() -> u8 {
    0xFF
}

impl Sram {
    pub(super) fn new(declared: Option<SaveDeclaration>, rom_length: u32, fill: u8) -> Self {
        let Some(SaveDeclaration { first, last, wired, .. }) = declared else {
            let (start, wired) = (USUAL_START, [true; 2]);
            return Self { start, wired, bytes: Vec::new(), fill, is_undeclared: true };
        };
        // Headers with absurd ranges are common, and their games use the usual place.
        let is_plausible = (rom_length.clamp(BANK_BYTES, USUAL_START)..FLAT_END).contains(&first);
        let start = if is_plausible { first & !1 } else { USUAL_START };
        let length = match last.checked_sub(start) {
            Some(distance) if is_plausible => (distance as usize | 1).min(WINDOW_BYTES - 1) + 1,
            _ => WINDOW_BYTES,
        };
        Self { start, wired, bytes: vec![fill; length], fill, is_undeclared: false }
    }

    /// Decoded code relies on save RAM never covering the first bank.
    pub(super) fn is_valid(&self) -> bool {
        (BANK_BYTES..FLAT_END).contains(&self.start) && self.bytes.len() <= BANK_BYTES as usize
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The addresses that it may grow to cover.
    pub(super) fn window(&self) -> Range<u32> {
        self.start..self.start + WINDOW_BYTES as u32
    }

    pub(super) fn offset_of(&self, address: u32) -> Option<usize> {
        self.window().contains(&address).then(|| (address - self.start) as usize)
    }

    pub(super) fn fill(&self) -> u8 {
        self.fill
    }

    /// The byte at `offset`, if the chip has one there so far.
    pub(super) fn get(&self, offset: usize) -> Option<u8> {
        self.bytes.get(offset).copied().filter(|_| self.wired[offset % 2])
    }

    pub(super) fn set(&mut self, offset: usize, value: u8) {
        if offset >= self.bytes.len() {
            self.bytes.resize((offset + 1).next_multiple_of(WINDOW_BYTES), self.fill);
        }
        self.wired[offset % 2] = true;
        self.bytes[offset] = value;
    }

    /// Other emulators pad their files, so bytes that hold only the fill add nothing to the chip.
    pub(super) fn load(&mut self, saved: &[u8]) {
        for (offset, &byte) in saved.iter().enumerate() {
            if byte != self.fill || self.get(offset).is_some() {
                self.set(offset, byte);
            }
        }
    }
}
