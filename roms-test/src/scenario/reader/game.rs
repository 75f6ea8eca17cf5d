//! The ROM of a scenario, with its mods.

use std::path::Path;
use std::sync::Arc;

use mdspiral_formats::{Rom, Symbols};
use mdspiral_game::{Game, Profile};
use mdspiral_patcher::{Mod, link};
use toml::Spanned;

use super::{Reader, Result};
use crate::files::shown;
use crate::scenario::keys::{Field, ModEntry, in_order, placed};
use mdspiral_cartridges::Cartridge;

impl Reader<'_> {
    pub(super) fn game(&self) -> Result<(Arc<Game>, Vec<String>)> {
        let mods = self.mods()?;
        let game = self.unpatched_game()?;
        let mut notes =
            Vec::from_iter(game.rom().conversions().iter().map(|it| format!("ROM: {it}")));
        let Some(first) = self.file.keys.mods.first() else { return Ok((game, notes)) };
        let patched =
            link(&game, &mods).map_err(|e| self.file.error(Some(first.span().start), e))?;
        notes.extend(patched.warnings().iter().map(|warning| format!("warning: {warning}")));
        Ok((Arc::new(game.with_rom(patched.rom())), notes))
    }

    pub(crate) fn mods(&self) -> Result<Vec<Mod>> {
        self.file.keys.mods.iter().map(|entry| self.load_mod(entry)).collect()
    }

    pub(crate) fn has_rom(&self) -> bool {
        self.file.keys.rom.iter().all(|field| self.existing_rom(field).is_ok())
    }

    pub(crate) fn unpatched_game(&self) -> Result<Arc<Game>> {
        let keys = &self.file.keys;
        let source = match (&keys.rom, &keys.cartridge) {
            (Some(field), _) => Ok(self.existing_rom(field)?),
            (None, field) => Err(self.texts(field.iter().map(placed)).concat()),
        };
        let path_of = |field: &Option<Field>| field.as_ref().map(|it| self.path(it)).transpose();
        let files = (source, path_of(&keys.profile)?, path_of(&keys.symbols)?);
        self.games.get_or_load(files, || {
            let rom = match (&keys.rom, &keys.cartridge) {
                (Some(field), _) => self.open(field, |path| Rom::read(&path))?,
                (None, Some(field)) => self.parse(field, Cartridge::named)?.rom(),
                (None, None) => unreachable!("a scenario has one of them"),
            };
            let profile = keys.profile.as_ref().map(|field| self.load_profile(field));
            let symbols =
                keys.symbols.as_ref().map(|it| self.open(it, |path| Symbols::read(&path)));
            Ok(Game::identify(&rom, profile.transpose()?, symbols.transpose()?))
        })
    }

    fn existing_rom(&self, field: &Field) -> Result<std::path::PathBuf> {
        let path = self.path(field)?;
        if path.exists() {
            return Ok(path);
        }
        let ((text, offset), cause) =
            (placed(field), format!("there is no ROM at {}", shown(&path)));
        // No machine would find this ROM, so an optional scenario would be skipped for ever.
        if text.starts_with(['$', '%', '~']) && !text.starts_with("${") {
            let hint = "an environment variable is written ${NAME}";
            return Err(self.file.error(Some(offset), format!("{cause}; {hint}")));
        }
        // Whoever set the variable meant the scenario to run.
        if text.contains("${") && self.file.keys.optional {
            let hint = "to skip the scenario, leave its variable unset";
            return Err(self.file.error(Some(offset), format!("{cause}; {hint}")));
        }
        let mut error = self.file.error(Some(offset), cause);
        error.lacks_rom = true;
        Err(error)
    }

    fn load_profile(&self, field: &Field) -> Result<Profile> {
        let name = self.texts([placed(field)].into_iter()).concat();
        let bundled = Profile::bundled().iter().find(|it| it.id() == name);
        bundled.map_or_else(|| self.open(field, |path| Profile::load(&path)), |it| Ok(it.clone()))
    }

    fn load_mod(&self, entry: &Spanned<ModEntry>) -> Result<Mod> {
        let offset = entry.span().start;
        let table = match entry.get_ref() {
            ModEntry::Name(name) => return self.mod_named(name, offset),
            ModEntry::Table(table) => table,
        };
        let name =
            table.get("name").ok_or_else(|| self.file.error(Some(offset), "a mod needs a `name`"));
        let (name, offset) = placed(name?);
        let mut loaded = self.mod_named(name, offset)?;
        for (key, field) in in_order(table).into_iter().filter(|(key, _)| *key != "name") {
            self.parse(field, |value| loaded.set(key, value))?;
        }
        Ok(loaded)
    }

    /// A bare word is a bundled mod, and anything else a file.
    fn mod_named(&self, text: &str, offset: usize) -> Result<Mod> {
        let path = self.path_at(text, offset)?;
        let word = path.strip_prefix(self.file.folder()).ok().and_then(Path::to_str);
        let loaded = match word.filter(|word| !word.contains(['.', '/', '\\'])) {
            Some(name) => Mod::bundled(name),
            None => Mod::from_file(&path),
        };
        loaded.map_err(|error| self.file.error(Some(offset), error))
    }
}
