//! What went into a scenario's result, so that results from different inputs are never mixed.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Reader, ScenarioFile};
use crate::files::read_bytes;

/// Checksums that are equal on any machine with the same files, whatever ends their lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Provenance {
    scenario: u32,
    /// Unknown where the ROM is not at hand.
    game: Option<GameChecksums>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct GameChecksums {
    rom: u32,
    /// Of the mods, the profile, the symbols, the input and all else that the run reads.
    files: u32,
}

impl Provenance {
    /// Of the scenario's keys alone. Its comments and layout do not count.
    pub(crate) fn of_keys(file: &ScenarioFile) -> Self {
        let keys = file.text.parse::<toml::Table>().unwrap_or_default();
        Self { scenario: crc32fast::hash(keys.to_string().as_bytes()), game: None }
    }

    /// Of a scenario, or of a sweep with a reader for each set of files that it can name.
    pub(crate) fn of<'a>(file: &ScenarioFile, readers: impl Iterator<Item = Reader<'a>>) -> Self {
        let [mut rom, mut files] = [(); 2].map(|()| crc32fast::Hasher::new());
        for reader in readers {
            let Ok(unpatched) = reader.unpatched() else { return Self::of_keys(file) };
            let game = &unpatched.game;
            rom.update(game.rom().bytes());
            reader.companions().iter().for_each(|path| files.update(&contents(path)));
            for input in reader.mod_inputs() {
                let bundled = || input.fingerprint.crc32.to_be_bytes().into();
                files.update(&input.path.as_deref().map_or_else(bundled, contents));
            }
            // A listing holds the time of its build, so its symbols count and its bytes do not.
            let mut symbols: Vec<_> = game.symbols().iter().collect();
            symbols.sort_unstable();
            for (name, value) in symbols {
                files.update(name.as_bytes());
                files.update(&value.to_be_bytes());
            }
        }
        let game = GameChecksums { rom: rom.finalize(), files: files.finalize() };
        Self { game: Some(game), ..Self::of_keys(file) }
    }

    pub(crate) fn knows_game(self) -> bool {
        self.game.is_some()
    }

    /// What is known to differ, to follow the word "different".
    pub(crate) fn difference(self, other: Self) -> Option<&'static str> {
        match self.game.zip(other.game) {
            _ if self.scenario != other.scenario => Some("versions of the scenario"),
            Some((one, other)) if one.rom != other.rom => Some("ROMs"),
            Some((one, other)) if one != other => Some("mods, profiles, symbols or input files"),
            _ => None,
        }
    }
}

/// Git may check a text file out with either kind of line ending.
fn contents(path: &Path) -> Vec<u8> {
    match String::from_utf8(read_bytes(path).unwrap_or_default()) {
        Ok(text) => text.replace("\r\n", "\n").into(),
        Err(binary) => binary.into_bytes(),
    }
}

/// `scenario:1A2B3C4D rom:5E6F7081 files:92A3B4C5`, which no spreadsheet takes for a number.
impl fmt::Display for Provenance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "scenario:{:08X}", self.scenario)?;
        self.game.map_or(Ok(()), |it| write!(f, " rom:{:08X} files:{:08X}", it.rom, it.files))
    }
}

impl FromStr for Provenance {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let checksum = |part: &str| u32::from_str_radix(part.split_once(':')?.1, 16).ok();
        let checksums: Option<Vec<u32>> = text.split_whitespace().map(checksum).collect();
        match checksums.as_deref() {
            Some(&[scenario]) => Ok(Self { scenario, game: None }),
            Some(&[scenario, rom, files]) => {
                Ok(Self { scenario, game: Some(GameChecksums { rom, files }) })
            }
            _ => Err(()),
        }
    }
}
