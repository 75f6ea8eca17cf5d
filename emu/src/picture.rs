//! One frame of video.

/// The active display of one frame: 256 or 320 pixels wide and 224 or 240 high, or twice as high
/// in the double-resolution interlace mode. [`Options::border`](crate::Options::border) adds to that.
///
/// A new picture is empty. Pass the same one to every frame, and its memory is reused.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Picture {
    width: usize,
    height: usize,
    pixels: Vec<u32>,
}

impl Picture {
    /// A picture of another size, such as a debugger's view, from its rows of pixels.
    pub fn from_rows(width: usize, pixels: Vec<u32>) -> Self {
        Self { width, height: pixels.len() / width, pixels }
    }

    /// The width in pixels.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The pixels as `0x00RRGGBB`, from the top left, with no gap between rows.
    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    /// Sets the size, and leaves it to the caller to draw every pixel.
    pub(crate) fn resize(&mut self, width: usize, height: usize) {
        (self.width, self.height) = (width, height);
        self.pixels.resize(width * height, 0);
    }

    pub(crate) fn row_mut(&mut self, y: usize) -> &mut [u32] {
        &mut self.pixels[y * self.width..][..self.width]
    }
}

impl std::fmt::Debug for Picture {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Picture({}x{})", self.width, self.height)
    }
}
