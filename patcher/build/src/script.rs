//! Reading the assembler's options out of a hack's build script. The script is never run.

mod batch;
mod lua;
mod pointers;

use std::fs;
use std::path::{Path, PathBuf};

use mdspiral_asm::Dialect;
use mdspiral_formats::{decode_text, printable, read_file};

use crate::asm68k::path;
use crate::error::shown;
use crate::{BuildError, Settings};
use pointers::PointerFix;

const MAX_FILE_BYTES: usize = 1 << 20;
/// Where a project has both, its batch file only starts its Lua script.
const EXTENSIONS: [&str; 3] = ["lua", "bat", "cmd"];

/// What a build script does with one source file.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Script {
    pub(crate) path: PathBuf,
    pub(crate) settings: Settings,
    pub(crate) pointer_fixes: Vec<PointerFix>,
    /// The programs that the script runs on the finished ROM, and whose work mdspiral does not do.
    later_programs: Vec<String>,
}

impl Script {
    /// The script beside `source` that assembles it. One named `build` comes before any other.
    pub(crate) fn find(source: &Path) -> Result<Option<PathBuf>, BuildError> {
        let folder = source.parent().unwrap_or(Path::new(""));
        let entries = fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| folder.join(entry.file_name())).collect();
        paths.retain(|path| kind_of(path).is_some() && path.is_file());
        paths.sort_by_key(|path| (!is_main(path), kind_of(path), path.clone()));
        let mut found: Option<Script> = None;
        for path in paths {
            match (Self::parse(&path, source)?, &found) {
                (Some(script), None) if is_main(&path) => return Ok(Some(script.path)),
                (Some(script), None) => found = Some(script),
                (Some(script), Some(first)) if script.settings != first.settings => {
                    let cause = format!(
                        "{} builds {} too, with other options; say which is the `script`",
                        shown(&first.path),
                        shown(source)
                    );
                    return Err(BuildError::Script { file: path, cause });
                }
                _ => {}
            }
        }
        Ok(found.map(|script| script.path))
    }

    /// Takes the script's first call of an assembler on `source`.
    pub(crate) fn read(path: &Path, source: &Path) -> Result<Script, BuildError> {
        Self::parse(path, source)?.ok_or_else(|| BuildError::Script {
            file: path.to_owned(),
            cause: format!("no call of ASM68K or AS on {} is found in it", shown(source)),
        })
    }

    fn parse(path: &Path, source: &Path) -> Result<Option<Script>, BuildError> {
        let failure = |cause: String| BuildError::Script { file: path.to_owned(), cause };
        let parse = match kind_of(path).map(|kind| EXTENSIONS[kind]) {
            Some("lua") => lua::parse,
            Some(_) => batch::parse,
            None => return Err(failure("only .lua, .bat and .cmd scripts can be read".into())),
        };
        let bytes = read_file(path, MAX_FILE_BYTES).map_err(|error| failure(error.to_string()))?;
        let Some(mut script) = parse(&decode_text(&bytes), source).map_err(failure)? else {
            return Ok(None);
        };
        // A script runs in its own folder.
        let folder = path.parent().unwrap_or(Path::new(""));
        let folders = &mut script.settings.include_folders;
        *folders = folders.iter().map(|it| folder.join(it)).chain([folder.to_owned()]).collect();
        Ok(Some(Script { path: path.to_owned(), ..script }))
    }

    pub(crate) fn warning(&self) -> Option<String> {
        let programs = printable(&self.later_programs.join(", "));
        (!programs.is_empty()).then(|| {
            let script = shown(&self.path);
            format!(
                "warning: {script} goes on to change the ROM with {programs}, which is left out"
            )
        })
    }
}

fn kind_of(path: &Path) -> Option<usize> {
    EXTENSIONS
        .iter()
        .position(|it| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(it)))
}

fn is_main(script: &Path) -> bool {
    script.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("build"))
}

/// Whether a word of a script names the source. AS adds `.asm` itself.
fn names_source(word: &str, source: &Path) -> bool {
    let word = path(word.trim());
    let is_named = |own: Option<&std::ffi::OsStr>| {
        word.file_name().zip(own).is_some_and(|(name, own)| name.eq_ignore_ascii_case(own))
    };
    is_named(source.file_name()) || is_named(source.file_stem())
}

/// Takes the arguments of AS and of `p2bin` that change the ROM.
fn as_settings(words: &[String]) -> Result<Settings, String> {
    let mut settings = Settings { dialect: Some(Dialect::As), ..Settings::default() };
    if !words.iter().any(|word| word == "-U") {
        settings.switches.push("c-".into());
    }
    for pair in words.windows(2) {
        match pair[0].as_str() {
            "-D" => settings.defines.extend(pair[1].split(',').map(str::to_owned)),
            "-i" => settings.include_folders.push(path(&pair[1])),
            _ => {}
        }
    }
    for word in words {
        if let Some(byte) = word.strip_prefix("-p=") {
            let fill = u8::from_str_radix(byte, 16).map_err(|_| format!("{word} gives no byte"))?;
            settings.fill = Some(fill);
        } else if let Some(block) = word.strip_prefix("-z=") {
            settings.z80_blocks.push(block.parse().map_err(|error| format!("{word}: {error}"))?);
        }
    }
    Ok(settings)
}
