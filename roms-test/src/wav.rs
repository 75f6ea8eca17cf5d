//! Keeping a run's sound.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use hound::{SampleFormat, WavSpec, WavWriter};
use mdspiral_emu::SAMPLE_RATE_HZ;

/// A WAV file counts its bytes in 32 bits.
const MAX_SAMPLES: u32 = u32::MAX / 2 - (1 << 20);

/// Collects sound on disk, because a WAV file must begin with its length.
pub struct WavRecorder {
    wav: WavWriter<BufWriter<File>>,
    file: File,
}

impl WavRecorder {
    /// Starts with silence of no length.
    pub fn new() -> io::Result<Self> {
        let spec = WavSpec {
            channels: 2,
            sample_rate: SAMPLE_RATE_HZ,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let file = tempfile::tempfile()?;
        let wav = WavWriter::new(BufWriter::new(file.try_clone()?), spec);
        Ok(Self { wav: wav.map_err(io::Error::other)?, file })
    }

    /// Appends a frame's stereo samples.
    pub fn push(&mut self, samples: &[[i16; 2]]) -> io::Result<()> {
        if self.wav.len() > MAX_SAMPLES {
            return Err(io::Error::other("the sound is longer than the 4 GiB of a WAV file"));
        }
        let mut values = samples.as_flattened().iter();
        values.try_for_each(|&value| self.wav.write_sample(value)).map_err(io::Error::other)
    }

    /// Writes the WAV file.
    pub fn finish(mut self, mut destination: impl Write) -> io::Result<()> {
        self.wav.finalize().map_err(io::Error::other)?;
        self.file.rewind()?;
        io::copy(&mut self.file, &mut destination).map(drop)
    }
}
