//! The emulators that the PyPI package stable-retro ships.

use std::env::consts::DLL_SUFFIX;
use std::path::{Path, PathBuf};

use crate::{Output, Settings};

/// Another Genesis emulator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Peer {
    /// Genesis Plus GX, the reference for results.
    GenesisPlusGx,
    /// PicoDrive, the reference for speed.
    PicoDrive,
}

impl Peer {
    /// The environment variable that names the installed `stable_retro` folder.
    pub const FOLDER_VARIABLE: &str = "MDSPIRAL_PEERS";

    /// The name that its authors use.
    pub fn name(self) -> &'static str {
        match self {
            Peer::GenesisPlusGx => "Genesis Plus GX",
            Peer::PicoDrive => "PicoDrive",
        }
    }

    /// The settings with which it is fastest at making `output`.
    pub fn fastest_settings(self, output: Output) -> Settings {
        let options: &[_] = match (self, output) {
            // It cannot leave out the sound, and it draws one frame in 60 whatever it is told.
            (Peer::PicoDrive, Output::Headless) => &[
                ("picodrive_frameskip", "auto"),
                ("picodrive_renderer", "fast"),
                ("picodrive_sound_rate", "16000"),
            ],
            // The defaults have every filter off.
            _ => &[],
        };
        let options = options.iter().map(|&(key, value)| (key.into(), value.into())).collect();
        Settings { options, ..Settings::default() }
    }

    /// Its libretro core within the `stable_retro` folder.
    pub fn library(self, folder: &Path) -> PathBuf {
        let stem = match self {
            Peer::GenesisPlusGx => "genesis_plus_gx",
            Peer::PicoDrive => "picodrive",
        };
        folder.join("cores").join(format!("{stem}_libretro{DLL_SUFFIX}"))
    }
}
