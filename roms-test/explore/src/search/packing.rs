//! Snapshots as their differences from the level's first one, at about a tenth of their size.
//!
//! General compressors take longer for this than the ticks between two snapshots do.

use foldhash::HashMap;
use mdspiral_emu::Machine;

use crate::player::Player;

const BLOCK_BYTES: usize = 16;
type Block = [u8; BLOCK_BYTES];

/// How far the fields of a snapshot may have moved, since those before them vary in length.
const MAX_SHIFT_BYTES: usize = 4096;

/// Packs and unpacks the players of one search.
pub(super) struct Packer {
    /// Each of the start's consoles, with its snapshot.
    starts: Vec<(Machine, Base)>,
}

/// The snapshot that the others are compared with.
struct Base {
    bytes: Vec<u8>,
    /// The offset of each block that occurs only once, and so shows how far its field has moved.
    landmarks: HashMap<Block, usize>,
}

/// A snapshot in pieces, each of which is some bytes of its own and then some of the base.
pub(super) struct Packed {
    own_bytes: Box<[u8]>,
    pieces: Box<[Piece]>,
}

#[derive(Clone, Copy, Default)]
struct Piece {
    own_length: u32,
    base_offset: u32,
    base_length: u32,
}

impl Packer {
    pub(super) fn new(start: &Player) -> Self {
        let with_base = |console: &Machine| (console.clone(), Base::new(console.save_snapshot()));
        Self { starts: start.consoles().map(with_base).collect() }
    }

    pub(super) fn pack(&self, player: &Player) -> Player<Packed> {
        player.convert(|index, console| self.starts[index].1.pack(&console.save_snapshot()).into())
    }

    pub(super) fn unpack(&self, player: &Player<Packed>) -> Player {
        player.convert(|index, packed| {
            let (start, base) = &self.starts[index];
            let mut console = Box::new(start.clone());
            console.load_snapshot(&base.unpack(packed)).expect("it is this console's own snapshot");
            console
        })
    }
}

impl Base {
    fn new(bytes: Vec<u8>) -> Self {
        let mut offsets = HashMap::<Block, Option<usize>>::default();
        for (offset, &block) in bytes.array_windows().enumerate() {
            offsets.entry(block).and_modify(|only| *only = None).or_insert(Some(offset));
        }
        let landmarks = offsets.into_iter().filter_map(|(block, only)| Some((block, only?)));
        Self { landmarks: landmarks.collect(), bytes }
    }

    fn pack(&self, snapshot: &[u8]) -> Packed {
        let (mut own_bytes, mut pieces, mut piece) = (Vec::new(), Vec::new(), Piece::default());
        let (blocks, tail) = snapshot.as_chunks::<BLOCK_BYTES>();
        let mut expected_offset = 0;
        for block in blocks {
            let found = self.find(block, expected_offset);
            if piece.base_length > 0 && found != Some(expected_offset) {
                pieces.push(std::mem::take(&mut piece));
            }
            if let Some(offset) = found {
                piece.base_offset = offset as u32 - piece.base_length;
                piece.base_length += BLOCK_BYTES as u32;
            } else {
                piece.own_length += BLOCK_BYTES as u32;
                own_bytes.extend_from_slice(block);
            }
            expected_offset = found.unwrap_or(expected_offset) + BLOCK_BYTES;
        }
        pieces.extend([piece, Piece { own_length: tail.len() as u32, ..Piece::default() }]);
        own_bytes.extend_from_slice(tail);
        Packed { own_bytes: own_bytes.into(), pieces: pieces.into() }
    }

    fn unpack(&self, packed: &Packed) -> Vec<u8> {
        let mut snapshot = Vec::with_capacity(self.bytes.len() + MAX_SHIFT_BYTES);
        let mut own_bytes = &packed.own_bytes[..];
        for piece in &packed.pieces {
            let own;
            (own, own_bytes) = own_bytes.split_at(piece.own_length as usize);
            snapshot.extend_from_slice(own);
            let from_base = &self.bytes[piece.base_offset as usize..];
            snapshot.extend_from_slice(&from_base[..piece.base_length as usize]);
        }
        snapshot
    }

    fn find(&self, block: &Block, expected_offset: usize) -> Option<usize> {
        if self.bytes.get(expected_offset..).and_then(<[u8]>::first_chunk) == Some(block) {
            return Some(expected_offset);
        }
        let offset = *self.landmarks.get(block)?;
        (offset.abs_diff(expected_offset) <= MAX_SHIFT_BYTES).then_some(offset)
    }
}

impl Packed {
    pub(super) fn heap_bytes(&self) -> usize {
        self.own_bytes.len() + size_of_val(&self.pieces[..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_snapshot_comes_back_whole_and_is_small_although_its_fields_have_moved() {
        let mut random = fastrand::Rng::with_seed(1);
        let first: Vec<u8> = (0..100_000).map(|_| random.u8(..)).collect();
        let base = Base::new(first.clone());
        for _ in 0..20 {
            let mut later = first.clone();
            for _ in 0..30 {
                let at = random.usize(..later.len() - 8);
                let inserted = vec![random.u8(..); random.usize(..8)];
                later.splice(at..at + random.usize(..8), inserted);
            }
            let packed = base.pack(&later);
            assert_eq!(base.unpack(&packed), later);
            assert!(packed.heap_bytes() < 2000, "{} bytes", packed.heap_bytes());
        }
        assert_eq!(base.unpack(&base.pack(&[1, 2, 3])), [1, 2, 3]);
    }
}
