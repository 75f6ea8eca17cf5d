//! A picture of the screen that can be kept, compared and stored as PNG.

use std::io::Cursor;

use mdspiral_debug::table::counted;
use mdspiral_emu::Picture;
use png::{BitDepth, ColorType, Transformations};

/// Far more than any screen, and little enough to decode without a thought.
const MAX_SIDE_PX: u32 = 4096;
const BLACK: u32 = 0x00_0000;
const WHITE: u32 = 0xFF_FFFF;

/// Why bytes are no screenshot.
#[derive(Debug, thiserror::Error)]
#[error("not a usable PNG image: {0}")]
pub struct ScreenshotError(String);

/// Pixels with their size. Two are equal if they look the same, however their files were packed.
#[derive(Clone, PartialEq, Eq)]
pub struct Screenshot {
    width: u32,
    height: u32,
    /// Red, green and blue, row after row.
    pixels: Vec<[u8; 3]>,
}

impl Screenshot {
    /// Makes a picture of at least one pixel from a function of x and y that gives `0xRRGGBB`.
    pub fn from_fn(width: u32, height: u32, colour: impl Fn(u32, u32) -> u32) -> Self {
        let (width, height) = (width.max(1), height.max(1));
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let pixels = places.map(|(x, y)| {
            let [_, channels @ ..] = colour(x, y).to_be_bytes();
            channels
        });
        Self { width, height, pixels: pixels.collect() }
    }

    /// Reads a PNG file of any colour type. Transparency is ignored.
    pub fn from_png(bytes: &[u8]) -> Result<Self, ScreenshotError> {
        let unusable = |error: png::DecodingError| ScreenshotError(error.to_string());
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(unusable)?;
        let (width, height) = reader.info().size();
        if width.max(height) > MAX_SIDE_PX {
            return Err(ScreenshotError(format!(
                "{width} x {height} is past the limit of {MAX_SIDE_PX} pixels a side"
            )));
        }
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut samples).map_err(unusable)?;
        let pixels = samples.chunks_exact(frame.color_type.samples()).map(|pixel| match *pixel {
            [red, green, blue, ..] => [red, green, blue],
            _ => [pixel[0]; 3],
        });
        let pixels = pixels.take(frame.width as usize * frame.height as usize).collect();
        Ok(Self { width: frame.width, height: frame.height, pixels })
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Red, green and blue of each pixel, row after row.
    pub fn pixels(&self) -> &[[u8; 3]] {
        &self.pixels
    }

    /// How `new` differs from this picture, if it does.
    pub(crate) fn change_to(&self, new: &Self) -> Option<String> {
        let [old_size, new_size] = [self, new].map(|it| format!("{}x{}", it.width, it.height));
        if old_size != new_size {
            return Some(format!("the picture is {new_size}, not {old_size}"));
        }
        let pairs = (0..).zip(self.pixels.iter().zip(&new.pixels));
        let mut changed = pairs.filter(|(_, (old, new))| old != new).map(|(index, _)| index);
        let first: u32 = changed.next()?;
        let (x, y) = (first % self.width, first / self.width);
        let pixels = counted(1 + changed.count() as u64, "pixel");
        Some(format!("{pixels} changed, the first at ({x}, {y})"))
    }

    /// This picture, `other` and their [differences](Self::differences), from left to right.
    pub fn beside(&self, other: &Self) -> Self {
        let differences = self.differences(other);
        let (panels, width) = ([self, other, &differences], differences.width);
        Self::from_fn(3 * width, differences.height, |x, y| {
            let pixel = panels[(x / width) as usize].pixel(x % width, y);
            pixel.map_or(BLACK, |&[red, green, blue]| u32::from_be_bytes([0, red, green, blue]))
        })
    }

    /// A picture that is white where the two differ, and black where they agree.
    pub fn differences(&self, other: &Self) -> Self {
        let colour = |x, y| if self.pixel(x, y) == other.pixel(x, y) { BLACK } else { WHITE };
        Self::from_fn(self.width.max(other.width), self.height.max(other.height), colour)
    }

    fn pixel(&self, x: u32, y: u32) -> Option<&[u8; 3]> {
        self.pixels.get((y * self.width + x) as usize).filter(|_| x < self.width)
    }

    /// The contents of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width, self.height);
        encoder.set_color(ColorType::Rgb);
        encoder.set_depth(BitDepth::Eight);
        // Tile art repeats exactly, which filters would hide from the compressor.
        encoder.set_filter(png::Filter::NoFilter);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(self.pixels.as_flattened())?;
            writer.finish()
        });
        written.expect("the size fits the pixels, and memory takes every write");
        bytes
    }
}

impl From<&Picture> for Screenshot {
    fn from(picture: &Picture) -> Self {
        let (width, height) = (picture.width() as u32, picture.height() as u32);
        let colour = |x, y| picture.pixels().get((y * width + x) as usize).copied().unwrap_or(0);
        Self::from_fn(width, height, colour)
    }
}

impl From<&Screenshot> for Picture {
    fn from(screenshot: &Screenshot) -> Self {
        let colour = |&[red, green, blue]: &[u8; 3]| u32::from_be_bytes([0, red, green, blue]);
        Self::from_rows(screenshot.width as usize, screenshot.pixels.iter().map(colour).collect())
    }
}

impl std::fmt::Debug for Screenshot {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Screenshot({} x {})", self.width, self.height)
    }
}
