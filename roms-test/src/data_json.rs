//! stable-retro's `data.json`, which lists a game's variables.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use mdspiral_formats::{FileError, printable};
use mdspiral_game::syntax::is_name;
use mdspiral_run::{ValueType, is_built_in_column};
use serde::Deserialize;

use crate::files::read_text;

/// Why a `data.json` gives no watches.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DataJsonError {
    /// The file cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is no JSON, or has another layout.
    #[error("not a data.json of stable-retro: {}", printable(&.0.to_string()))]
    Layout(serde_json::Error),
    /// One variable is wrong.
    #[error("`{}`: {}", printable(name), printable(cause))]
    Variable {
        /// Its name.
        name: String,
        /// What is wrong with it.
        cause: String,
    },
    /// There is nothing to watch.
    #[error("it lists no variables")]
    Empty,
}

#[derive(Deserialize)]
struct DataJson {
    info: BTreeMap<String, Entry>,
}

#[derive(Deserialize)]
struct Entry {
    address: u32,
    #[serde(rename = "type")]
    type_name: String,
}

/// The variables of a stable-retro `data.json` as `NAME=WHERE:TYPE`, in alphabetical order.
pub fn read_data_json(path: &Path) -> Result<Vec<String>, FileError<DataJsonError>> {
    let read = || {
        let file: DataJson =
            serde_json::from_str(&read_text(path)?).map_err(DataJsonError::Layout)?;
        if file.info.is_empty() {
            return Err(DataJsonError::Empty);
        }
        file.info.into_iter().map(|(name, entry)| entry.watch(name)).collect()
    };
    read().map_err(|cause| FileError::new(path, cause))
}

impl Entry {
    fn watch(self, name: String) -> Result<String, DataJsonError> {
        let Self { address, type_name } = self;
        if ValueType::of_stable_retro(&type_name).is_none() {
            let cause = format!("`{type_name}` is not a type of up to 64 bits, such as >u2");
            return Err(DataJsonError::Variable { name, cause });
        }
        let mut name = name.replace(|other: char| !other.is_ascii_alphanumeric(), "_");
        if !is_name(&name) || is_built_in_column(&name) {
            name.insert(0, '_');
        }
        Ok(format!("{name}={address:#X}:{type_name}"))
    }
}
