//! The sprite list, and which parts of it a line has time to show.

mod bounds;
mod flags;
mod row;

use std::ops::Range;

use super::memory::{MOST_SPRITES, Memory};
use super::pattern::{CELL_PIXELS, CellHeight, Name};
use super::registers::TALL_DISPLAY_LINES;
use super::scanline::Width;
use bounds::{Bounds, Probe};
pub(super) use flags::SpriteFlags;
pub(super) use row::SpriteRow;

/// Sprite coordinates start this far above and to the left of the display.
const ORIGIN: i16 = 128;
const COORDINATE_RANGE: i16 = 512;
const MOST_ROWS: usize = 2 * TALL_DISPLAY_LINES as usize;
/// Sprites are sorted into bands of this many rows, so that a row need not look at them all.
const BAND_ROWS: usize = 8;

#[derive(Clone, Copy)]
struct Sprite {
    bounds: Bounds,
    name: Name,
}

impl Sprite {
    fn columns(&self) -> usize {
        self.bounds.columns().len() / CELL_PIXELS
    }

    /// A sprite at X = 0 can hide the ones after it.
    fn is_mask(&self) -> bool {
        self.bounds.columns().start == -ORIGIN
    }

    /// The pixels that it has on row `y` of the display, cell by cell from the left, without end.
    #[inline(always)]
    fn cells(self, y: usize, height: CellHeight, memory: &Memory) -> impl Iterator<Item = u64> {
        let Self { bounds, name } = self;
        let (cells_high, _) = height.split(bounds.rows().len());
        let (cell, row) = height.split((y as i16 - bounds.rows().start) as usize);
        let cell = if name.is_upside_down() { cells_high - 1 - cell } else { cell };
        // The patterns run down each column in turn.
        let (first, step) = match name.is_mirrored() {
            true => ((self.columns() - 1) * cells_high + cell, cells_high.wrapping_neg()),
            false => (cell, cells_high),
        };
        name.rows_from(first, step, row, height, memory)
    }
}

/// The sprite table in link order. It is worked out from memory, so snapshots leave it out.
#[derive(Clone)]
pub(super) struct SpriteList {
    count: usize,
    bounds: [Bounds; MOST_SPRITES],
    names: [Name; MOST_SPRITES],
    /// A bit for each place in the list whose sprite reaches into the band.
    bands: [u128; MOST_ROWS / BAND_ROWS],
    width: Width,
    height: CellHeight,
    suspects: flags::Suspects,
}

impl Default for SpriteList {
    fn default() -> Self {
        Self {
            count: 0,
            bounds: [Bounds::default(); _],
            names: [Name::default(); _],
            bands: [0; _],
            width: Width::H32,
            height: CellHeight::NORMAL,
            suspects: flags::Suspects::default(),
        }
    }
}

impl SpriteList {
    /// Follows the links again if the table has changed.
    pub(super) fn refresh(&mut self, memory: &mut Memory, width: Width, height: CellHeight) {
        if !memory.sprites_parsed || self.height != height {
            memory.sprites_parsed = true;
            (self.width, self.height) = (width, height);
            self.parse(memory);
            self.suspects = self.find_suspects();
        }
    }

    /// The list ends at a link to 0 or out of the table, or when it is as long as the table.
    #[inline(never)]
    fn parse(&mut self, memory: &Memory) {
        let mut index = 0;
        self.bands.fill(0);
        for place in 0..memory.sprite_count() {
            let (sprite, link) = read_entry(memory.sprite_entry(index), self.height);
            (self.bounds[place], self.names[place]) = (sprite.bounds, sprite.name);
            self.count = place + 1;
            let bands = bands_of(self.display_rows(place));
            self.bands[bands].iter_mut().for_each(|band| *band |= 1 << place);
            if link == 0 || link >= memory.sprite_count() {
                break;
            }
            index = link;
        }
    }

    fn get(&self, place: usize) -> Sprite {
        Sprite { bounds: self.bounds[place], name: self.names[place] }
    }

    fn sprites_per_line(&self) -> usize {
        self.width.choose(16, 20)
    }

    fn cells_per_line(&self) -> usize {
        self.width.pixels() / CELL_PIXELS
    }

    fn display_rows(&self, place: usize) -> Range<i16> {
        let (rows, clamp) = (self.bounds[place].rows(), |y: i16| y.clamp(0, MOST_ROWS as i16));
        clamp(rows.start)..clamp(rows.end)
    }

    /// Those of `places` whose sprites touch `probe`.
    #[inline(always)]
    fn touching(&self, probe: Probe, mut places: u128) -> impl Iterator<Item = usize> {
        let places = std::iter::from_fn(move || {
            let place = (places != 0).then(|| places.trailing_zeros() as usize)?;
            places &= places - 1;
            Some(place)
        });
        places.filter(move |&place| probe.touches(self.bounds[place]))
    }

    /// The places of the sprites on row `y`, before any limit.
    #[inline(always)]
    fn on_row(&self, y: usize) -> impl Iterator<Item = usize> {
        self.touching(Probe::row(y as i16), self.bands[y / BAND_ROWS])
    }

    /// Whether the line above row `y` used up its cells, and on a sprite that is no mask.
    #[cold]
    fn ran_out_above(&self, y: usize) -> bool {
        let Some(above) = y.checked_sub(self.height.rows_per_line()) else { return false };
        let mut cells = 0;
        let places = self.on_row(above).take(self.sprites_per_line());
        let last = places.map(|place| self.get(place)).find(|sprite| {
            cells += sprite.columns();
            cells >= self.cells_per_line()
        });
        last.is_some_and(|sprite| !sprite.is_mask())
    }

    #[inline(never)]
    pub(super) fn draw(&self, y: usize, memory: &Memory, row: &mut SpriteRow) {
        let put = |x, pixels| {
            row.put_behind(x, pixels);
            false
        };
        self.any_cell(|_| true, y, memory, put);
    }

    /// Tests the X and the pixels of the wanted sprites' cells that row `y` shows, front first.
    #[inline(always)]
    fn any_cell(
        &self,
        is_wanted: impl Fn(usize) -> bool,
        y: usize,
        memory: &Memory,
        mut test: impl FnMut(isize, u64) -> bool,
    ) -> bool {
        let mut cells_left = self.cells_per_line();
        let mut follows_sprite = false;
        let shown_x = 1 - CELL_PIXELS as isize..self.width.pixels() as isize;
        for (count, place) in self.on_row(y).take(self.sprites_per_line()).enumerate() {
            let sprite = self.get(place);
            // A mask works only after a sprite that is not one, even if that was a line ago.
            if sprite.is_mask() && (follows_sprite || count == 0 && self.ran_out_above(y)) {
                break;
            }
            follows_sprite = !sprite.is_mask();
            if is_wanted(place) {
                let mut x = isize::from(sprite.bounds.columns().start);
                for pixels in
                    sprite.cells(y, self.height, memory).take(sprite.columns().min(cells_left))
                {
                    if shown_x.contains(&x) && test(x, pixels) {
                        return true;
                    }
                    x += CELL_PIXELS as isize;
                }
            }
            cells_left = cells_left.saturating_sub(sprite.columns());
        }
        false
    }
}

fn bands_of(rows: Range<i16>) -> Range<usize> {
    rows.start as usize / BAND_ROWS..(rows.end as usize).div_ceil(BAND_ROWS)
}

/// A sprite, and the index of the next one.
fn read_entry(entry: ([u8; 4], [u8; 4]), height: CellHeight) -> (Sprite, usize) {
    let ([y_high, y_low, size, link], [name_high, name_low, x_high, x_low]) = entry;
    let scale = height.rows_per_line() as i16;
    let top =
        (i16::from_be_bytes([y_high, y_low]) & (COORDINATE_RANGE * scale - 1)) - ORIGIN * scale;
    let left = (i16::from_be_bytes([x_high, x_low]) & (COORDINATE_RANGE - 1)) - ORIGIN;
    let [columns, cells_high] = [size >> 2, size].map(|cells| i16::from(cells & 3) + 1);
    let bottom = top + cells_high * height.rows() as i16;
    let bounds = Bounds::new(top..bottom, left..left + columns * CELL_PIXELS as i16);
    let name = Name(u16::from_be_bytes([name_high, name_low]));
    (Sprite { bounds, name }, usize::from(link & 0x7F))
}
