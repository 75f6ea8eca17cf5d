//! Linking a project, and what the page shows of its mods.

use mdspiral_asm::{Diagnostic, Severity};
use mdspiral_game::Game;
use mdspiral_patcher::{Allowed, LinkError, Mod, Setting, link};
use serde::Serialize;
use tsify::Tsify;

use crate::project::Project;

/// A project's mods, files and mistakes.
#[derive(Debug, Default, Serialize, Tsify)]
pub struct Workbench {
    /// Every mod that can be chosen.
    mods: Vec<ModCard>,
    /// The files of the chosen ones, as they come with mdspiral.
    files: Vec<OriginalFile>,
    /// Why the project cannot be linked, in the command line's words.
    pub(crate) error: Option<String>,
    warnings: Vec<String>,
    /// What to underline in the editor.
    pub(crate) marks: Vec<Mark>,
}

#[derive(Debug, Serialize, Tsify)]
struct ModCard {
    name: String,
    summary: String,
    settings: Vec<Control>,
}

#[derive(Debug, PartialEq, Serialize, Tsify)]
struct OriginalFile {
    name: String,
    text: String,
}

/// A setting, with the value that its source gives it.
#[derive(Debug, Serialize, Tsify)]
struct Control {
    name: String,
    description: String,
    default: String,
    values: Values,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Values {
    Range { least: i64, most: i64 },
    Choice { words: Vec<String> },
    Text,
}

/// Columns count UTF-16 units from 0, as JavaScript does.
#[derive(Debug, PartialEq, Serialize, Tsify)]
pub(crate) struct Mark {
    pub(crate) file: String,
    pub(crate) line: u32,
    pub(crate) columns: (usize, usize),
    message: String,
    is_error: bool,
}

impl Workbench {
    /// Also gives the patched game, unless there is an error.
    pub(crate) fn link(project: &Project, game: &Game, rom_name: &str) -> (Self, Option<Game>) {
        let mut bench = Self::default();
        bench.mods.extend(Project::mod_names().map(|name| ModCard::new(project, name)));
        for file in project.mods.iter().flat_map(|name| Project::original_files(name)) {
            let file = OriginalFile { name: file.name, text: file.text };
            if !bench.files.contains(&file) {
                bench.files.push(file);
            }
        }
        match project.load_mods().map(|mods| (!mods.is_empty()).then(|| link(game, &mods))) {
            Ok(None) => return (bench, Some(game.clone())),
            Ok(Some(Ok(patched))) => {
                bench.warnings = patched.warnings().into();
                return (bench, Some(game.with_rom(patched.rom())));
            }
            Ok(Some(Err(error))) => {
                if let LinkError::Assembly { diagnostics, .. } = &error {
                    bench.marks.extend(diagnostics.iter().filter_map(Mark::new));
                }
                bench.error = Some(format!("{rom_name}: {error}"));
            }
            Err(error) => bench.error = Some(error.to_string()),
        }
        (bench, None)
    }
}

impl ModCard {
    /// While an edit has broken a mod's declarations, it has no settings to show.
    fn new(project: &Project, name: &str) -> Self {
        let loaded = project.unset_mod(name).ok();
        Self {
            name: name.into(),
            summary: loaded.iter().map(Mod::summary).collect(),
            settings: loaded.iter().flat_map(Mod::settings).map(Control::new).collect(),
        }
    }
}

impl Control {
    fn new(setting: &Setting) -> Self {
        let values = match setting.allowed() {
            Allowed::Numbers(range) => Values::Range { least: *range.start(), most: *range.end() },
            Allowed::Choices(words) => Values::Choice { words: words.clone() },
            Allowed::Buttons => Values::Text,
        };
        let (name, description) = (setting.name().into(), setting.description().into());
        Self { name, description, default: setting.value(), values }
    }
}

impl Mark {
    fn new(diagnostic: &Diagnostic) -> Option<Self> {
        let place = diagnostic.place()?;
        let [before, at, _] =
            diagnostic.line_parts()?.each_ref().map(|it| it.encode_utf16().count());
        Some(Self {
            file: place.file.to_string_lossy().into(),
            line: place.line,
            columns: (before, before + at),
            message: diagnostic.message().into(),
            is_error: diagnostic.severity() == Severity::Error,
        })
    }
}
