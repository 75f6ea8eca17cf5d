//! What a television shows besides the layers: the border, and the dots that colour writes leave.
//!
//! Both are noted as they happen, and put into the picture when it is finished.

use super::palette::rgb_of;
use crate::picture::Picture;
use crate::vdp::Vdp;
use crate::vdp::beam::line_start_mclk;
use crate::vdp::ports::Target;
use crate::vdp::registers::SHORT_DISPLAY_LINES;
use crate::vdp::scanline::{FIRST_PIXEL_MCLK, LINE_MCLK, Width};

const LEFT_PIXELS: usize = 13;
const RIGHT_PIXELS: usize = 14;

/// What a picture is to show besides the layers.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Extras {
    pub(crate) border: bool,
    pub(crate) cram_dots: bool,
}

/// Colours with their times, oldest first.
#[derive(Clone)]
pub(in crate::vdp) struct Overscan {
    /// It begins with the one in force when the picture was begun.
    backdrops: Vec<(u64, u32)>,
    dots: Vec<(u64, u32)>,
}

/// Where the beam's time falls in a picture.
struct Layout {
    /// The time of the display's first pixel.
    origin_mclk: i64,
    pixel_mclk: i64,
    frame_lines: i64,
    rows_per_line: usize,
    left: usize,
    top: usize,
}

impl Layout {
    /// A frame ends as the bottom border begins, so that border is the one of the frame before.
    fn mclk_at(&self, x: usize, line: usize, display_lines: usize) -> i64 {
        let below = if line >= self.top + display_lines { self.frame_lines } else { 0 };
        self.origin_mclk
            + (line as i64 - self.top as i64 - below) * i64::from(LINE_MCLK)
            + (x as i64 - self.left as i64) * self.pixel_mclk
    }

    fn place_of(&self, mclk: u64) -> (usize, usize) {
        let elapsed_mclk = mclk as i64 - self.mclk_at(0, 0, usize::MAX / 2);
        let in_frame_mclk = elapsed_mclk.rem_euclid(self.frame_lines * i64::from(LINE_MCLK));
        let (line, line_mclk) =
            (in_frame_mclk / i64::from(LINE_MCLK), in_frame_mclk % i64::from(LINE_MCLK));
        ((line_mclk / self.pixel_mclk) as usize, line as usize)
    }
}

impl Vdp {
    pub(in crate::vdp) fn begin_overscan(&self) -> Option<Overscan> {
        (self.extras != Extras::default())
            .then(|| Overscan { backdrops: vec![(0, self.backdrop_rgb())], dots: Vec::new() })
    }

    fn backdrop_rgb(&self) -> u32 {
        rgb_of(self.memory.colour(self.registers.backdrop().into()), &self.registers)
    }

    /// Whether each word must be stored alone, and passed to [`Vdp::note_stored_word`].
    #[inline]
    pub(in crate::vdp) fn notes_colours(&self) -> bool {
        self.overscan.is_some() && self.command.write_target() == Some(Target::Colours)
    }

    /// Colour RAM has one port, so the pixel that is shown as a word leaves the FIFO gets that word.
    #[cold]
    pub(in crate::vdp) fn note_stored_word(&mut self, exit_mclk: u64) {
        let dot = (exit_mclk, rgb_of(self.fifo.newest_word(), &self.registers));
        if let Some(overscan) = self.overscan.as_mut().filter(|_| self.extras.cram_dots) {
            overscan.dots.push(dot);
        }
        self.note_backdrop();
    }

    /// Follows anything that may have changed the backdrop's colour.
    pub(in crate::vdp) fn note_backdrop(&mut self) {
        let change = (self.beam.now_mclk(), self.backdrop_rgb());
        if let Some(overscan) = &mut self.overscan {
            overscan.backdrops.push(change);
        }
    }

    pub(in crate::vdp) fn add_overscan(&self, display: Picture, overscan: &Overscan) -> Picture {
        let lines = self.beam.display_lines() as usize;
        let width = if display.width() == Width::H40.pixels() { Width::H40 } else { Width::H32 };
        let (top, bottom) = match (self.beam.is_pal(), self.beam.display_lines()) {
            _ if !self.extras.border => (0, 0),
            (false, SHORT_DISPLAY_LINES) => (11, 8),
            (false, _) => (3, 0),
            (true, SHORT_DISPLAY_LINES) => (38, 32),
            (true, _) => (30, 24),
        };
        let origin_mclk =
            self.beam.frame_start_mclk() + line_start_mclk(0) + u64::from(FIRST_PIXEL_MCLK);
        let layout = Layout {
            origin_mclk: origin_mclk as i64,
            pixel_mclk: width.pixel_mclk().into(),
            frame_lines: self.beam.frame_lines().into(),
            rows_per_line: (display.height() / lines).max(1),
            left: if self.extras.border { LEFT_PIXELS } else { 0 },
            top,
        };
        let mut picture = match self.extras.border {
            true => framed(&display, &layout, bottom, &overscan.backdrops),
            false => display,
        };
        for &(mclk, rgb) in &overscan.dots {
            let (x, line) = layout.place_of(mclk);
            let y = line * layout.rows_per_line;
            if x < picture.width() && y < picture.height() {
                picture.row_mut(y)[x] = rgb;
            }
        }
        picture
    }
}

fn framed(display: &Picture, layout: &Layout, bottom: usize, backdrops: &[(u64, u32)]) -> Picture {
    let &Layout { rows_per_line, top, .. } = layout;
    let mut picture = Picture::default();
    let height = display.height() + (top + bottom) * rows_per_line;
    picture.resize(LEFT_PIXELS + display.width() + RIGHT_PIXELS, height);
    let mut display_rows = display.pixels().chunks(display.width());
    for y in 0..height {
        let inner = if y >= top * rows_per_line { display_rows.next() } else { None };
        for (x, pixel) in picture.row_mut(y).iter_mut().enumerate() {
            let shown = inner.and_then(|row| row.get(x.checked_sub(LEFT_PIXELS)?));
            *pixel = shown.copied().unwrap_or_else(|| {
                let mclk = layout.mclk_at(x, y / rows_per_line, display.height() / rows_per_line);
                let changes = backdrops.partition_point(|&(since, _)| since as i64 <= mclk);
                backdrops[changes.saturating_sub(1)].1
            });
        }
    }
    picture
}
