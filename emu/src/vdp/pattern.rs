//! Patterns, the 8-pixel-wide tiles that planes and sprites are made of, and their pixels.
//!
//! Until it gets its colour, a pixel is one byte: priority, palette line and index in that line.
//! Eight of them are worked on at once, as a `u64` with the leftmost in its lowest byte.

use std::hint::select_unpredictable;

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
    const NUMBER: u16 = 0x07FF;

    pub(super) fn is_mirrored(self) -> bool {
        self.0 & 0x0800 != 0
    }

    pub(super) fn is_upside_down(self) -> bool {
        self.0 & 0x1000 != 0
    }

    /// The same way of showing the pattern that comes `patterns` later.
    pub(super) fn offset(self, patterns: usize) -> Self {
        Self(self.0 & !Self::NUMBER | self.0.wrapping_add(patterns as u16) & Self::NUMBER)
    }

    /// What to XOR a row's number with, to get from the screen's order to the pattern's.
    pub(super) fn row_flip(self, height: CellHeight) -> usize {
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

    /// The pixels of the row that is shown `row` rows from the top of the cell.
    #[inline(always)]
    pub(super) fn pixels(self, row: usize, height: CellHeight, memory: &Memory) -> u64 {
        let indices = unpack(memory.vram_long(self.address(row, height)));
        let indices = if self.is_mirrored() { indices.swap_bytes() } else { indices };
        indices | (u64::from(self.priority_and_palette()) * EACH_BYTE)
    }

    /// The pixels of the cell's upper or lower block, with the rows in the pattern's order.
    #[inline(always)]
    pub(super) fn block(
        self,
        block: usize,
        height: CellHeight,
        memory: &Memory,
    ) -> [[u8; CELL_PIXELS]; BLOCK_ROWS] {
        let mut rows = [[0; _]; _];
        let bytes = memory.vram_block(self.address(block * BLOCK_ROWS, height));
        unpack_block(bytes, self.priority_and_palette(), &mut rows);
        // The host could not foresee a branch on this.
        rows.map(|row| {
            let pixels = u64::from_le_bytes(row);
            select_unpredictable(self.is_mirrored(), pixels.swap_bytes(), pixels).to_le_bytes()
        })
    }
}

/// As [`unpack`], adding `shared` to each pixel. Inlined, it would not become vector code.
#[inline(never)]
fn unpack_block(bytes: &[u8; BLOCK_BYTES], shared: u8, rows: &mut [[u8; CELL_PIXELS]; BLOCK_ROWS]) {
    let (indices, shared) = (u16::from_le_bytes([INDEX; 2]), u16::from_le_bytes([shared; 2]));
    for (pair, &byte) in rows.as_flattened_mut().as_chunks_mut().0.iter_mut().zip(bytes) {
        let byte = u16::from(byte);
        *pair = ((byte >> 4 | byte << 8) & indices | shared).to_le_bytes();
    }
}

/// Gives each half of four bytes a byte of its own.
#[inline(always)]
fn unpack(row: [u8; ROW_BYTES]) -> u64 {
    let bytes = u64::from(u32::from_le_bytes(row));
    let bytes = (bytes | bytes << 16) & 0x0000_FFFF_0000_FFFF;
    let bytes = (bytes | bytes << 8) & 0x00FF_00FF_00FF_00FF;
    (bytes >> 4 | bytes << 8) & (EACH_BYTE * u64::from(INDEX))
}

/// All bits of each pixel that is not transparent.
pub(super) fn opaque(pixels: u64) -> u64 {
    let indices = EACH_BYTE * u64::from(INDEX);
    (((pixels & indices) + indices) >> 4 & EACH_BYTE) * u64::from(u8::MAX)
}
