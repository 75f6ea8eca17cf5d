//! A run as an animated GIF, which every forum shows.

use std::io::{self, Write};

use gif::{Encoder, Frame, Repeat};
use mdspiral_emu::Region;

use mdspiral_roms_test::Screenshot;

const WIDTH: usize = 320;
const NTSC_HEIGHT: usize = 224;
const PAL_HEIGHT: usize = 240;
/// Browsers slow down a GIF whose pictures are shorter than two hundredths of a second.
const STEP_CENTISECONDS: u16 = 2;
const STEPS_PER_SECOND: f64 = 100.0 / STEP_CENTISECONDS as f64;
/// For the rare frame with more than 256 colours; all others keep theirs exactly.
const QUANTISER_SPEED: i32 = 10;
const BLACK: [u8; 3] = [0; 3];

/// Writes frames as they come, at the console's own speed. At 60 Hz one in six is left out.
pub struct Animation<W: Write> {
    encoder: Encoder<W>,
    height: usize,
    steps_per_frame: f64,
    frames: u64,
    /// The whole picture, once the pending part is written.
    canvas: Vec<[u8; 3]>,
    /// The last change, which is held back until it is known how long it shows.
    pending: Option<Frame<'static>>,
}

impl<W: Write> Animation<W> {
    /// Starts a GIF that loops for ever.
    pub fn new(destination: W, region: Region) -> io::Result<Self> {
        let steps_per_frame = STEPS_PER_SECOND / region.frames_per_second();
        let height = if region.is_pal() { PAL_HEIGHT } else { NTSC_HEIGHT };
        let mut encoder = Encoder::new(destination, WIDTH as u16, height as u16, &[])
            .map_err(io::Error::other)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { encoder, height, steps_per_frame, frames: 0, canvas: Vec::new(), pending: None })
    }

    /// Adds the console's next frame.
    pub fn push(&mut self, picture: impl Into<Screenshot>) -> io::Result<()> {
        self.hold(picture, 1)
    }

    /// Adds a picture that stays for so many of the console's frames.
    pub fn hold(&mut self, picture: impl Into<Screenshot>, frames: u8) -> io::Result<()> {
        let steps_by = |frames: u64| (frames as f64 * self.steps_per_frame).round();
        let frames = u64::from(frames);
        let steps = (steps_by(self.frames + frames) - steps_by(self.frames)) as u16;
        self.frames += frames;
        if steps == 0 {
            return Ok(());
        }
        let delay = steps * STEP_CENTISECONDS;
        let canvas = self.fit(&picture.into());
        if canvas == self.canvas
            && let Some(pending) = &mut self.pending
            && let Some(longer) = pending.delay.checked_add(delay)
        {
            pending.delay = longer;
            return Ok(());
        }
        self.write_pending()?;
        self.pending = Some(Frame { delay, ..changed_rows(&self.canvas, &canvas) });
        self.canvas = canvas;
        Ok(())
    }

    /// Ends the file, and gives back its destination.
    pub fn finish(mut self) -> io::Result<W> {
        if self.pending.is_none() {
            // A GIF without a picture is no image to most viewers.
            self.push(Screenshot::from_fn(1, 1, |_, _| 0))?;
        }
        self.write_pending()?;
        self.encoder.into_inner().map_err(io::Error::other)
    }

    fn write_pending(&mut self) -> io::Result<()> {
        let written = self.pending.take().map(|frame| self.encoder.write_frame(&frame));
        written.unwrap_or(Ok(())).map_err(io::Error::other)
    }

    /// As a television shows every video mode: at full width, centred, with one field of two.
    fn fit(&self, picture: &Screenshot) -> Vec<[u8; 3]> {
        let (width, height) = (picture.width() as usize, picture.height() as usize);
        let fields = height.div_ceil(PAL_HEIGHT);
        let shift = ((height / fields) as isize - self.height as isize) / 2;
        let pixel = |x: usize, y: usize| {
            let row = y.checked_add_signed(shift)? * fields;
            picture.pixels().get(row * width + x * width / WIDTH).copied()
        };
        (0..WIDTH * self.height)
            .map(|index| pixel(index % WIDTH, index / WIDTH).unwrap_or(BLACK))
            .collect()
    }
}

/// The band of rows from the first that changed to the last.
fn changed_rows(before: &[[u8; 3]], after: &[[u8; 3]]) -> Frame<'static> {
    let row = |y: usize| y * WIDTH..(y + 1) * WIDTH;
    let mut changed = (0..after.len() / WIDTH).filter(|&y| before.get(row(y)) != after.get(row(y)));
    let top = changed.next().unwrap_or(0);
    let bottom = changed.next_back().unwrap_or(top);
    let pixels = after[row(top).start..row(bottom).end].as_flattened();
    let frame =
        Frame::from_rgb_speed(WIDTH as u16, (bottom - top + 1) as u16, pixels, QUANTISER_SPEED);
    Frame { top: top as u16, ..frame }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays a GIF: the whole screen after each of its pictures, with that picture's delay.
    fn play(gif: &[u8]) -> Vec<(Screenshot, u16)> {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let mut decoder = options.read_info(gif).unwrap();
        let height = u32::from(decoder.height());
        let mut screen = vec![0; WIDTH * height as usize];
        let mut shown = Vec::new();
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            let colours =
                frame.buffer.as_chunks().0.iter().map(|&rgba| u32::from_be_bytes(rgba) >> 8);
            screen[usize::from(frame.top) * WIDTH..]
                .iter_mut()
                .zip(colours)
                .for_each(|(old, new)| *old = new);
            let colour = |x, y| screen[y as usize * WIDTH + x as usize];
            shown.push((Screenshot::from_fn(WIDTH as u32, height, colour), frame.delay));
        }
        shown
    }

    fn record(
        region: Region,
        frames: impl IntoIterator<Item = Screenshot>,
    ) -> Vec<(Screenshot, u16)> {
        let mut animation = Animation::new(Vec::new(), region).unwrap();
        frames.into_iter().for_each(|frame| animation.push(frame).unwrap());
        play(&animation.finish().unwrap())
    }

    fn stripe(row: u32) -> Screenshot {
        Screenshot::from_fn(320, 224, |x, y| if y == row { x % 200 * 0x01_0101 } else { 0x24_49B6 })
    }

    #[test]
    fn five_of_six_frames_are_kept_exactly_and_take_a_tenth_of_a_second() {
        let shown = record(Region::Americas, (0..6).map(|frame| stripe(frame * 10)));
        let kept = [0, 10, 20, 40, 50].map(|row| (stripe(row), 2));
        assert_eq!(shown, kept);
    }

    #[test]
    fn a_still_screen_is_one_picture_of_the_right_length() {
        let shown = record(Region::Americas, std::iter::repeat_n(stripe(3), 30));
        assert_eq!(shown, [(stripe(3), 50)]);
    }

    #[test]
    fn other_video_modes_are_fitted_to_the_screen() {
        let narrow =
            Screenshot::from_fn(256, 448, |x, y| if x >= 128 && y % 2 == 0 { 0xFF } else { 0 });
        let fitted =
            Screenshot::from_fn(
                320,
                240,
                |x, y| if x >= 160 && (8..232).contains(&y) { 0xFF } else { 0 },
            );
        assert_eq!(record(Region::Europe, [narrow])[0].0, fitted);
    }
}
