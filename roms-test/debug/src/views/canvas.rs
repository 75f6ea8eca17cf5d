//! Something to draw a view on. What falls outside it is left out.

use std::convert::Infallible;

use embedded_graphics::mono_font::{MonoTextStyle, ascii::FONT_6X10};
use embedded_graphics::pixelcolor::{Rgb888, raw::RawU24};
use embedded_graphics::prelude::*;
use embedded_graphics::text::{Baseline, Text};
use mdspiral_emu::Picture;

pub(super) const BACKGROUND: u32 = 0x1C_1E24;
pub(super) const FAINT: u32 = 0x3A_3E48;
pub(super) const INK: u32 = 0xE0_E2E8;
pub(super) const ALARM: u32 = 0xFF_4A4A;
pub(super) const MARK: u32 = 0xFF_30FF;
pub(super) const LETTER_WIDTH: i32 = 6;
pub(super) const LETTER_HEIGHT: i32 = 10;

pub(super) struct Canvas {
    size: [i32; 2],
    pixels: Vec<u32>,
}

impl Canvas {
    pub(super) fn new([width, height]: [i32; 2], colour: u32) -> Self {
        Self { size: [width, height], pixels: vec![colour; (width * height) as usize] }
    }

    pub(super) fn dot(&mut self, [x, y]: [i32; 2], colour: u32) {
        let [width, height] = self.size;
        if (0..width).contains(&x) && (0..height).contains(&y) {
            self.pixels[(y * width + x) as usize] = colour;
        }
    }

    pub(super) fn fill(&mut self, [left, top]: [i32; 2], [width, height]: [i32; 2], colour: u32) {
        for y in top..top + height {
            (left..left + width).for_each(|x| self.dot([x, y], colour));
        }
    }

    pub(super) fn outline(
        &mut self,
        [left, top]: [i32; 2],
        [width, height]: [i32; 2],
        colour: u32,
    ) {
        [top, top + height - 1].into_iter().for_each(|y| self.fill([left, y], [width, 1], colour));
        [left, left + width - 1].into_iter().for_each(|x| self.fill([x, top], [1, height], colour));
    }

    pub(super) fn text(&mut self, [left, top]: [i32; 2], text: &str, colour: u32) {
        let style = MonoTextStyle::new(&FONT_6X10, Rgb888::from(RawU24::new(colour)));
        let Ok(_) =
            Text::with_baseline(text, Point::new(left, top), style, Baseline::Top).draw(self);
    }

    /// Leaves the dots that pass a test a quarter of their brightness.
    pub(super) fn dim(&mut self, is_dimmed: impl Fn([i32; 2]) -> bool) {
        let width = self.size[0];
        for (index, pixel) in (0..).zip(&mut self.pixels) {
            if is_dimmed([index % width, index / width]) {
                *pixel = *pixel >> 2 & 0x3F_3F3F;
            }
        }
    }

    pub(super) fn dimensions(&self) -> [i32; 2] {
        self.size
    }

    /// The mean colour of a square, which must lie inside.
    pub(super) fn mean(&self, [left, top]: [i32; 2], side: i32) -> u32 {
        let row = |y| &self.pixels[(y * self.size[0] + left) as usize..][..side as usize];
        if side == 1 {
            return row(top)[0];
        }
        let mut sums = [0; 4];
        for pixel in (top..top + side).flat_map(row) {
            sums.iter_mut()
                .zip(pixel.to_be_bytes())
                .for_each(|(sum, part)| *sum += i32::from(part));
        }
        u32::from_be_bytes(sums.map(|sum| (sum / (side * side)) as u8))
    }

    /// Cuts off the columns at the right and the rows at the bottom that have only this colour.
    pub(super) fn trim(&mut self, blank: u32) {
        let old_width = self.size[0] as usize;
        let ends = self.pixels.chunks(old_width).map(|row| row.iter().rposition(|&it| it != blank));
        let ends: Vec<_> = ends.collect();
        let width = ends.iter().flatten().max().map_or(1, |last| last + 1);
        let height = ends.iter().rposition(Option::is_some).map_or(1, |last| last + 1);
        for y in 0..height {
            self.pixels.copy_within(y * old_width..y * old_width + width, y * width);
        }
        self.pixels.truncate(width * height);
        self.size = [width as i32, height as i32];
    }

    pub(super) fn finish(self) -> Picture {
        Picture::from_rows(self.size[0] as usize, self.pixels)
    }
}

impl From<&Picture> for Canvas {
    fn from(picture: &Picture) -> Self {
        let size = [picture.width() as i32, picture.height() as i32];
        Self { size, pixels: picture.pixels().to_vec() }
    }
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        Size::from(self.size.map(i32::cast_unsigned))
    }
}

impl DrawTarget for Canvas {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(
        &mut self,
        dots: I,
    ) -> Result<(), Infallible> {
        dots.into_iter().for_each(|Pixel(at, colour)| self.dot(at.into(), colour.into_storage()));
        Ok(())
    }
}
