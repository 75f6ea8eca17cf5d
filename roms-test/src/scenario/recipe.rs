//! A scenario's run without its checks, for the commands that play one.

use std::path::{Path, PathBuf};

use mdspiral_debug::Failure;
use mdspiral_game::syntax::unknown;
use mdspiral_run::{Controls, Setup};

use super::{Checks, Games, Play, Reader, ScenarioError, ScenarioFile};

/// All that it takes to play what a scenario plays.
#[derive(Clone)]
pub struct Recipe {
    /// Its start, with the ROM built and patched.
    pub setup: Setup,
    /// Its buttons and pokes.
    pub controls: Controls,
    /// How many ticks or frames it lasts. If it ends with its steps, the most that it can.
    pub rows: u32,
    /// Every file that it reads, and those that it pins.
    pub files: Vec<PathBuf>,
    /// What was done to the dump, and the assembler's and the linker's warnings.
    pub notes: Vec<String>,
}

impl Recipe {
    /// Whether a file is a scenario by its name.
    pub fn is_named_by(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
    }

    /// Reads a scenario. For a sweep, `values` gives one to each name of its `[vary]`.
    pub fn read(path: &Path, values: &[(String, String)]) -> Result<Self, ScenarioError> {
        let (file, games) = (ScenarioFile::read(path)?, Games::default());
        let reader = Reader::new(&file, &games, combination(&file, values)?);
        let controls = reader.controls()?;
        let (setup, notes) = reader.setup()?;
        // A trial start finds each mistake while its line is still known.
        Checks::read(&reader, &mut reader.switch_on(&setup, &controls)?, &controls)?;
        let files = [reader.inputs(), reader.pins()].concat();
        Ok(Self { rows: reader.rows(&controls)?, setup, controls, files, notes })
    }

    /// Plays a scenario, and gives its earliest failure that is no crash or hazard.
    pub fn first_false_check(
        path: &Path,
        values: &[(String, String)],
    ) -> Result<Option<Failure>, ScenarioError> {
        let (file, games) = (ScenarioFile::read(path)?, Games::default());
        let reader = Reader::new(&file, &games, combination(&file, values)?);
        Ok(Play::prepare(&reader, false, &|_| false)?.first_false_check())
    }
}

fn combination<'a>(
    file: &'a ScenarioFile,
    values: &[(String, String)],
) -> Result<Vec<(&'a str, String)>, ScenarioError> {
    let vary = &file.keys.vary;
    if let Some((name, _)) = values.iter().find(|(name, _)| !vary.contains_key(name)) {
        return Err(file.error(None, unknown("[vary] name", name, vary.keys().map(String::as_str))));
    }
    let pairs = vary.iter().map(|(name, field)| {
        let given = values.iter().rfind(|(other, _)| other == name).ok_or_else(|| {
            let cause = format!("it is a sweep; choose one of its runs with --with {name}=VALUE");
            file.error(Some(field.span().start), cause)
        })?;
        Ok((name.as_str(), given.1.clone()))
    });
    pairs.collect()
}
