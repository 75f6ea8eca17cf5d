//! Mods: 68000 source, or an ELF object, with the values of its settings.

mod bundled;
mod declarations;
mod directives;
mod elf;
mod export;
mod files;
mod setting;

use std::path::{Path, PathBuf};

use mdspiral_asm::{Assembly, Diagnostics, Dialect, Files, Options, Place, assemble_with};
use mdspiral_formats::{MAX_ROM_BYTES, PatchFormat, printable, read_file};
use mdspiral_game::Game;
use mdspiral_game::record::SourceLine;

pub(crate) use self::declarations::{Declarations, Placement, Variable};
use self::directives::Directives;
pub use self::export::Export;
use self::files::{ModFiles, Origin};
pub use self::files::{ModInput, SourceFile};
pub use self::setting::{Allowed, Setting};

/// A mod that is ready to be linked.
#[derive(Clone, Debug)]
pub struct Mod {
    name: String,
    entry: PathBuf,
    origin: Origin,
    summary: String,
    settings: Vec<Setting>,
}

/// A mod could not be read or set up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModError {
    /// No bundled mod and no file has this name.
    #[error("there is no mod {0:?}; give a file, or one of {names}", names = bundled::NAMES.join(", "))]
    Unknown(String),
    /// The file cannot be read or is no mod.
    #[error("{}: {cause}", printable(file))]
    Unreadable {
        /// The file, and the line if there is one.
        file: String,
        /// What is wrong.
        cause: String,
    },
    /// The mod cannot be rewritten for a disassembly.
    #[error("{mod_name} cannot be written out for a disassembly: {cause}")]
    CannotExport {
        /// The mod.
        mod_name: String,
        /// Why not.
        cause: String,
    },
    /// No mod has a setting of this name.
    #[error("there is no setting {key:?}; {valid}")]
    UnknownSetting {
        /// What was asked for.
        key: String,
        /// The settings that there are, as a phrase.
        valid: String,
    },
    /// The setting does not take this value.
    #[error("{mod_name}: {key} must be {allowed}, not {value:?}")]
    BadValue {
        /// The mod.
        mod_name: String,
        /// The setting.
        key: String,
        /// What was given.
        value: String,
        /// What it takes, as a phrase.
        allowed: String,
    },
}

impl Mod {
    /// The names of the mods that come with mdspiral.
    pub fn bundled_names() -> &'static [&'static str] {
        bundled::NAMES
    }

    /// Takes the bundled mod of this name, or else the file.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Self, ModError> {
        let path = name_or_path.as_ref();
        let could_be_file = path.exists() || path.extension().is_some() || path.iter().count() > 1;
        match Self::bundled(&path.to_string_lossy()) {
            Err(ModError::Unknown(_)) if could_be_file => Self::from_file(path),
            bundled => bundled,
        }
    }

    /// One of the mods that come with mdspiral.
    pub fn bundled(name: &str) -> Result<Self, ModError> {
        let known = bundled::NAMES.iter().find(|known| known.eq_ignore_ascii_case(name));
        let name = known.ok_or_else(|| ModError::Unknown(name.to_owned()))?;
        Self::new(format!("{name}.asm").into(), Origin::Bundled)
    }

    /// Reads 68000 source or an m68k ELF object. The file's stem is the mod's name.
    pub fn from_file(path: &Path) -> Result<Self, ModError> {
        let unreadable = |cause| ModError::Unreadable { file: path.display().to_string(), cause };
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("c")) {
            let advice = "compile it with `m68k-linux-gnu-gcc -m68000 -c`, and give the .o file";
            return Err(unreadable(advice.to_owned()));
        }
        if PatchFormat::from_path(path).is_some() {
            return Err(unreadable("this is a patch file, for `mdspiral apply`".to_owned()));
        }
        let bytes = read_file(path, MAX_ROM_BYTES).map_err(|e| unreadable(e.to_string()))?;
        let origin = match bytes.starts_with(elf::MAGIC) {
            true => Origin::Object(elf::to_source(&bytes).map_err(unreadable)?),
            false => Origin::Disk,
        };
        Self::new(path.to_owned(), origin)
    }

    /// Takes source that includes no files of its own.
    pub fn from_source(name: &str, text: &str) -> Result<Self, ModError> {
        Self::from_sources(name, &[SourceFile { name: format!("{name}.asm"), text: text.into() }])
    }

    /// Takes `NAME.asm` and the files that it includes.
    pub fn from_sources(name: &str, files: &[SourceFile]) -> Result<Self, ModError> {
        Self::new(format!("{name}.asm").into(), Origin::Text(files.into()))
    }

    /// Runs the source once without a game, to learn what it declares. Errors outside those
    /// declarations may be due to the missing game, so they wait until linking.
    fn new(entry: PathBuf, origin: Origin) -> Result<Self, ModError> {
        let name = printable(&entry.file_stem().unwrap_or_default().to_string_lossy());
        let blank = Self { name, entry, origin, summary: String::new(), settings: Vec::new() };
        let (_, Declarations { summary, settings, bad_setting, .. }) =
            blank.assemble(None, &Placement::provisional());
        match bad_setting {
            Some((line, cause)) => Err(ModError::Unreadable { file: line.to_string(), cause }),
            None => Ok(Self { summary, settings, ..blank }),
        }
    }

    /// The name by which the ROM's record and `--set MOD.KEY` know it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it does, in one line.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// Its settings, in the order of their declaration.
    pub fn settings(&self) -> &[Setting] {
        &self.settings
    }

    /// Chooses a setting's value.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), ModError> {
        let Some(setting) = self.settings.iter_mut().find(|s| s.name.eq_ignore_ascii_case(key))
        else {
            return Err(unknown_setting(key, std::slice::from_ref(self)));
        };
        setting.value = setting.allowed.parse(value).ok_or_else(|| ModError::BadValue {
            mod_name: self.name.clone(),
            key: setting.name.clone(),
            value: value.to_owned(),
            allowed: setting.allowed.explain(),
        })?;
        Ok(())
    }

    /// Sets `MOD.KEY` in that mod, or a bare `KEY` in all mods that have it.
    pub fn set_among(mods: &mut [Self], key: &str, value: &str) -> Result<(), ModError> {
        let (owner, bare_key) = key.rsplit_once('.').map_or((None, key), |(m, k)| (Some(m), k));
        let is_meant = |candidate: &Self| {
            owner.is_none_or(|owner| owner.eq_ignore_ascii_case(&candidate.name))
                && candidate.settings.iter().any(|s| s.name.eq_ignore_ascii_case(bare_key))
        };
        if !mods.iter().any(is_meant) {
            return Err(unknown_setting(key, mods));
        }
        mods.iter_mut().filter(|m| is_meant(m)).try_for_each(|m| m.set(bare_key, value))
    }

    /// The files that it reads for this game and with its present settings, its own first.
    pub fn inputs(&self, game: &Game) -> Vec<ModInput> {
        self.assemble(Some(game), &Placement::provisional()).1.inputs
    }

    /// Whether the user wrote the lines that the assembler would complain about.
    pub(crate) fn is_users_source(&self) -> bool {
        matches!(self.origin, Origin::Disk | Origin::Text(_))
    }

    pub(crate) fn is_object(&self) -> bool {
        matches!(self.origin, Origin::Object(_))
    }

    /// The user never sees the source that is made from an object, so its lines get no numbers.
    pub(crate) fn source_line(&self, place: &Place) -> SourceLine {
        let file = self.files(None).short_name(&place.file);
        SourceLine { file, line: if self.is_object() { 0 } else { place.line } }
    }

    /// The mod's main file as a whole.
    pub(crate) fn whole_file(&self) -> SourceLine {
        SourceLine { file: self.files(None).short_name(&self.entry), line: 0 }
    }

    pub(crate) fn assemble(
        &self,
        game: Option<&Game>,
        placement: &Placement,
    ) -> (Result<Assembly, Diagnostics>, Declarations) {
        let files = self.files(game);
        let mut options = Options::default();
        // A file that cannot be read is the assembler's to report.
        options.dialect = Dialect::of_source(&files.read(&self.entry).unwrap_or_default());
        options.origin = placement.code_start;
        let mut host = Directives::new(self, game, placement);
        let assembly = assemble_with(&self.entry, &files, &options, &mut host);
        (assembly, Declarations { inputs: files.into_inputs(), ..host.finish() })
    }

    fn files<'a>(&'a self, game: Option<&'a Game>) -> ModFiles<'a> {
        ModFiles::new(&self.entry, &self.origin, game.and_then(Game::profile))
    }
}

fn unknown_setting(key: &str, mods: &[Mod]) -> ModError {
    let of_mod = |m: &Mod| match m.settings.iter().map(Setting::name).collect::<Vec<_>>()[..] {
        [] => format!("{} has none", m.name),
        ref names => format!("{} has {}", m.name, names.join(", ")),
    };
    let valid = match mods {
        [] => "settings belong to mods, and none is given".to_owned(),
        _ => mods.iter().map(of_mod).collect::<Vec<_>>().join("; "),
    };
    ModError::UnknownSetting { key: key.to_owned(), valid }
}
