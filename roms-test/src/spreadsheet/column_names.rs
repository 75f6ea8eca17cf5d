//! A header's names, found in constant time and in any letter case.

use std::collections::HashMap;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<String>", into = "Vec<String>")]
pub(crate) struct ColumnNames {
    names: Vec<String>,
    /// By the name in lower case.
    positions: HashMap<String, usize>,
}

impl ColumnNames {
    pub(crate) fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let names: Vec<String> = names.into_iter().map(Into::into).collect();
        let positions = names.iter().enumerate().rev();
        let positions = positions.map(|(index, name)| (name.to_ascii_lowercase(), index)).collect();
        Self { names, positions }
    }

    /// Where the first column of this name stands.
    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(&name.to_ascii_lowercase()).copied()
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    /// A name that stands there for the second time.
    pub(super) fn repeated(&self) -> Option<&str> {
        let mut names = self.names.iter().enumerate();
        names.find(|&(index, name)| self.position(name) != Some(index)).map(|it| it.1.as_str())
    }
}

impl Deref for ColumnNames {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.names
    }
}

impl From<Vec<String>> for ColumnNames {
    fn from(names: Vec<String>) -> Self {
        Self::new(names)
    }
}

impl From<ColumnNames> for Vec<String> {
    fn from(columns: ColumnNames) -> Self {
        columns.names
    }
}
