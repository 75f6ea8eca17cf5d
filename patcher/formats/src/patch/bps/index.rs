//! Finding an earlier place of a few bytes in constant time.

use std::ops::Range;

/// Only every fourth place is kept. A match is still found a few bytes in, and grown backwards.
const STRIDE: usize = 4;
const LEAST_SLOTS: usize = 256;
/// 2^64 divided by the golden ratio, which spreads keys evenly.
const HASH_FACTOR: u64 = 0x9E37_79B9_7F4A_7C15;

/// A hash table from eight bytes to one place that had them. Different bytes can share a hash.
pub(super) struct Index<'file> {
    file: &'file [u8],
    places: Vec<u32>,
}

impl<'file> Index<'file> {
    pub(super) fn new(file: &'file [u8]) -> Self {
        Self { file, places: vec![0; (file.len() / STRIDE).next_power_of_two().max(LEAST_SLOTS)] }
    }

    pub(super) fn add(&mut self, range: Range<usize>) {
        for place in (range.start.next_multiple_of(STRIDE)..range.end).step_by(STRIDE) {
            if let Some(slot) = self.file.get(place..).and_then(|bytes| self.slot(bytes)) {
                self.places[slot] = place as u32;
            }
        }
    }

    pub(super) fn find(&self, bytes: &[u8]) -> Option<usize> {
        Some(self.places[self.slot(bytes)?] as usize)
    }

    fn slot(&self, bytes: &[u8]) -> Option<usize> {
        let hash = u64::from_le_bytes(*bytes.first_chunk()?).wrapping_mul(HASH_FACTOR);
        Some((hash >> (u64::BITS - self.places.len().ilog2())) as usize)
    }
}
