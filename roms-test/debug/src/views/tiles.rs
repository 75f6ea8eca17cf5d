//! Tiles, and VRAM as a sheet of them.

use mdspiral_emu::{Chip, Machine};

use super::canvas::{BACKGROUND, Canvas, INK, LETTER_WIDTH};
use super::planes::Layer;
use super::sprites;

pub(super) const TILE_WIDTH: i32 = 8;
const ROW_BYTES: usize = 4;
const SHEET_COLUMNS: usize = 64;
const SHEET_ZOOM: i32 = 2;
const LABEL_WIDTH: i32 = 6 * LETTER_WIDTH;

/// A word of a plane's table, or of a sprite: a tile, and how to show it.
#[derive(Clone, Copy)]
pub(super) struct Cell(pub(super) u16);

impl Cell {
    pub(super) fn tile(self) -> usize {
        usize::from(self.0 & 0x7FF)
    }

    /// From left to right, and from top to bottom.
    pub(super) fn flips(self) -> [bool; 2] {
        [self.0 & 0x800 != 0, self.0 & 0x1000 != 0]
    }

    pub(super) fn palette(self) -> usize {
        usize::from(self.0 >> 13 & 3)
    }

    pub(super) fn has_priority(self) -> bool {
        self.0 & 0x8000 != 0
    }

    /// The same, with the tile that comes `count` later.
    pub(super) fn plus(self, count: u16) -> Self {
        Self(self.0 & !0x7FF | self.0.wrapping_add(count) & 0x7FF)
    }
}

/// The tiles in VRAM, and the colours to draw them in.
pub(super) struct Tiles<'a> {
    vram: &'a [u8],
    colours: [u32; 64],
    pub(super) height: i32,
}

impl<'a> Tiles<'a> {
    pub(super) fn of(machine: &'a Machine) -> Self {
        let height = machine.vdp_layout().tile_rows as i32;
        Self { vram: machine.chip_memory(Chip::Vram), colours: machine.colours(), height }
    }

    /// Draws all but its transparent pixels.
    pub(super) fn draw(&self, canvas: &mut Canvas, [left, top]: [i32; 2], cell: Cell) {
        let [flip_x, flip_y] = cell.flips();
        for ([x, y], colour) in self.pixels(cell.tile()) {
            let x = if flip_x { TILE_WIDTH - 1 - x } else { x };
            let y = if flip_y { self.height - 1 - y } else { y };
            canvas.dot([left + x, top + y], self.colours[cell.palette() * 16 + colour]);
        }
    }

    fn bytes_each(&self) -> usize {
        self.height as usize * ROW_BYTES
    }

    fn count(&self) -> usize {
        self.vram.len() / self.bytes_each()
    }

    /// Each pixel that is not transparent, with its colour within a palette.
    fn pixels(&self, tile: usize) -> impl Iterator<Item = ([i32; 2], usize)> {
        let bytes = &self.vram[tile % self.count() * self.bytes_each()..][..self.bytes_each()];
        let colours = (0..).zip(bytes.iter().flat_map(|byte| [byte >> 4, byte & 0xF]));
        let opaque = colours.filter(|(_, colour)| *colour != 0);
        opaque.map(|(index, colour)| ([index % TILE_WIDTH, index / TILE_WIDTH], colour.into()))
    }
}

/// A tile that no plane or sprite uses is grey.
pub(super) fn draw(machine: &Machine) -> Canvas {
    let tiles = Tiles::of(machine);
    let mut palettes = vec![None; tiles.count()];
    let of_layers = [Layer::B, Layer::A].into_iter().flat_map(|it| it.cells(machine));
    let of_sprites = sprites::list(machine).into_iter().flat_map(|sprite| sprite.cells());
    for (_, cell) in of_layers.chain(of_sprites) {
        palettes[cell.tile() % tiles.count()] = Some(cell.palette());
    }
    let [width, height] = [TILE_WIDTH, tiles.height].map(|pixels| pixels * SHEET_ZOOM);
    let rows = (tiles.count() / SHEET_COLUMNS) as i32;
    let size = [LABEL_WIDTH + SHEET_COLUMNS as i32 * width, rows * height];
    let mut canvas = Canvas::new(size, BACKGROUND);
    for (tile, palette) in palettes.into_iter().enumerate() {
        let [column, row] = [tile % SHEET_COLUMNS, tile / SHEET_COLUMNS].map(|it| it as i32);
        let [left, top] = [LABEL_WIDTH + column * width, row * height];
        if column == 0 {
            canvas.text([2, top + 3], &format!("${:04X}", tile * tiles.bytes_each()), INK);
        }
        for ([x, y], colour) in tiles.pixels(tile) {
            let grey = 0x11_1111 * colour as u32;
            let rgb = palette.map_or(grey, |palette| tiles.colours[palette * 16 + colour]);
            canvas.fill([left + x * SHEET_ZOOM, top + y * SHEET_ZOOM], [SHEET_ZOOM; 2], rgb);
        }
    }
    canvas
}
