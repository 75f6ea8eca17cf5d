//! Finding the scenarios that some paths lead to.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use mdspiral_formats::{FileError, file_identity};

use super::SuiteError;
use crate::files::shown;
use crate::scenario::{Recipe, ScenarioFile, name_of};

/// Each scenario once, in the order of their names. A path is a scenario or a folder of them.
pub(super) fn scenarios(paths: &[PathBuf]) -> Result<Vec<PathBuf>, SuiteError> {
    let mut found = Vec::new();
    for path in paths {
        let count_before = found.len();
        if path.is_dir() {
            search(path, &mut HashSet::new(), &mut found)?;
        } else {
            found.push(path.clone());
        }
        if found.len() == count_before {
            return Err(SuiteError::Empty(shown(path)));
        }
    }
    found.sort_by_cached_key(|path| name_of(path));
    // A link to a scenario in another folder is a scenario of its own: its paths start there.
    let mut seen = HashSet::new();
    found.retain(|path| seen.insert([path, path.parent().unwrap_or(path)].map(file_identity)));
    Ok(found)
}

/// Follows links, but enters no folder twice.
fn search(
    folder: &Path,
    visited: &mut HashSet<PathBuf>,
    found: &mut Vec<PathBuf>,
) -> Result<(), SuiteError> {
    if !visited.insert(file_identity(folder)) {
        return Ok(());
    }
    let entries =
        fs::read_dir(folder).and_then(|entries| entries.map(|it| Ok(it?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(|cause| FileError::new(folder, cause))?;
    paths.sort_by_cached_key(|path| (path.is_symlink(), path.clone()));
    for path in &paths {
        let path = path.strip_prefix(".").unwrap_or(path);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with('.') || name == "target" {
            continue;
        }
        let is_toml = Recipe::is_named_by(path);
        match fs::metadata(path) {
            Ok(it) if it.is_dir() => search(path, visited, found)?,
            Ok(it) if it.is_file() && is_toml && !ScenarioFile::is_something_else(path) => {
                found.push(path.into());
            }
            // A broken link that may have led to scenarios.
            Err(cause) if is_toml || path.extension().is_none() => {
                return Err(FileError::new(path, cause).into());
            }
            _ => {}
        }
    }
    Ok(())
}
