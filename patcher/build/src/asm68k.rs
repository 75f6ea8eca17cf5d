//! ASM68K's command line: `/p /o ae- source,rom,symbols,listing`.

use std::path::PathBuf;

use mdspiral_formats::printable;

use crate::Settings;

/// The arguments of one call of ASM68K.
#[derive(Debug, Default)]
pub struct Asm68kCommand {
    /// What the switches say.
    pub settings: Settings,
    /// Whether the listing is to show what macros expand to.
    pub lists_macros: bool,
    /// The words that are no switches.
    pub names: Vec<String>,
}

/// The files that a call of ASM68K names.
#[derive(Debug)]
pub struct Asm68kFiles {
    /// The main source file.
    pub source: PathBuf,
    /// The output.
    pub rom: Option<PathBuf>,
    /// The binary symbol file.
    pub symbols: Option<PathBuf>,
    /// The listing.
    pub listing: Option<PathBuf>,
}

impl Asm68kCommand {
    /// Reads the words that follow the program's name.
    pub fn parse(words: impl IntoIterator<Item = String>) -> Result<Self, String> {
        let mut command = Self::default();
        let mut words = words.into_iter().flat_map(separate);
        while let Some(word) = words.next() {
            match switch_name(&word) {
                Some(switch) => command.apply(&switch, &mut words)?,
                None => command.names.push(word),
            }
        }
        Ok(command)
    }

    /// Reads the names as `source,rom,symbols,listing`.
    pub fn files(&self) -> Result<Asm68kFiles, String> {
        let list = self.names.join(" ");
        let mut files =
            list.split(',').map(|name| Some(name.trim()).filter(|it| !it.is_empty()).map(path));
        let mut next = || files.next().flatten();
        let (source, rom, symbols, listing) = (next(), next(), next(), next());
        let (Some(source), None) = (source, files.flatten().next()) else {
            return Err(format!(
                "expected source,rom,symbols,listing, found `{}`",
                printable(&list)
            ));
        };
        Ok(Asm68kFiles { source, rom, symbols, listing })
    }

    fn apply(
        &mut self,
        switch: &str,
        words: &mut impl Iterator<Item = String>,
    ) -> Result<(), String> {
        let mut value = || words.next().ok_or_else(|| format!("/{switch} needs a value after it"));
        let settings = &mut self.settings;
        match switch {
            "o" => settings.switches.push(value()?),
            "e" => settings
                .defines
                .extend(value()?.split(';').filter(|it| !it.is_empty()).map(str::to_owned)),
            "j" => settings.include_folders.push(path(value()?.trim_end_matches('*'))),
            "m" => self.lists_macros = true,
            // Plain binary output and `ifeq` are always on; the rest concern a debugger or the console.
            "p" | "k" | "q" | "c" | "d" | "g" | "i" | "w" | "z" | "zd" => {}
            _ => {
                return Err(format!(
                    "/{switch} is not supported; the switches that matter are /p, /o, /e, /j, /k and /m"
                ));
            }
        }
        Ok(())
    }
}

/// Splits switches that are written together, or with their value: `/p/k`, `/oae-`, `/eDebug=1`.
fn separate(word: String) -> Vec<String> {
    let pieces: Vec<_> = word.split('/').skip(1).map(|piece| format!("/{piece}")).collect();
    match word.split_at_checked("/o".len()) {
        _ if word.starts_with('/') && pieces.iter().all(|it| switch_name(it).is_some()) => pieces,
        Some((switch @ ("/o" | "/O"), value)) if value.ends_with(['+', '-', '.']) => {
            vec![switch.to_owned(), value.to_owned()]
        }
        Some((switch @ ("/e" | "/E"), value)) if value.contains('=') && pieces.len() == 1 => {
            vec![switch.to_owned(), value.to_owned()]
        }
        _ => vec![word],
    }
}

/// A slash and one or two letters; anything longer is a path.
fn switch_name(word: &str) -> Option<String> {
    let name = word.strip_prefix('/')?;
    let is_switch =
        (1..=2).contains(&name.len()) && name.bytes().all(|it| it.is_ascii_alphabetic());
    is_switch.then(|| name.to_ascii_lowercase())
}

/// Scripts from Windows separate folders with backslashes.
pub(crate) fn path(name: &str) -> PathBuf {
    name.replace('\\', "/").into()
}
