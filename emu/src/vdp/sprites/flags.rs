//! The status register's overflow and collision flags, which must be right without a picture.
//!
//! Only lines where bounding boxes meet, or where sprites crowd, are looked at, and only until the
//! flag is set.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::bounds::{Probe, intersection};
use super::row::on_display;
use super::{BAND_ROWS, MOST_ROWS, SpriteList, SpriteRow, bands_of};
use crate::vdp::Vdp;
use crate::vdp::beam::Phase;
use crate::vdp::memory::Memory;
use crate::vdp::pattern::CellHeight;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(in crate::vdp) struct SpriteFlags {
    overflow: bool,
    collision: bool,
    /// The lines of this display that the flags account for.
    lines_checked: u32,
}

impl SpriteFlags {
    pub(in crate::vdp) fn rewind(&mut self) {
        self.lines_checked = 0;
    }
}

/// Where a flag might be set.
#[derive(Clone, Default)]
pub(super) struct Suspects {
    crowded_rows: RowSet,
    overlapping_rows: RowSet,
    /// One bit for each place in the list.
    overlapping_sprites: u128,
}

#[derive(Clone, Default)]
struct RowSet([u64; MOST_ROWS.div_ceil(Self::WORD_ROWS) + 1]);

impl RowSet {
    const WORD_ROWS: usize = u64::BITS as usize;

    /// Adds no more rows than the tallest sprite has.
    fn insert(&mut self, rows: Range<usize>) {
        let bits = ((1_u128 << rows.len()) - 1) << (rows.start % Self::WORD_ROWS);
        self.0[rows.start / Self::WORD_ROWS] |= bits as u64;
        self.0[rows.start / Self::WORD_ROWS + 1] |= (bits >> Self::WORD_ROWS) as u64;
    }

    /// Whether `test` holds for any member within `rows`.
    fn any(&self, rows: Range<usize>, mut test: impl FnMut(usize) -> bool) -> bool {
        let mut y = rows.start;
        while y < rows.end {
            let rest = self.0[y / Self::WORD_ROWS] >> (y % Self::WORD_ROWS);
            if rest == 0 {
                y = (y + 1).next_multiple_of(Self::WORD_ROWS);
                continue;
            }
            y += rest.trailing_zeros() as usize;
            if y < rows.end && test(y) {
                return true;
            }
            y += 1;
        }
        false
    }
}

impl SpriteList {
    #[inline(never)]
    pub(super) fn find_suspects(&self) -> Suspects {
        let mut suspects = Suspects { crowded_rows: self.crowded_rows(), ..Suspects::default() };
        for place in 1..self.count {
            let rows = self.display_rows(place);
            let columns = intersection(self.bounds[place].columns(), 0..self.width.pixels() as i16);
            if rows.is_empty() || columns.is_empty() {
                continue;
            }
            let nearby =
                self.bands[bands_of(rows.clone())].iter().fold(0, |places, band| places | band);
            for other in
                self.touching(Probe::new(rows.clone(), columns), nearby & ((1 << place) - 1))
            {
                let shared = intersection(rows.clone(), self.bounds[other].rows());
                suspects.overlapping_rows.insert(shared.start as usize..shared.end as usize);
                suspects.overlapping_sprites |= 1 << place | 1 << other;
            }
        }
        suspects
    }

    fn crowded_rows(&self) -> RowSet {
        let mut crowded = RowSet::default();
        if self.count > self.sprites_per_line() {
            for (band, places) in self.bands.iter().enumerate() {
                if *places != 0 && places.count_ones() as usize > self.sprites_per_line() {
                    crowded.insert(band * BAND_ROWS..(band + 1) * BAND_ROWS);
                }
            }
        }
        crowded
    }

    fn overflows(&self, y: usize) -> bool {
        self.on_row(y).count() > self.sprites_per_line()
    }

    fn collides(&self, y: usize, memory: &Memory) -> bool {
        let mut row = SpriteRow::new();
        let overlaps = |place| self.suspects.overlapping_sprites >> place & 1 != 0;
        self.any_cell(overlaps, y, memory, |x, pixels| {
            let shared = row.put_behind(x, pixels);
            shared != 0 && shared & on_display(x, self.width) != 0
        })
    }
}

impl Vdp {
    /// Returns overflow and collision, and clears them.
    pub(in crate::vdp) fn take_sprite_flags(&mut self) -> (bool, bool) {
        if self.beam.phase() == Phase::Display {
            self.update_sprite_flags();
        }
        let SpriteFlags { overflow, collision, .. } = &mut self.sprite_flags;
        (std::mem::take(overflow), std::mem::take(collision))
    }

    /// Clears them without working them out first.
    #[inline]
    pub(in crate::vdp) fn drop_sprite_flags(&mut self) {
        if self.beam.phase() == Phase::Display {
            self.sprite_flags.lines_checked = self.lines_to_check();
        }
        (self.sprite_flags.overflow, self.sprite_flags.collision) = (false, false);
    }

    #[inline]
    fn lines_to_check(&self) -> u32 {
        self.beam.lines_begun().min(self.beam.display_lines())
    }

    /// Accounts for the lines of the display that have begun.
    #[inline]
    pub(in crate::vdp) fn update_sprite_flags(&mut self) {
        let end = self.lines_to_check();
        let start = std::mem::replace(&mut self.sprite_flags.lines_checked, end);
        let both_set = self.sprite_flags.overflow && self.sprite_flags.collision;
        if start < end && !both_set && self.registers.shows_layers() {
            self.check_lines(start as usize..end as usize);
        }
    }

    #[inline(never)]
    fn check_lines(&mut self, lines: Range<usize>) {
        let height = CellHeight::of(self.beam.interlace());
        self.sprites.refresh(&mut self.memory, self.registers.width(), height);
        let Self { sprites, sprite_flags: flags, memory, .. } = self;
        let Suspects { crowded_rows, overlapping_rows, .. } = &sprites.suspects;

        let rows = lines.start * height.rows_per_line()..lines.end * height.rows_per_line();
        let odd_field = self.beam.odd_field();
        let in_field = |y: usize| height == CellHeight::NORMAL || (y % 2 == 1) == odd_field;
        flags.overflow = flags.overflow
            || crowded_rows.any(rows.clone(), |y| in_field(y) && sprites.overflows(y));
        flags.collision = flags.collision
            || overlapping_rows.any(rows, |y| in_field(y) && sprites.collides(y, memory));
    }
}
