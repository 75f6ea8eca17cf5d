//! A ROM and what is pressed while it runs.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use mdspiral_cartridges::Cartridge;
use mdspiral_formats::Rom;
use mdspiral_run::{Console, PadScript};
use tempfile::TempDir;

const AIRSTRIKER: &str = "data/stable/Airstriker-Genesis-v0/rom.md";
const AIRSTRIKER_CRC32: u32 = 0xB3C1_5380;
/// These instructions write to an odd address. A console then stops the game before its title,
/// while PicoDrive plays on, so they are taken out to give every emulator the same work.
const AIRSTRIKER_BAD_WRITES: [u32; 4] = [0xF990, 0xF9A2, 0xF9B4, 0xF9C6];
const NOP: [u8; 2] = [0x4E, 0x71];

/// Runs to and fro, jumping.
const ARENA_INPUT: (&str, u64) = ("1-240:Right 63-72:A 150-170:A 241-400:Left 300-320:A", 400);
/// Weaves and fires. Start gets past the menus and restarts a lost game, and pauses half the time.
const AIRSTRIKER_INPUT: (&str, u64) =
    ("1-4:Start 21-24:B 41-44:B 61-64:B 81-84:B 101-104:B 11-60:Left 71-120:Right", 120);

pub(super) struct Workload {
    pub(super) name: String,
    pub(super) rom: Rom,
    pub(super) frames: u64,
    pub(super) script: PadScript,
    /// Holds the ROM and the script for the `mdspiral` program, and takes its output.
    folder: TempDir,
}

impl Workload {
    pub(super) const ROM_FILE: &str = "rom.bin";
    const SCRIPT_FILE: &str = "input.txt";

    pub(super) fn read(path: &Path, script: PadScript, frames: u64) -> anyhow::Result<Workload> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Workload::new(&name, Rom::read(path)?, script, frames)
    }

    /// The games that anyone has.
    pub(super) fn defaults(peers: &Path, frames: u64) -> anyhow::Result<Vec<Workload>> {
        let mut airstriker = Rom::read(&peers.join(AIRSTRIKER))?;
        anyhow::ensure!(
            airstriker.crc32() == AIRSTRIKER_CRC32,
            "this is not stable-retro 1.0.1's Airstriker"
        );
        for address in AIRSTRIKER_BAD_WRITES {
            airstriker.write(address, &NOP)?;
        }
        Ok(vec![
            Workload::new("arena", Cartridge::ARENA.rom(), repeated(ARENA_INPUT, frames)?, frames)?,
            Workload::new("Airstriker", airstriker, repeated(AIRSTRIKER_INPUT, frames)?, frames)?,
        ])
    }

    fn new(name: &str, rom: Rom, script: PadScript, frames: u64) -> anyhow::Result<Workload> {
        let workload = Workload { name: name.into(), rom, frames, script, folder: TempDir::new()? };
        fs::write(workload.file(Self::ROM_FILE), workload.rom.bytes())?;
        fs::write(workload.file(Self::SCRIPT_FILE), workload.script.to_string())?;
        Ok(workload)
    }

    pub(super) fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Plays on until the console has run `frames` frames in all.
    pub(super) fn play(&self, console: &mut impl Console, frames: u64) {
        for frame in console.frame() + 1..=frames {
            console.set_buttons(self.script.buttons_at(frame));
            console.run_frame();
        }
    }

    /// The arguments with which `mdspiral` plays the same.
    pub(super) fn trace_arguments(&self, frames: u64) -> Vec<OsString> {
        vec![
            "trace".into(),
            self.file(Self::ROM_FILE).into(),
            format!("--frames={frames}").into(),
            "--input-file".into(),
            self.file(Self::SCRIPT_FILE).into(),
            "-o".into(),
            self.file("trace.csv").into(),
        ]
    }
}

fn repeated((script, period): (&str, u64), frames: u64) -> anyhow::Result<PadScript> {
    let script: PadScript = script.parse()?;
    Ok(PadScript::from_buttons((0..frames).map(|frame| script.buttons_at(frame % period + 1))))
}
