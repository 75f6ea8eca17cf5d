//! What the registers say about the picture and its tables, for those who show them.

use super::Vdp;
use super::registers::{Interlace, Plane};

/// The size of the picture, and where its tables are in VRAM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VdpLayout {
    /// The picture's width: 256 or 320.
    pub width_pixels: usize,
    /// The picture's height: 224 or 240.
    pub lines: usize,
    /// A tile's height: 8, or 16 in the double-resolution interlace mode.
    pub tile_rows: usize,
    /// The tables of planes A and B.
    pub plane_tables: [usize; 2],
    /// The columns and rows of both planes.
    pub plane_cells: [usize; 2],
    /// From one row of a plane's table to the next.
    pub plane_pitch_bytes: usize,
    /// The window's table.
    pub window_table: usize,
    /// The sprite table.
    pub sprite_table: usize,
    /// The table of horizontal scroll.
    pub scroll_table: usize,
    /// The bits of a line's number that choose its entry in that table.
    pub scroll_line_mask: usize,
    /// The number of the colour behind all layers.
    pub backdrop: usize,
}

impl Vdp {
    pub(crate) fn layout(&self) -> VdpLayout {
        let registers = &self.registers;
        let (columns, plane_pitch_bytes) = registers.plane_columns_and_pitch();
        VdpLayout {
            width_pixels: registers.width().pixels(),
            lines: registers.display_lines() as usize,
            tile_rows: if registers.interlace() == Interlace::Double { 16 } else { 8 },
            plane_tables: [Plane::A, Plane::B].map(|plane| registers.plane_table(plane)),
            plane_cells: [columns, registers.plane_row_mask() + 1],
            plane_pitch_bytes,
            window_table: registers.window_table(),
            sprite_table: registers.sprite_table(),
            scroll_table: registers.horizontal_scroll_address(Plane::A, 0),
            scroll_line_mask: registers.scroll_line_mask(),
            backdrop: registers.backdrop().into(),
        }
    }
}
