//! The two planes and the window, whole, with the part that is on the screen marked.

use mdspiral_emu::{Chip, Machine};

use super::canvas::{Canvas, MARK};
use super::tiles::{Cell, TILE_WIDTH, Tiles};

const WINDOW_ROWS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layer {
    A,
    B,
    Window,
}

struct Table {
    address: usize,
    columns: usize,
    rows: usize,
    pitch_bytes: usize,
}

fn word(memory: &[u8], address: usize) -> u16 {
    u16::from_be_bytes([address, address + 1].map(|at| memory[at % memory.len()]))
}

impl Layer {
    fn table(self, machine: &Machine) -> Table {
        let layout = machine.vdp_layout();
        if self == Self::Window {
            let columns = (layout.width_pixels / TILE_WIDTH as usize).next_power_of_two();
            let address = layout.window_table;
            return Table { address, columns, rows: WINDOW_ROWS, pitch_bytes: 2 * columns };
        }
        let ([columns, rows], pitch_bytes) = (layout.plane_cells, layout.plane_pitch_bytes);
        Table { address: layout.plane_tables[self as usize], columns, rows, pitch_bytes }
    }

    /// Each with its column and row, in the order of reading.
    pub(super) fn cells(self, machine: &Machine) -> impl Iterator<Item = ([i32; 2], Cell)> {
        let Table { address, columns, rows, pitch_bytes } = self.table(machine);
        let vram = machine.chip_memory(Chip::Vram);
        (0..rows * columns).map(move |index| {
            let (column, row) = (index % columns, index / columns);
            let cell = Cell(word(vram, address + row * pitch_bytes + 2 * column));
            ([column as i32, row as i32], cell)
        })
    }

    pub(super) fn text(self, machine: &Machine) -> String {
        let Table { address, columns, rows, pitch_bytes } = self.table(machine);
        let words: Vec<_> = self.cells(machine).map(|(_, it)| format!("{:04X}", it.0)).collect();
        let lines = words.chunks(columns).enumerate().map(|(row, words)| {
            format!("  ${:04X}  {}\n", (address + row * pitch_bytes) as u16, words.join(" "))
        });
        format!("{columns} x {rows} cells\n{}", lines.collect::<String>())
    }

    pub(super) fn draw(self, machine: &Machine) -> Canvas {
        let (tiles, table, layout) =
            (Tiles::of(machine), self.table(machine), machine.vdp_layout());
        let size = [table.columns as i32 * TILE_WIDTH, table.rows as i32 * tiles.height];
        let mut canvas = Canvas::new(size, machine.colours()[layout.backdrop]);
        for ([column, row], cell) in self.cells(machine) {
            tiles.draw(&mut canvas, [column * TILE_WIDTH, row * tiles.height], cell);
        }
        if self != Self::Window {
            self.mark_screen(machine, &mut canvas, size);
        }
        canvas
    }

    /// Each line has its own horizontal scroll. The vertical one is that of the first column.
    fn mark_screen(self, machine: &Machine, canvas: &mut Canvas, [width, height]: [i32; 2]) {
        let layout = machine.vdp_layout();
        let rows_per_line = layout.tile_rows as i32 / 8;
        let top = i32::from(word(machine.chip_memory(Chip::Vsram), 2 * self as usize));
        let last_x = layout.width_pixels as i32 - 1;
        for line in 0..layout.lines {
            let entry =
                layout.scroll_table + 4 * (line & layout.scroll_line_mask) + 2 * self as usize;
            let left = -i32::from(word(machine.chip_memory(Chip::Vram), entry));
            let is_edge = line == 0 || line == layout.lines - 1;
            for x in (0..=last_x).filter(|&x| is_edge || x == 0 || x == last_x) {
                let y = top + line as i32 * rows_per_line;
                canvas.dot([(left + x).rem_euclid(width), y.rem_euclid(height)], MARK);
            }
        }
    }
}
