//! Decoded columns of a plane, kept from one line to the next.
//!
//! Decoding eight rows of a pattern at once costs little more than decoding one, and the next
//! seven lines nearly always show the same cells.

use mdspiral_jit::vectors::unpack_pairs;

use super::Scene;
use crate::vdp::pattern::{BLOCK_ROWS, CELL_PIXELS, Name};

pub(super) const COLUMN_PIXELS: usize = 2 * CELL_PIXELS;
/// The bytes that a column takes up in a row of a name table.
pub(super) const COLUMN_BYTES: usize = 4;

/// More than a line shows, so that its columns do not push each other out.
const SLOTS: usize = 32;
const NOTHING: u64 = u64::MAX;

/// One row of two cells.
pub(super) type Column = [u8; COLUMN_PIXELS];

/// A run of columns in one row of a name table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Run {
    /// Where the table's row begins.
    pub(super) address: usize,
    /// The row's width in columns, less one.
    pub(super) column_mask: usize,
    pub(super) first: usize,
    pub(super) count: usize,
}

/// A ring of decoded columns, in which a column's number picks its slot.
#[derive(Clone)]
pub(super) struct Columns {
    /// The run that was last drawn, and which block of its cells.
    ready: Option<(Run, usize)>,
    /// The names and the block that each slot was decoded from.
    keys: [u64; SLOTS],
    /// The ring twice over, so that any run is in one piece.
    rows: [[Column; 2 * SLOTS]; BLOCK_ROWS],
}

impl Columns {
    pub(super) fn new() -> Self {
        Self { ready: None, keys: [NOTHING; _], rows: [[[0; _]; _]; _] }
    }

    pub(super) fn forget(&mut self) {
        (self.ready, self.keys) = (None, [NOTHING; _]);
    }

    /// The pixels that are `row` rows from the top of the run's cells, and some more that mean nothing.
    #[inline]
    pub(super) fn row(&mut self, run: Run, row: usize, scene: Scene) -> &[Column] {
        let block = row / BLOCK_ROWS;
        if self.ready.replace((run, block)) != Some((run, block)) {
            self.decode(run, block, scene);
        }
        &self.rows[row % BLOCK_ROWS][run.first % SLOTS..]
    }

    #[inline(never)]
    fn decode(&mut self, run: Run, block: usize, Scene { memory, height, .. }: Scene) {
        let Self { keys, rows, .. } = self;
        let cell = move |name| Name(u16::from_be_bytes(name)).block(block, height, memory);
        let changed = (0..run.count).filter_map(move |index| {
            let number = run.first.wrapping_add(index);
            let address = run.address + (number & run.column_mask) * COLUMN_BYTES;
            let (slot, names @ [a, b, c, d]) = (number % SLOTS, memory.vram_long(address));
            let key = u64::from(u32::from_ne_bytes(names)) | (block as u64) << u32::BITS;
            (std::mem::replace(&mut keys[slot], key) != key)
                .then(|| (slot, [cell([a, b]), cell([c, d])]))
        });
        unpack_pairs(changed, move |slot, pixels| {
            for (row, pixels) in rows.iter_mut().zip(&pixels) {
                [row[slot % SLOTS], row[slot % SLOTS + SLOTS]] = [*pixels; 2];
            }
        });
    }
}
