//! Planes A and B, and the window.
//!
//! The VDP fetches planes in columns two cells wide, and one more on the left, of which horizontal
//! scrolling shows a part.

use std::ops::Range;

use super::columns::{COLUMN_BYTES, COLUMN_PIXELS, Column, Columns, Run};
use super::{Scene, WIDEST};
use crate::vdp::memory::SCROLL_WORDS;
use crate::vdp::registers::Plane;

/// A plane that is too large for its name table wraps within it.
const TABLE_BYTES: usize = 0x2000;

/// One row of a plane's pixels, with room for a column to hang over either edge.
type PlaneRow = [u8; WIDEST + 2 * COLUMN_PIXELS];

/// The scrolling of planes A and B, which the VDP fetches once for a line.
#[derive(Clone, Copy, Default)]
pub(super) struct LineScroll {
    horizontal: [u16; 2],
    /// Unless each column has its own.
    vertical: [u16; 2],
}

impl LineScroll {
    pub(super) fn of(line: usize, Scene { registers, memory, .. }: Scene) -> Self {
        let addresses =
            [Plane::A, Plane::B].map(|it| registers.horizontal_scroll_address(it, line));
        Self {
            horizontal: addresses.map(|address| memory.vram_word(address)),
            vertical: [memory.scroll(0), memory.scroll(1)],
        }
    }
}

/// One row of pixels through a name table.
#[derive(Clone, Copy)]
struct TableRow {
    address: usize,
    column_mask: usize,
    row_in_cell: usize,
}

impl TableRow {
    fn of_plane(plane: Plane, y: usize, scene: Scene) -> Self {
        let (cells, pitch) = scene.registers.plane_columns_and_pitch();
        let (cell, row_in_cell) = scene.height.split(y);
        let offset = (cell & scene.registers.plane_row_mask()) * pitch % TABLE_BYTES;
        let address = scene.registers.plane_table(plane) + offset;
        Self { address, column_mask: cells / 2 - 1, row_in_cell }
    }

    fn of_window(y: usize, scene: Scene) -> Self {
        let columns = scene.registers.width().choose(16, 32);
        let (cell, row_in_cell) = scene.height.split(y);
        let address = scene.registers.window_table() + cell * columns * COLUMN_BYTES;
        Self { address, column_mask: columns - 1, row_in_cell }
    }

    /// Begins with `count` columns, from the table's column `first` on.
    #[inline(always)]
    fn columns<'a>(
        self,
        first: usize,
        count: usize,
        decoded: &'a mut Columns,
        scene: Scene,
    ) -> &'a [Column] {
        let Self { address, column_mask, row_in_cell } = self;
        decoded.row(Run { address, column_mask, first, count }, row_in_cell, scene)
    }

    /// Copies them.
    #[inline(always)]
    fn draw(self, first: usize, columns: &mut [Column], decoded: &mut Columns, scene: Scene) {
        let count = columns.len();
        columns.copy_from_slice(&self.columns(first, count, decoded, scene)[..count]);
    }
}

#[derive(Clone)]
struct ScrollingPlane {
    plane: Plane,
    row: PlaneRow,
    decoded: Columns,
}

impl ScrollingPlane {
    fn new(plane: Plane) -> Self {
        Self { plane, row: [0; _], decoded: Columns::new() }
    }

    /// The whole of row `y`, which needs no copy unless each column scrolls by itself.
    #[inline(always)]
    fn whole_row(&mut self, y: usize, line: LineScroll, scene: Scene) -> &[u8] {
        if scene.registers.scrolls_by_column() {
            self.draw(0..screen_columns(scene), y, line, scene);
            return &self.row[COLUMN_PIXELS..];
        }
        let [left, up] =
            [line.horizontal, line.vertical].map(|it| usize::from(it[self.plane as usize]));
        let (first, count) = (!(left / COLUMN_PIXELS), screen_columns(scene) + 1);
        let table_row = TableRow::of_plane(self.plane, y + up, scene);
        let columns = table_row.columns(first, count, &mut self.decoded, scene);
        &columns.as_flattened()[COLUMN_PIXELS - left % COLUMN_PIXELS..]
    }

    /// Covers the columns of the screen in `span`.
    #[inline(never)]
    fn draw(&mut self, span: Range<usize>, y: usize, line: LineScroll, scene: Scene) {
        let Self { plane, ref mut row, ref mut decoded } = *self;
        let Scene { registers, memory, .. } = scene;
        let scroll = usize::from(line.horizontal[plane as usize]);
        let columns = row[scroll % COLUMN_PIXELS..].as_chunks_mut().0;
        let columns = &mut columns[span.start..=span.end];
        let first = span.start.wrapping_sub(scroll / COLUMN_PIXELS);

        let scrolled_by = |rows: u16| TableRow::of_plane(plane, y + usize::from(rows), scene);
        let row_for = |column: usize| scrolled_by(memory.scroll(2 * column + plane as usize));
        if registers.scrolls_by_column() {
            // The partial column has no entry, and finds what is left on the bus (Gynoug).
            let leftover = memory.scroll(SCROLL_WORDS - 2) & memory.scroll(SCROLL_WORDS - 1);
            let partial_row = scrolled_by(registers.width().choose(0, leftover));
            let table_rows = [partial_row].into_iter().chain(span.clone().map(row_for));
            for (index, (table_row, column)) in table_rows.zip(columns.chunks_mut(1)).enumerate() {
                table_row.draw(first.wrapping_add(index).wrapping_sub(1), column, decoded, scene);
            }
        } else {
            scrolled_by(line.vertical[plane as usize]).draw(
                first.wrapping_sub(1),
                columns,
                decoded,
                scene,
            );
        }
        // To the right of a window, the partial column is never fetched and repeats the next.
        if span.start > 0 {
            columns[0] = columns[1];
        }
    }
}

#[derive(Clone)]
pub(super) struct Planes {
    a: ScrollingPlane,
    b: ScrollingPlane,
    window: Columns,
}

impl Planes {
    pub(super) fn new() -> Self {
        let [a, b] = [Plane::A, Plane::B].map(ScrollingPlane::new);
        Self { a, b, window: Columns::new() }
    }

    pub(super) fn forget_patterns(&mut self) {
        for columns in [&mut self.a.decoded, &mut self.b.decoded, &mut self.window] {
            columns.forget();
        }
    }

    /// Row `y` of plane A, with the window in its place where that is, and of plane B.
    pub(super) fn draw(&mut self, y: usize, scroll: LineScroll, scene: Scene) -> [&[u8]; 2] {
        let (window, plane_a) = divide_row(y, scene);
        let b = self.b.whole_row(y, scroll, scene);
        if window.is_empty() {
            return [self.a.whole_row(y, scroll, scene), b];
        }
        if !plane_a.is_empty() {
            self.a.draw(plane_a, y, scroll, scene);
        }
        let columns = &mut self.a.row[COLUMN_PIXELS..].as_chunks_mut().0[window.clone()];
        TableRow::of_window(y, scene).draw(window.start, columns, &mut self.window, scene);
        [&self.a.row[COLUMN_PIXELS..], b]
    }
}

fn screen_columns(scene: Scene) -> usize {
    scene.registers.width().pixels() / COLUMN_PIXELS
}

/// The columns of row `y` that show the window, and those that show plane A.
fn divide_row(y: usize, scene: Scene) -> (Range<usize>, Range<usize>) {
    let (across, down) = (scene.registers.window_x(), scene.registers.window_y());
    let (cell, _) = scene.height.split(y);
    let end = screen_columns(scene);
    let edge = across.position.min(end);
    if (cell >= down.position) == down.beyond {
        (0..end, 0..0)
    } else if across.beyond {
        (edge..end, 0..edge)
    } else {
        (0..edge, edge..end)
    }
}
