//! What was learnt about a game by playing it.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::address::Shown;
use crate::profile::{Profile, ProfileError};

/// What a bundled profile lacks for one ROM. A patched ROM keeps these in its record.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Findings {
    /// The id of that profile.
    pub base: String,
    /// Values that take the place of its definitions.
    pub names: BTreeMap<String, u32>,
    /// The game's mode while a level is played.
    pub level_mode: Option<u8>,
    /// The columns of a trace, if the ROM lacks some of the base's.
    pub columns: Option<Vec<String>>,
    /// RAM for mods. Without any, the base's counts.
    pub free_ram: Vec<Range<u32>>,
}

impl Findings {
    /// The text of a profile that says the same.
    pub fn to_toml(&self) -> String {
        let ranges: Vec<_> = self.free_ram.iter().map(|it| format!("\"{}\"", Shown(it))).collect();
        let base = toml::Value::from(self.base.as_str());
        let mut text = format!("base = {base}\nfree_ram = [{}]\n\n[names]\n", ranges.join(", "));
        for (name, value) in self.names.iter().filter(|(name, _)| is_word(name)) {
            let _ = writeln!(text, "{name} = 0x{value:X}");
        }
        if let Some(mode) = self.level_mode {
            let _ = writeln!(text, "\n[conditions]\nlevel_mode = \"{mode}\"");
        }
        if let Some(columns) = &self.columns {
            let _ = writeln!(text, "\n[trace]\ncolumns = {}", toml::Value::from(columns.clone()));
        }
        text
    }

    pub(crate) fn to_profile(&self) -> Result<Profile, ProfileError> {
        Profile::parse(&self.base, &self.to_toml())
    }
}

/// Names come out of ROMs too, and must not add keys of their own.
fn is_word(name: &str) -> bool {
    name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
