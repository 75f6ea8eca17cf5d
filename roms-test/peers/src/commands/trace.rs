//! `mdspiral-peers trace`

use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::Context;
use mdspiral_formats::{FileError, WholeFile};
use mdspiral_peers::{Core, Emulator, Output, Peer, Settings, TracedEmulator};

use super::{Peers, Play};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    play: Play,
    #[command(flatten)]
    peers: Peers,
    /// gx, picodrive, mdspiral, or the path of a libretro core.
    #[arg(long, default_value = "gx", value_name = "EMULATOR")]
    on: String,
    /// A core option.
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    option: Vec<(String, String)>,
    /// Save the trace.
    #[arg(short, value_name = "F.csv")]
    output: Option<PathBuf>,
    /// Save the last frame.
    #[arg(long, value_name = "F.png")]
    screenshot: Option<PathBuf>,
    /// Save the sound of the whole run.
    #[arg(long, value_name = "F.wav")]
    wav: Option<PathBuf>,
    /// Save work RAM after the last frame, in the console's byte order.
    #[arg(long, value_name = "FILE")]
    ram: Option<PathBuf>,
}

impl Arguments {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        let (setup, controls) = (self.play.setup()?, self.play.controls());
        let mut run =
            TracedEmulator::new(self.emulator(setup.game.rom().bytes())?, &setup, &controls)?;
        run.emulator().set_output(if self.wav.is_some() {
            Output::Kept
        } else {
            Output::Discarded
        });
        run.until(self.play.rows().saturating_sub(1))?;
        run.emulator().set_output(Output::Kept);
        run.until(self.play.rows())?;

        save(self.output.as_deref(), |bytes| Ok(run.trace.write_csv(bytes)?))?;
        save(self.screenshot.as_deref(), |bytes| Ok(run.emulator().screen().write_png(bytes)?))?;
        save(self.wav.as_deref(), |bytes| Ok(write_wav(run.emulator(), bytes)?))?;
        save(self.ram.as_deref(), |bytes| {
            *bytes = run.emulator().work_ram();
            Ok(())
        })
    }

    fn emulator(&self, rom: &[u8]) -> anyhow::Result<Emulator> {
        let six_buttons = self.play.six_buttons();
        let library = match self.on.as_str() {
            "mdspiral" => return Ok(Emulator::ours(rom, six_buttons)?),
            "gx" => Peer::GenesisPlusGx.library(&self.peers.folder),
            "picodrive" => Peer::PicoDrive.library(&self.peers.folder),
            path => path.into(),
        };
        Ok(Core::start(&library, rom, &Settings { options: self.option.clone(), six_buttons })?
            .into())
    }
}

fn key_and_value(text: &str) -> anyhow::Result<(String, String)> {
    let (key, value) = text.split_once('=').context("expected KEY=VALUE")?;
    Ok((key.into(), value.into()))
}

/// Writes what `encode` makes, if a path was given.
fn save(
    path: Option<&Path>,
    encode: impl FnOnce(&mut Vec<u8>) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let Some(path) = path else { return Ok(()) };
    let mut bytes = Vec::new();
    encode(&mut bytes)?;
    Ok(WholeFile::write(path, &bytes).map_err(|cause| FileError::new(path, cause))?)
}

fn write_wav(emulator: &mut Emulator, bytes: &mut Vec<u8>) -> hound::Result<()> {
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: emulator.sample_rate_hz(),
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::new(Cursor::new(bytes), spec)?;
    emulator
        .take_sound()
        .into_iter()
        .flatten()
        .try_for_each(|sample| writer.write_sample(sample))?;
    writer.finalize()
}
