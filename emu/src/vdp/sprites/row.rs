//! The line buffer that sprites are drawn into.

use crate::vdp::pattern::{CELL_PIXELS, opaque};
use crate::vdp::scanline::Width;

/// One row of sprite pixels, 0 where there is none, with room for a cell to hang over either edge.
#[derive(Clone)]
pub(in crate::vdp) struct SpriteRow([u8; Width::H40.pixels() + 2 * CELL_PIXELS]);

impl SpriteRow {
    pub(in crate::vdp) fn new() -> Self {
        Self([0; _])
    }

    pub(in crate::vdp) fn pixels(&self) -> &[u8] {
        &self.0[CELL_PIXELS..]
    }

    /// Puts a cell behind what is there, and returns the pixels where both are opaque.
    #[inline(always)]
    pub(super) fn put_behind(&mut self, x: isize, pixels: u64) -> u64 {
        let place = &mut self.0[CELL_PIXELS.wrapping_add_signed(x)..][..CELL_PIXELS];
        let front = u64::from_le_bytes(place.try_into().expect("a cell has eight pixels"));
        let (taken, wanted) = (opaque(front), opaque(pixels));
        place.copy_from_slice(&(front | pixels & wanted & !taken).to_le_bytes());
        taken & wanted
    }
}

/// All bits of each pixel of a cell at `x` that is on the display.
pub(super) fn on_display(x: isize, width: Width) -> u64 {
    let hidden_left = (-x).max(0);
    let hidden_right = (x + CELL_PIXELS as isize - width.pixels() as isize).max(0);
    u64::MAX << (8 * hidden_left) & u64::MAX >> (8 * hidden_right)
}
