//! Which instructions have run.

use crate::memory::ADDRESS_MASK;

/// Each bit stands for a word.
const BYTES_PER_CHUNK: u32 = 2 * u64::BITS;

/// The addresses in the cartridge at which the 68000 has begun an instruction.
///
/// It depends only on what was played, not on how the code was run. See
/// [`Machine::set_coverage`](crate::Machine::set_coverage).
#[derive(Clone, Default)]
pub struct Coverage {
    pub(crate) chunks: Vec<u64>,
    count: usize,
}

impl Coverage {
    /// Whether an instruction at `address` has run.
    pub fn contains(&self, address: u32) -> bool {
        let (chunk, bit) = place(address);
        address & 1 == 0 && self.chunks.get(chunk).is_some_and(|chunk| chunk & bit != 0)
    }

    /// The number of addresses. It costs nothing to ask, so this is the way to notice new code.
    pub fn len(&self) -> usize {
        self.count
    }

    /// Whether nothing has run.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The addresses, from the lowest up.
    pub fn addresses(&self) -> impl Iterator<Item = u32> {
        addresses_in(self.chunks.iter().copied())
    }

    /// The addresses that `known` does not have, from the lowest up.
    pub fn difference(&self, known: &Self) -> impl Iterator<Item = u32> {
        let known = known.chunks.iter().chain(std::iter::repeat(&0));
        addresses_in(self.chunks.iter().zip(known).map(|(chunk, known)| chunk & !known))
    }

    /// Adds the addresses of `other`, and returns how many of them were new.
    pub fn merge(&mut self, other: &Self) -> usize {
        self.chunks.resize(self.chunks.len().max(other.chunks.len()), 0);
        let before = self.count;
        for (own, other) in self.chunks.iter_mut().zip(&other.chunks) {
            if other & !*own != 0 {
                self.count += (other & !*own).count_ones() as usize;
                *own |= other;
            }
        }
        self.count - before
    }

    /// Forgets all addresses.
    pub fn clear(&mut self) {
        self.chunks.fill(0);
        self.count = 0;
    }

    pub(crate) fn make_room(&mut self, rom_bytes: u32) {
        let chunks = rom_bytes.div_ceil(BYTES_PER_CHUNK) as usize;
        self.chunks.resize(self.chunks.len().max(chunks), 0);
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, address: u32) {
        let (chunk, bit) = place(address);
        if let Some(chunk) = self.chunks.get_mut(chunk) {
            self.count += usize::from(*chunk & bit == 0);
            *chunk |= bit;
        }
    }
}

impl std::fmt::Debug for Coverage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Coverage({} addresses)", self.len())
    }
}

#[inline(always)]
fn place(address: u32) -> (usize, u64) {
    (((address & ADDRESS_MASK) / BYTES_PER_CHUNK) as usize, 1 << (address % BYTES_PER_CHUNK / 2))
}

fn addresses_in(chunks: impl Iterator<Item = u64>) -> impl Iterator<Item = u32> {
    (0..).zip(chunks).filter(|&(_, chunk)| chunk != 0).flat_map(|(index, chunk): (u32, u64)| {
        (0..u64::BITS)
            .filter(move |bit| chunk >> bit & 1 != 0)
            .map(move |bit| index * BYTES_PER_CHUNK + 2 * bit)
    })
}
