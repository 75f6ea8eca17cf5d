//! What was learnt about a game by playing it.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::profile::{Profile, ProfileError};

/// A screen in the level's mode that waits for Start before the first tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WaitInLevel {
    /// It needs no Start once the player is in his place.
    BeforePlayer,
    /// It still waits when he is there.
    WithPlayer,
}

impl WaitInLevel {
    /// Goes on tapping Start, but no longer than it must: a tap just before the first tick pauses.
    fn boot_script(self) -> String {
        let waits = match self {
            Self::BeforePlayer => "(tick == 0 && x == 0)",
            Self::WithPlayer => "tick == 0",
        };
        format!(
            "start = \"mode == level_mode && tick != 0\"\n\
             boot = [{{ when = \"(mode & 127) != level_mode || {waits}\", press = \"Start\" }}]\n"
        )
    }
}

/// What a bundled profile lacks for one ROM. A patched ROM keeps these in its record.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Findings {
    /// The id of that profile.
    pub base: String,
    /// Values that take the place of its definitions.
    pub names: BTreeMap<String, u32>,
    /// The game's mode while a level is played.
    pub level_mode: Option<u8>,
    /// What comes in that mode before the first tick, if anything.
    pub wait_in_level: Option<WaitInLevel>,
    /// The columns of a trace, if the ROM lacks some of the base's.
    pub columns: Option<Vec<String>>,
    /// RAM for mods. Without any, the base's counts.
    pub free_ram: Vec<Range<u32>>,
}

impl Findings {
    /// The text of a profile that says the same.
    pub fn to_toml(&self) -> String {
        let range = |it: &Range<u32>| format!("\"${:X}-${:X}\"", it.start, it.end.wrapping_sub(1));
        let ranges: Vec<_> = self.free_ram.iter().map(range).collect();
        let base = toml::Value::from(self.base.as_str());
        let mut text = format!("base = {base}\nfree_ram = [{}]\n\n[names]\n", ranges.join(", "));
        for (name, value) in self.names.iter().filter(|(name, _)| is_word(name)) {
            let _ = writeln!(text, "{name} = 0x{value:X}");
        }
        if let Some(mode) = self.level_mode {
            let _ = writeln!(text, "\n[conditions]\nlevel_mode = \"{mode}\"");
        }
        let columns =
            self.columns.clone().map(|it| format!("columns = {}\n", toml::Value::from(it)));
        let trace: String =
            columns.into_iter().chain(self.wait_in_level.map(WaitInLevel::boot_script)).collect();
        if !trace.is_empty() {
            let _ = write!(text, "\n[trace]\n{trace}");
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn findings_make_a_profile_and_nothing_more() {
        let findings = Findings {
            base: "sonic1".into(),
            names: [("player".into(), 0xFF_8000), ("a = 1\n[sources]\nb".into(), 0)].into(),
            level_mode: Some(24),
            wait_in_level: Some(WaitInLevel::BeforePlayer),
            columns: Some(vec!["x".into()]),
            free_ram: vec![0xFF_E000..0xFF_E080, 0xFF_F000..0xFF_F001],
        };
        let profile = findings.to_profile().unwrap();
        assert_eq!(profile.free_ram(None), findings.free_ram);
        assert_eq!(profile.trace().columns, ["x"]);
        assert_eq!(profile.trace().start.as_deref(), Some("mode == level_mode && tick != 0"));
        let tapping = "(mode & 127) != level_mode || (tick == 0 && x == 0)";
        assert_eq!(profile.trace().boot[0].when.as_deref(), Some(tapping));
        assert!(!findings.to_toml().contains("sources"));
    }
}
