//! All that a user has chosen and typed. The browser stores it, and a link carries it.

use std::collections::BTreeMap;

use mdspiral_game::syntax::unknown;
use mdspiral_patcher::{Mod, ModError, SourceFile};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

const VERSION: u32 = 1;
const OWN_MOD: &str = "my_mod";

/// All that a user has chosen and typed. The ROM is no part of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct Project {
    /// Links outlive releases, so a change of meaning takes a new number here.
    pub version: u32,
    /// One of [`GameInfo::starts`](crate::GameInfo::starts). Any other means the first.
    pub start: String,
    /// The mods to link.
    pub mods: Vec<String>,
    /// Values by `MOD.KEY`. They are kept for mods that are switched off, too.
    pub settings: BTreeMap<String, String>,
    /// The text of each source file that has been edited, by its name.
    pub sources: BTreeMap<String, String>,
}

impl Default for Project {
    fn default() -> Self {
        Self {
            version: VERSION,
            start: String::new(),
            mods: vec!["spiral".into()],
            settings: BTreeMap::new(),
            sources: BTreeMap::new(),
        }
    }
}

impl Project {
    /// The mods that can be chosen.
    pub(crate) fn mod_names() -> impl Iterator<Item = &'static str> {
        Mod::bundled_names().iter().copied().chain([OWN_MOD])
    }

    /// Reads the JSON of a stored project, which may come from anyone's link.
    pub(crate) fn parse(json: &str) -> Result<Self, String> {
        let project: Self = serde_json::from_str(json).map_err(|error| error.to_string())?;
        let stranger = project.mods.iter().find(|name| !Self::mod_names().any(|it| it == *name));
        match stranger {
            _ if project.version > VERSION => Err("it is from a newer mdspiral".into()),
            Some(name) => Err(unknown("mod", name, Self::mod_names())),
            None => Ok(project),
        }
    }

    /// A mod's files as they come with mdspiral, its own first.
    pub(crate) fn original_files(name: &str) -> Vec<SourceFile> {
        let own =
            SourceFile { name: format!("{name}.asm"), text: include_str!("my_mod.asm").into() };
        Mod::bundled(name).map_or(vec![own], |bundled| bundled.source_files())
    }

    /// A mod's files with the user's edits, unless it is a bundled one as it comes.
    pub(crate) fn own_files(&self, name: &str) -> Option<Vec<SourceFile>> {
        let originals = Self::original_files(name);
        let edited = |file: &SourceFile| SourceFile {
            text: self.sources.get(&file.name).unwrap_or(&file.text).clone(),
            name: file.name.clone(),
        };
        let files = Vec::from_iter(originals.iter().map(edited));
        (name == OWN_MOD || files != originals).then_some(files)
    }

    /// A mod with the user's edits, and with the settings that its source has.
    pub(crate) fn unset_mod(&self, name: &str) -> Result<Mod, ModError> {
        self.own_files(name).map_or_else(|| Mod::bundled(name), |it| Mod::from_sources(name, &it))
    }

    /// The values that the user has chosen for a mod. An edit may have taken others away.
    pub(crate) fn settings_of(&self, of: &Mod) -> Vec<(String, String)> {
        let chosen = of.settings().iter().filter_map(|setting| {
            let value = self.settings.get(&format!("{}.{}", of.name(), setting.name()))?;
            Some((setting.name().into(), value.clone()))
        });
        chosen.collect()
    }

    /// The chosen mods, ready to be linked.
    pub(crate) fn load_mods(&self) -> Result<Vec<Mod>, ModError> {
        let load = |name: &String| {
            let mut loaded = self.unset_mod(name)?;
            self.settings_of(&loaded).iter().try_for_each(|(key, it)| loaded.set(key, it))?;
            Ok(loaded)
        };
        self.mods.iter().map(load).collect()
    }
}
