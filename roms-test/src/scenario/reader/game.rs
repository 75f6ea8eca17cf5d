//! The ROM of a scenario, with its mods.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mdspiral_build::{Settings, build};
use mdspiral_cartridges::Cartridge;
use mdspiral_formats::{Rom, Symbols};
use mdspiral_game::{Game, Profile};
use mdspiral_patcher::{Mod, link};
use toml::Spanned;

use super::{Reader, Result};
use crate::files::shown;
use crate::scenario::games::{GameKey, Origin, Unpatched};
use crate::scenario::keys::{Field, ModEntry, in_order, placed};

impl Reader<'_> {
    pub(super) fn game(&self) -> Result<(Arc<Game>, Vec<String>)> {
        let mods = self.mods()?;
        let unpatched = self.unpatched()?;
        let (game, mut notes) = (unpatched.game.clone(), unpatched.notes.clone());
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
        self.file.keys.game_file().is_none_or(|field| self.existing_rom(field).is_ok())
    }

    pub(crate) fn unpatched(&self) -> Result<Arc<Unpatched>> {
        let (keys, origin) = (&self.file.keys, self.origin()?);
        let path_of = |field: &Option<Field>| field.as_ref().map(|it| self.path(it)).transpose();
        let (profile, symbols) = (path_of(&keys.profile)?, path_of(&keys.symbols)?);
        let key = GameKey { origin: origin.clone(), profile, symbols };
        self.games.get_or_load(key, || self.load(origin))
    }

    fn origin(&self) -> Result<Origin> {
        let keys = &self.file.keys;
        Ok(match (&keys.rom, &keys.source) {
            (Some(rom), _) => Origin::Rom(self.existing_rom(rom)?),
            (_, Some(source)) => Origin::Source(self.existing_rom(source)?, self.build_settings()?),
            _ => Origin::Cartridge(self.text(keys.game())?),
        })
    }

    fn build_settings(&self) -> Result<Settings> {
        let Some(table) = &self.file.keys.build else { return Ok(Settings::default()) };
        let (settings, offset) = (table.get_ref(), table.span().start);
        let path = |path: &PathBuf| self.path_at(&path.to_string_lossy(), offset);
        let defines = settings.defines.iter().map(|text| self.fill(text, offset));
        Ok(Settings {
            script: settings.script.as_ref().map(path).transpose()?,
            include_folders: settings.include_folders.iter().map(path).collect::<Result<_>>()?,
            defines: defines.collect::<Result<_>>()?,
            ..settings.clone()
        })
    }

    fn load(&self, origin: Origin) -> Result<Unpatched> {
        let keys = &self.file.keys;
        let blame = |cause: &dyn Display| self.file.error(Some(keys.game().span().start), cause);
        let profile = keys.profile.as_ref().map(|field| self.load_profile(field)).transpose()?;
        let rom = match origin {
            Origin::Rom(path) => Rom::read(&path).map_err(|error| blame(&error))?,
            Origin::Cartridge(name) => Cartridge::named(&name).map_err(|it| blame(&it))?.rom(),
            Origin::Source(path, settings) => {
                let built = build(&path, &settings).map_err(|error| blame(&error))?;
                let game = Arc::new(mdspiral_survey::complete(built.game(profile)));
                return Ok(Unpatched { game, sources: built.inputs, notes: built.warnings });
            }
        };
        let symbols = keys.symbols.as_ref().map(|it| self.open(it, |path| Symbols::read(&path)));
        let game = Game::identify(&rom, profile, symbols.transpose()?);
        if let Some(field) = &keys.symbols {
            self.open(field, |_| game.check_symbols())?;
        }
        Ok(Unpatched {
            game: Arc::new(mdspiral_survey::complete(game)),
            sources: Vec::new(),
            notes: rom.conversions().iter().map(|step| format!("ROM: {step}")).collect(),
        })
    }

    fn existing_rom(&self, field: &Field) -> Result<PathBuf> {
        let path = self.path(field)?;
        if path.exists() {
            return Ok(path);
        }
        let noun = if self.file.keys.source.is_some() { "source" } else { "ROM" };
        let ((text, offset), cause) =
            (placed(field), format!("there is no {noun} at {}", shown(&path)));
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
