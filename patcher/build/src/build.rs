//! From a main source file to a ROM with its symbols and source lines.

use std::path::{Path, PathBuf};

use mdspiral_asm::{Assembly, Dialect, DiskFiles, Files, Severity, SymbolKind};
use mdspiral_formats::{ChecksumRule, Rom, Symbols};
use mdspiral_game::{Game, LineMap, Profile};

use crate::script::Script;
use crate::{BuildError, Settings};

/// A hack that was built from its source.
#[derive(Clone, Debug)]
pub struct Build {
    /// The ROM, with the header's end and checksum set.
    pub rom: Rom,
    /// The source's labels and constants.
    pub symbols: Symbols,
    /// The line that made each byte. Files are named from the main source's folder.
    pub lines: LineMap,
    /// Every file that was read, the build script too.
    pub inputs: Vec<PathBuf>,
    /// What the user should hear about, each ready to print.
    pub warnings: Vec<String>,
}

impl Build {
    /// The ROM as a game that knows its symbols and source lines.
    pub fn game(&self, profile: Option<Profile>) -> Game {
        Game::identify(&self.rom, profile, Some(self.symbols.clone()))
            .with_lines(self.lines.clone())
    }
}

/// Whether a file that names a game is assembly source, by its extension.
pub fn is_source(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["asm", "68k", "x68", "s"].iter().any(|it| extension.eq_ignore_ascii_case(it))
}

/// Builds the hack whose main file is `source`, and writes no file.
///
/// What `settings` leaves open comes from the build script beside the source, which is read and
/// never run. Without a script, a source with the line `cpu 68000` is taken for AS.
pub fn build(source: &Path, settings: &Settings) -> Result<Build, BuildError> {
    let mut settings = settings.clone();
    if settings.script.is_none() {
        settings.script = Script::find(source)?;
    }
    if settings.script.is_none() && settings.dialect.is_none() {
        // A file that cannot be read is the assembler's to report.
        settings.dialect = Some(Dialect::of_source(&DiskFiles.read(source).unwrap_or_default()));
    }
    let assembled = assemble(source, &settings)?;
    let warnings = assembled.assembly.warnings().iter();
    let warnings =
        warnings.filter(|it| it.severity() == Severity::Warning).map(|it| it.to_string());
    Ok(Build {
        rom: assembled.rom()?,
        symbols: assembled.symbols(),
        lines: assembled.lines(),
        inputs: assembled.inputs(),
        warnings: warnings.chain(assembled.script_warning()).collect(),
    })
}

/// Assembles `source`, which need not be a whole ROM, with exactly these settings.
pub fn assemble(source: &Path, settings: &Settings) -> Result<Assembled, BuildError> {
    let script = settings.script.as_deref().map(|path| Script::read(path, source)).transpose()?;
    let of_script = script.as_ref().map(|it| it.settings.clone()).unwrap_or_default();
    let options = settings.clone().over(of_script).into_options();
    match mdspiral_asm::assemble(source, &DiskFiles, &options) {
        Ok(assembly) => Ok(Assembled { assembly, source: source.to_owned(), script }),
        Err(diagnostics) => Err(BuildError::Source { file: source.to_owned(), diagnostics }),
    }
}

/// An assembly, and its results in the forms that the rest of mdspiral uses.
pub struct Assembled {
    /// What the assembler gave.
    pub assembly: Assembly,
    source: PathBuf,
    script: Option<Script>,
}

impl Assembled {
    /// The output, with the pointers that the script corrects afterwards.
    pub fn image(&self) -> Vec<u8> {
        let mut image = self.assembly.image().to_vec();
        for fix in self.script.iter().flat_map(|script| &script.pointer_fixes) {
            fix.apply(self.assembly.symbols(), &mut image);
        }
        image
    }

    /// The same with the header's end and checksum set.
    pub fn rom(&self) -> Result<Rom, BuildError> {
        let mut rom = Rom::from_image(self.image())
            .map_err(|cause| BuildError::NoRom { file: self.source.clone(), cause })?;
        rom.set_rom_end();
        rom.fix_checksum(ChecksumRule::Sega);
        Ok(rom)
    }

    /// The labels and constants.
    pub fn symbols(&self) -> Symbols {
        let mut symbols = Symbols::default();
        for symbol in self.assembly.symbols() {
            match symbol.kind {
                SymbolKind::Label => symbols.insert(&symbol.name, symbol.value),
                SymbolKind::Variable => {}
                _ => symbols.insert_constant(&symbol.name, symbol.value),
            }
        }
        symbols
    }

    /// The folder of the main source file.
    pub fn folder(&self) -> &Path {
        self.source.parent().unwrap_or(Path::new(""))
    }

    /// The line that made each byte. Files are named from [`Self::folder`].
    pub fn lines(&self) -> LineMap {
        let name = |file: &Path| {
            let file = DiskFiles::spelling(file);
            let relative = file.strip_prefix(self.folder());
            let relative =
                relative.or_else(|_| file.strip_prefix(Path::new(".").join(self.folder())));
            relative.unwrap_or(&file).to_string_lossy().replace('\\', "/")
        };
        let mut names = std::collections::HashMap::new();
        let mut lines = LineMap::default();
        for (addresses, place) in self.assembly.lines() {
            let file = names.entry(place.file).or_insert_with_key(|file| name(file));
            lines.insert(addresses, file, place.line);
        }
        lines
    }

    /// Every file that was read, the build script too.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let files = self.assembly.inputs().iter().map(|path| DiskFiles::spelling(path));
        files.chain(self.script.iter().map(|script| script.path.clone())).collect()
    }

    /// Says so if the script goes on to change the ROM in ways that mdspiral does not.
    pub fn script_warning(&self) -> Option<String> {
        self.script.as_ref()?.warning()
    }
}
