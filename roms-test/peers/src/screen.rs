//! A picture from any emulator.

use std::io::Write;

use mdspiral_emu::Picture;

/// The pixels of one frame.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Screen {
    /// Pixels in a row.
    pub width: usize,
    /// Red, green and blue of each pixel, row by row.
    pub pixels: Vec<[u8; 3]>,
}

impl Screen {
    /// The number of rows.
    pub fn height(&self) -> usize {
        self.pixels.len().checked_div(self.width).unwrap_or(0)
    }

    /// Replaces each component of each pixel.
    pub fn map(mut self, convert: impl Fn(u8) -> u8) -> Screen {
        self.pixels.as_flattened_mut().iter_mut().for_each(|value| *value = convert(*value));
        self
    }

    /// Encodes the picture as PNG.
    pub fn write_png(&self, writer: impl Write) -> Result<(), png::EncodingError> {
        let mut encoder = png::Encoder::new(writer, self.width as u32, self.height() as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header()?.write_image_data(self.pixels.as_flattened())
    }
}

impl From<&Picture> for Screen {
    fn from(picture: &Picture) -> Screen {
        let pixels = picture.pixels().iter().map(|&pixel| rgb(pixel)).collect();
        Screen { width: picture.width(), pixels }
    }
}

/// Takes apart a pixel of the form `0x00RRGGBB`.
pub(crate) fn rgb(pixel: u32) -> [u8; 3] {
    let [_, rgb @ ..] = pixel.to_be_bytes();
    rgb
}
