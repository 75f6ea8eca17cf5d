//! The files that a scenario reads and writes.

use std::path::PathBuf;

use mdspiral_patcher::ModInput;

use super::Reader;

impl Reader<'_> {
    /// Every file that goes into the run.
    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        let included = self.mod_inputs().into_iter().filter_map(|input| input.path);
        let sources = self.unpatched().map(|it| it.sources.clone()).unwrap_or_default();
        self.named_files().into_iter().chain(sources).chain(included).collect()
    }

    /// The scenario's own file, and those that it names to set up its run.
    pub(crate) fn named_files(&self) -> Vec<PathBuf> {
        let named = self.file.keys.inputs().flat_map(|(text, offset)| self.path_at(text, offset));
        named.filter(|path| path.is_file()).chain([self.file.path.clone()]).collect()
    }

    /// Those of them that are neither the game's ROM and symbols nor a mod.
    pub(crate) fn companions(&self) -> Vec<PathBuf> {
        self.file.keys.companions().flat_map(|field| self.path(field)).collect()
    }

    /// What the mods are made from, as far as it is known: without the ROM it is not.
    pub(crate) fn mod_inputs(&self) -> Vec<ModInput> {
        let (Ok(mods), Ok(base)) = (self.mods(), self.unpatched()) else { return Vec::new() };
        mods.iter().flat_map(|each| each.inputs(&base.game)).collect()
    }

    /// The files that `--update` may write, whether or not they are there yet.
    pub(crate) fn pins(&self) -> Vec<PathBuf> {
        self.golden().into_iter().chain(self.screenshots()).collect()
    }

    pub(crate) fn golden(&self) -> Option<PathBuf> {
        self.path(self.file.keys.golden.as_ref()?).ok()
    }

    pub(crate) fn screenshots(&self) -> Vec<PathBuf> {
        self.file.keys.screenshot.iter().flat_map(|shot| self.path(&shot.file)).collect()
    }
}
