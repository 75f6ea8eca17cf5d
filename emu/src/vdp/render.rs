//! Drawing the picture.
//!
//! A line's layers are composed from the state in which it begins. Its colours, its backdrop and
//! whether it is blanked follow the beam pixel by pixel, and its name tables column by column.

mod columns;
mod mix;
mod overscan;
mod palette;
mod planes;

use std::ops::Range;

use super::Vdp;
use super::beam::Phase;
use super::memory::Memory;
use super::pattern::{CELL_PIXELS, CellHeight};
use super::registers::{PLANE_A_TABLE, PLANE_B_TABLE, Registers};
use super::scanline::Width;
use super::sprites::{SpriteList, SpriteRow};
use crate::picture::Picture;
use columns::COLUMN_PIXELS;
pub(crate) use overscan::Extras;
pub(super) use overscan::Overscan;
use palette::{BACKDROP, Palette};
use planes::{LineScroll, Planes};

const WIDEST: usize = Width::H40.pixels();

/// All that drawing looks at.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    registers: &'a Registers,
    memory: &'a Memory,
    sprites: &'a SpriteList,
    height: CellHeight,
    lines: usize,
}

/// A picture in the making.
#[derive(Clone)]
pub(super) struct Canvas {
    picture: Picture,
    /// The picture's cell height and number of lines, fixed when its first line begins.
    shape: Option<(CellHeight, usize)>,
    line: usize,
    /// How much of `line` has its colours.
    x: usize,
    is_composed: bool,
    /// The rows of `line`. With double resolution both are drawn, whichever field this is.
    rows: [[u8; WIDEST]; 2],
    /// What the VDP fetched before `line` began.
    sprite_rows: [SpriteRow; 2],
    scroll: LineScroll,
    planes: Planes,
    palette: Palette,
}

impl Canvas {
    pub(super) fn new(picture: Picture) -> Self {
        Self {
            picture,
            shape: None,
            line: 0,
            x: 0,
            is_composed: false,
            rows: [[BACKDROP; _]; _],
            sprite_rows: [SpriteRow::new(), SpriteRow::new()],
            scroll: LineScroll::default(),
            planes: Planes::new(),
            palette: Palette::default(),
        }
    }

    pub(super) fn forget_patterns(&mut self) {
        self.planes.forget_patterns();
    }

    pub(super) fn finish(mut self, scene: Scene) -> Picture {
        self.draw_until(usize::MAX, 0, scene);
        self.picture
    }

    /// Draws the lines above `line`, and begins that one as far as `x`.
    fn draw_until(&mut self, line: usize, x: usize, scene: Scene) {
        let (height, lines) = *self.shape.get_or_insert_with(|| {
            let rows = scene.lines * scene.height.rows_per_line();
            self.picture.resize(scene.registers.width().pixels(), rows);
            (scene.height, scene.lines)
        });
        if self.line >= lines {
            return;
        }
        self.palette.refresh(scene.memory, scene.registers);
        while self.line < line.min(lines) {
            self.draw_span(self.x..self.picture.width(), height, scene);
            (self.line, self.x, self.is_composed) = (self.line + 1, 0, false);
        }
        if self.line == line && line < lines {
            let x = x.clamp(self.x, self.picture.width());
            self.draw_span(self.x..x, height, scene);
            self.x = x;
        }
    }

    fn draw_span(&mut self, span: Range<usize>, height: CellHeight, scene: Scene) {
        let shows_layers = scene.registers.shows_layers();
        let rows_per_line = height.rows_per_line();
        for (index, row) in self.rows[..rows_per_line].iter_mut().enumerate() {
            let y = self.line * rows_per_line + index;
            let pixels = &mut self.picture.row_mut(y)[span.clone()];
            if !shows_layers {
                pixels.fill(self.palette.rgb.get(BACKDROP));
                continue;
            }
            if !self.is_composed {
                let sprites = &mut self.sprite_rows[index];
                *sprites = SpriteRow::new();
                scene.sprites.draw(y, scene.memory, sprites);
                self.scroll = LineScroll::of(self.line, scene);
                let scene = Scene { height, ..scene };
                compose(row, sprites, self.planes.draw(y, self.scroll, scene), scene);
            }
            self.palette.rgb.paint(&row[span.clone()], pixels);
        }
        self.is_composed |= shows_layers;
    }

    /// Composes again those columns of `line` whose names have yet to be fetched. The Adventures
    /// of Batman & Robin moves a name table in horizontal blanking.
    fn refetch_names(&mut self, scene: Scene) {
        let Some((height, _)) = self.shape.filter(|_| self.is_composed) else { return };
        let (scene, from) = (Scene { height, ..scene }, self.x.next_multiple_of(COLUMN_PIXELS));
        for index in 0..height.rows_per_line() {
            let (y, mut row) = (self.line * height.rows_per_line() + index, [BACKDROP; WIDEST]);
            compose(
                &mut row,
                &self.sprite_rows[index],
                self.planes.draw(y, self.scroll, scene),
                scene,
            );
            self.rows[index][from..].copy_from_slice(&row[from..]);
        }
    }
}

/// Works out which palette entry each pixel of a row shows.
fn compose(row: &mut [u8; WIDEST], sprites: &SpriteRow, [a, b]: [&[u8]; 2], scene: Scene) {
    if scene.registers.shadow_and_highlight() {
        mix::with_shadows(row, sprites.pixels(), a, b);
    } else {
        mix::plain(row, sprites.pixels(), a, b);
    }
    // The picture keeps its width when a game narrows the display in mid-frame.
    row[scene.registers.width().pixels()..].fill(BACKDROP);
    if scene.registers.left_cell_blanked() {
        row[..CELL_PIXELS].fill(BACKDROP);
    }
}

impl Vdp {
    pub(super) fn scene(&mut self) -> Scene<'_> {
        let height = CellHeight::of(self.beam.interlace());
        self.sprites.refresh(&mut self.memory, self.registers.width(), height);
        Scene {
            registers: &self.registers,
            memory: &self.memory,
            sprites: &self.sprites,
            height,
            lines: self.beam.display_lines() as usize,
        }
    }

    /// Follows a change to a register, with the picture drawn up to the beam.
    pub(super) fn show_register_change(&mut self, number: usize) {
        self.note_backdrop();
        if (PLANE_A_TABLE..=PLANE_B_TABLE).contains(&number)
            && self.beam.phase() == Phase::Display
            && let Some(mut canvas) = self.canvas.take()
        {
            canvas.refetch_names(self.scene());
            self.canvas = Some(canvas);
        }
    }

    /// Must come before any change that shows.
    #[inline]
    pub(super) fn draw_up_to_beam(&mut self) {
        if self.canvas.is_some() && self.beam.phase() == Phase::Display {
            self.draw();
        }
    }

    #[inline(never)]
    fn draw(&mut self) {
        let Some(line) = self.beam.lines_begun().checked_sub(1) else { return };
        let x = self.registers.width().pixels_shown(self.beam.line_mclk());
        if let Some(mut canvas) = self.canvas.take() {
            canvas.draw_until(line as usize, x, self.scene());
            self.canvas = Some(canvas);
        }
    }
}
