//! Patterns, the 8-pixel-wide tiles that planes and sprites are made of, and their pixels.
//!
//! Until it gets its colour, a pixel is one byte: priority, palette line and index in that line.
//! Eight of them are worked on at once, as a `u64` with the leftmost in its lowest byte.

use mdspiral_jit::vectors::{PackedCell, unpack_row};

use super::memory::Memory;
use super::registers::Interlace;

pub(super) const CELL_PIXELS: usize = 8;

pub(super) const PRIORITY: u8 = 0x80;
/// The bits of a pixel that pick one of the 64 colours.
pub(super) const COLOUR: u8 = 0x3F;
/// The bits that pick a colour within a palette line. A pixel with none set is transparent.
pub(super) const INDEX: u8 = 0x0F;

const EACH_BYTE: u64 = u64::from_le_bytes([1; CELL_PIXELS]);
const ROW_BYTES: usize = 4;
/// A pattern is one block, or two at double resolution.
pub(super) const BLOCK_ROWS: usize = 8;
pub(super) const BLOCK_BYTES: usize = BLOCK_ROWS * ROW_BYTES;

/// The height of a cell, as a power of two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct CellHeight(u32);

impl CellHeight {
    pub(super) const NORMAL: Self = Self(3);
    pub(super) const DOUBLE: Self = Self(4);

    pub(super) fn of(interlace: Interlace) -> Self {
        if interlace == Interlace::Double { Self::DOUBLE } else { Self::NORMAL }
    }

    pub(super) fn rows(self) -> usize {
        1 << self.0
    }

    /// How many rows of the picture one line of the display stands for.
    pub(super) fn rows_per_line(self) -> usize {
        self.rows() / Self::NORMAL.rows()
    }

    /// The cell that holds row `y`, and the row within it.
    pub(super) fn split(self, y: usize) -> (usize, usize) {
        (y >> self.0, y & (self.rows() - 1))
    }
}

/// A pattern's number with the way to show it, as name tables and sprites give it.
#[derive(Clone, Copy, Default)]
pub(super) struct Name(pub(super) u16);

impl Name {
    pub(super) fn is_mirrored(self) -> bool {
        self.0 & 0x0800 != 0
    }

    pub(super) fn is_upside_down(self) -> bool {
        self.0 & 0x1000 != 0
    }

    /// What to XOR a row's number with, to get from the screen's order to the pattern's.
    fn row_flip(self, height: CellHeight) -> usize {
        usize::from(self.is_upside_down()) * (height.rows() - 1)
    }

    /// The bits that all of its pixels share.
    fn priority_and_palette(self) -> u8 {
        let [high, _] = self.0.to_be_bytes();
        high & PRIORITY | high >> 1 & (COLOUR & !INDEX)
    }

    fn address(self, row: usize, height: CellHeight) -> usize {
        (usize::from(self.0) * height.rows() + (row ^ self.row_flip(height))) * ROW_BYTES
    }

    /// The pixels that are `row` rows from the top of the cell, in the pattern that comes `first` later
    /// and in every `step`th from there. Patterns wrap with VRAM.
    #[inline(always)]
    pub(super) fn rows_from(
        self,
        first: usize,
        step: usize,
        row: usize,
        height: CellHeight,
        memory: &Memory,
    ) -> impl Iterator<Item = u64> {
        let (shared_bits, pattern_bytes) = (self.priority_and_palette(), height.rows() * ROW_BYTES);
        let mut address = self.address(row, height) + first * pattern_bytes;
        std::iter::repeat_with(move || {
            let bytes = memory.vram_long(address);
            address = address.wrapping_add(step.wrapping_mul(pattern_bytes));
            unpack_row(bytes, shared_bits, self.is_mirrored())
        })
    }

    /// The block that is shown in the upper or lower part of the cell.
    #[inline(always)]
    pub(super) fn block(self, block: usize, height: CellHeight, memory: &Memory) -> PackedCell<'_> {
        PackedCell {
            bytes: memory.vram_block(self.address(block * BLOCK_ROWS, height)),
            shared_bits: self.priority_and_palette(),
            is_mirrored: self.is_mirrored(),
            is_upside_down: self.is_upside_down(),
        }
    }
}

/// All bits of each pixel that is not transparent.
pub(super) fn opaque(pixels: u64) -> u64 {
    let indices = EACH_BYTE * u64::from(INDEX);
    (((pixels & indices) + indices) >> 4 & EACH_BYTE) * u64::from(u8::MAX)
}
