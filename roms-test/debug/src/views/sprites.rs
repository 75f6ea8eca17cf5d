//! The sprite list, and the lines on which it asks for more than the VDP can draw.

use mdspiral_emu::Machine;

use super::canvas::{ALARM, BACKGROUND, Canvas, FAINT, INK, LETTER_HEIGHT, MARK};
use super::tiles::{Cell, TILE_WIDTH, Tiles};
use crate::table::{aligned, counted};

/// The position of a sprite in the screen's top left corner.
const ORIGIN: i32 = 128;
/// A line takes as many pixels of sprites as it has, and one sprite for every this many.
const PIXELS_PER_SPRITE: usize = 16;
const MARGIN: i32 = 32;
const BAR_WIDTH: i32 = 64;

#[derive(Clone, Copy)]
pub(super) struct Sprite {
    number: usize,
    /// In pixels from the screen's corner.
    position: [i32; 2],
    /// In tiles.
    size: [i32; 2],
    cell: Cell,
    link: usize,
}

/// What a line of the screen is asked to draw.
#[derive(Clone, Copy, Default, PartialEq)]
struct Load {
    sprites: usize,
    pixels: usize,
    /// The first sprite that is cut short or left out.
    first_lost: Option<usize>,
}

impl Sprite {
    pub(super) fn position(self) -> [i32; 2] {
        self.position
    }

    /// `origin` is where the canvas has the screen's top left corner.
    pub(super) fn draw(self, canvas: &mut Canvas, tiles: &Tiles, origin: [i32; 2]) {
        let [left, top] = [0, 1].map(|axis| origin[axis] + self.position[axis]);
        for ([column, row], cell) in self.cells() {
            tiles.draw(canvas, [left + column * TILE_WIDTH, top + row * tiles.height], cell);
        }
    }

    /// Each with its column and row. Tiles run down first, and a flip mirrors the whole sprite.
    pub(super) fn cells(self) -> impl Iterator<Item = ([i32; 2], Cell)> {
        let ([columns, rows], [flip_x, flip_y]) = (self.size, self.cell.flips());
        (0..columns * rows).map(move |index| {
            let (column, row) = (index / rows, index % rows);
            let column = if flip_x { columns - 1 - column } else { column };
            ([column, if flip_y { rows - 1 - row } else { row }], self.cell.plus(index as u16))
        })
    }
}

/// In the order of their links, up to a link that ends, loops or leaves the table.
pub(super) fn list(machine: &Machine) -> Vec<Sprite> {
    let (table, rows_per_line) = (machine.sprite_table(), Tiles::of(machine).height / 8);
    let (mut sprites, mut number) = (Vec::<Sprite>::new(), 0);
    while let Some(entry) = table.get(number)
        && sprites.iter().all(|sprite| sprite.number != number)
    {
        let [y, shape, cell, x] =
            [0, 2, 4, 6].map(|at| u16::from_be_bytes([entry[at], entry[at + 1]]));
        let y = i32::from(y) % (0x200 * rows_per_line) - ORIGIN * rows_per_line;
        let (position, link) = ([i32::from(x & 0x1FF) - ORIGIN, y], usize::from(shape & 0x7F));
        let size = [10, 8].map(|shift| i32::from(shape >> shift & 3) + 1);
        sprites.push(Sprite { number, position, size, cell: Cell(cell), link });
        number = link;
    }
    sprites
}

fn loads(machine: &Machine, sprites: &[Sprite]) -> Vec<Load> {
    let layout = machine.vdp_layout();
    let tile_height = layout.tile_rows as i32;
    let load = |line: usize| {
        let (y, mut load) = (line as i32 * tile_height / 8, Load::default());
        for Sprite { number, position: [_, top], size: [columns, rows], .. } in sprites {
            if (*top..top + rows * tile_height).contains(&y) {
                load.sprites += 1;
                load.pixels += (columns * TILE_WIDTH) as usize;
                if load.demand_pixels() > layout.width_pixels {
                    load.first_lost.get_or_insert(*number);
                }
            }
        }
        load
    };
    (0..layout.lines).map(load).collect()
}

impl Load {
    /// The nearer of the two limits, as pixels.
    fn demand_pixels(&self) -> usize {
        self.pixels.max(self.sprites * PIXELS_PER_SPRITE)
    }
}

pub(super) fn text(machine: &Machine) -> String {
    let sprites = list(machine);
    let header = ["sprite", "x", "y", "tiles", "first", "palette", "link", ""].map(String::from);
    let row = |&Sprite { number, position: [x, y], size: [columns, rows], cell, link }: &Sprite| {
        let [flip_x, flip_y] = cell.flips();
        let flags = [(cell.has_priority(), "priority"), (flip_x, "x-flip"), (flip_y, "y-flip")];
        let flags: Vec<_> = flags.into_iter().filter_map(|(is, name)| is.then_some(name)).collect();
        let (size, tile) = (format!("{columns}x{rows}"), format!("${:03X}", cell.tile()));
        let [number, palette, link] = [number, cell.palette(), link].map(|it| it.to_string());
        vec![number, x.to_string(), y.to_string(), size, tile, palette, link, flags.join(" ")]
    };
    let rows: Vec<_> = [header.to_vec()].into_iter().chain(sprites.iter().map(row)).collect();
    let mut text = aligned(&rows, &[header.len() - 1]);
    if let Some(Sprite { number, link: link @ 1.., .. }) = sprites.last() {
        text += &format!("the link of sprite {number}, {link}, loops or leaves the table\n");
    }
    text + &overflows(machine, &loads(machine, &sprites))
}

fn overflows(machine: &Machine, loads: &[Load]) -> String {
    let width = machine.vdp_layout().width_pixels;
    let mut text = String::new();
    let mut first = 0;
    for run in loads.chunk_by(PartialEq::eq) {
        if let Load { sprites, pixels, first_lost: Some(lost) } = run[0] {
            let (last, sprites) = (first + run.len() - 1, counted(sprites as u64, "sprite"));
            text += &format!(
                "lines {first}-{last} overflow at sprite {lost}: {sprites}, {pixels} pixels\n"
            );
        }
        first += run.len();
    }
    let opening = if text.is_empty() { "no line overflows; " } else { "" };
    format!(
        "{text}{opening}a line takes {} sprites and {width} pixels\n",
        width / PIXELS_PER_SPRITE
    )
}

/// The sprites alone, numbered, and on the right how full each line is.
pub(super) fn draw(machine: &Machine) -> Canvas {
    let (layout, tiles, sprites) = (machine.vdp_layout(), Tiles::of(machine), list(machine));
    let rows_per_line = tiles.height / 8;
    let screen = [layout.width_pixels as i32, layout.lines as i32 * rows_per_line];
    let bars = screen[0] + 2 * MARGIN;
    let size = [bars + BAR_WIDTH * 3 / 2, screen[1] + 2 * MARGIN];
    let mut canvas = Canvas::new(size, BACKGROUND);
    canvas.fill([MARGIN; 2], screen, FAINT);
    for sprite in sprites.iter().rev() {
        let [left, top] = sprite.position.map(|pixels| pixels + MARGIN);
        sprite.draw(&mut canvas, &tiles, [MARGIN; 2]);
        let size = [sprite.size[0] * TILE_WIDTH, sprite.size[1] * tiles.height];
        canvas.outline([left, top], size, MARK);
    }
    for sprite in &sprites {
        let [left, top] = sprite.position.map(|pixels| pixels + MARGIN);
        canvas.text([left, top - LETTER_HEIGHT], &sprite.number.to_string(), INK);
    }
    canvas.fill([bars, 0], size, BACKGROUND);
    canvas.text([bars, MARGIN - LETTER_HEIGHT - 2], "line's load", INK);
    canvas.fill([bars, MARGIN], [BAR_WIDTH, screen[1]], FAINT);
    for (line, load) in (0..).zip(loads(machine, &sprites)) {
        let width = load.demand_pixels() as i32 * BAR_WIDTH / screen[0];
        let colour = if load.first_lost.is_some() { ALARM } else { INK };
        canvas.fill([bars, MARGIN + line * rows_per_line], [width, rows_per_line], colour);
    }
    canvas
}
