//! Free ranges of ROM or RAM, and taking from them.

use std::ops::Range;

use mdspiral_formats::Rom;

use crate::address::{CARTRIDGE_BYTES, WORK_RAM, indices, on_bus};
use crate::save_window::save_window;

/// What a blank EPROM holds.
pub const BLANK: u8 = 0xFF;
/// A new ROM end is a multiple of this. Copiers and flash carts expect that, and so do games that
/// add up their checksum in blocks.
pub const GROWTH_STEP_BYTES: usize = 16 << 10;
/// The start of the padding at a ROM's end is left alone: it may be the end of real data.
const PADDING_MARGIN_BYTES: usize = 1024;
/// The Sonic games allow their stack 256 bytes, and hooks add to what it holds.
const STACK_BYTES: u32 = 512;

/// Free ranges, in the order in which they are used.
#[derive(Clone, Debug, Default)]
pub struct Space(Vec<Range<u32>>);

impl Space {
    /// Joins the ranges that touch.
    pub fn new(ranges: impl IntoIterator<Item = Range<u32>>) -> Self {
        let mut space = Self::default();
        ranges.into_iter().for_each(|range| space.add(range));
        space
    }

    /// Those of `candidates` that hold nothing but padding, and the padding at the ROM's end,
    /// except where save memory can hide them.
    pub(crate) fn in_rom(rom: &Rom, candidates: Vec<Range<u32>>) -> Self {
        let end = CARTRIDGE_BYTES.min(rom.bytes().len() as u32);
        let candidates = candidates.into_iter().chain([padding_at_end(rom)]);
        let clipped = candidates.map(|range| range.start..range.end.min(end));
        let mut space = Self::new(
            clipped.filter(|range| !range.is_empty() && is_padding(&rom.bytes()[indices(range)])),
        );
        space.remove(&save_window(rom).unwrap_or_default());
        space
    }

    /// What is free.
    pub fn ranges(&self) -> &[Range<u32>] {
        &self.0
    }

    /// Makes a range free.
    pub fn add(&mut self, range: Range<u32>) {
        if range.is_empty() {
            return;
        }
        let touches = |free: &Range<u32>| free.start <= range.end && range.start <= free.end;
        let position = self.0.iter().position(touches).unwrap_or(self.0.len());
        let neighbours = self.0.extract_if(.., |free| touches(free));
        let joined = neighbours.fold(range.clone(), |a, b| a.start.min(b.start)..a.end.max(b.end));
        self.0.insert(position, joined);
    }

    /// Marks a range as taken.
    pub fn remove(&mut self, taken: &Range<u32>) {
        if taken.is_empty() {
            return;
        }
        let parts = self.0.iter().flat_map(|free| {
            [free.start..free.end.min(taken.start), free.start.max(taken.end)..free.end]
        });
        self.0 = parts.filter(|part| !part.is_empty()).collect();
    }

    /// Takes the first place that is large enough. Anything but a single byte starts at an even
    /// address, as the 68000 needs.
    pub fn take(&mut self, length: u32) -> Option<Range<u32>> {
        let alignment = if length == 1 { 1 } else { 2 };
        let taken = self.0.iter().find_map(|free| {
            let start = free.start.next_multiple_of(alignment);
            Some(start..start.checked_add(length)?).filter(|wanted| wanted.end <= free.end)
        })?;
        self.remove(&taken);
        Some(taken)
    }

    /// The length of the largest free range.
    pub fn largest(&self) -> usize {
        self.0.iter().map(Range::len).max().unwrap_or(0)
    }
}

/// The size up to which a ROM can grow: it must stay visible, and clear of its save memory.
pub fn growth_limit(rom: &Rom) -> u32 {
    let length = rom.bytes().len() as u32;
    let in_the_way = save_window(rom).filter(|window| window.end > length);
    in_the_way.map_or(CARTRIDGE_BYTES, |window| window.start.max(length)).min(CARTRIDGE_BYTES)
}

/// The RAM that the stack may grow into, below where the ROM's first vector starts it.
pub fn stack(rom: &Rom) -> Range<u32> {
    let end = (WORK_RAM.start | on_bus(rom.long(0).unwrap_or(0).wrapping_sub(1))) + 1;
    end - STACK_BYTES..end
}

/// Whether the bytes are all $FF or all 0.
pub fn is_padding(bytes: &[u8]) -> bool {
    [BLANK, 0].iter().any(|fill| bytes.iter().all(|byte| byte == fill))
}

/// Zeros may be blank graphics, so they count as padding only in a ROM that cannot grow.
fn padding_at_end(rom: &Rom) -> Range<u32> {
    let bytes = rom.bytes();
    let can_grow = bytes.len() < growth_limit(rom) as usize;
    let fill = if bytes.ends_with(&[0]) && !can_grow { 0 } else { BLANK };
    let length = bytes.iter().rev().take_while(|byte| **byte == fill).count();
    (bytes.len() - length.saturating_sub(PADDING_MARGIN_BYTES)) as u32..bytes.len() as u32
}
