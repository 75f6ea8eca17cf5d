//! One shard's results as a file, and putting the shards together again.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use mdspiral_formats::{FileError, decode_text, printable};
use serde::{Deserialize, Serialize};

use super::Suite;
use crate::files::shown;
use crate::scenario::{Provenance, TestResult};
use crate::workers::Shard;

const FORMAT_VERSION: u32 = 2;

/// What `mdspiral test --results` writes.
#[derive(Debug, Serialize, Deserialize)]
pub struct ShardResults {
    mdspiral_results: u32,
    shard: Shard,
    /// Every scenario of every shard, as this one saw it. Version 1 does not have it.
    #[serde(default)]
    suite: BTreeMap<String, Provenance>,
    scenarios: Vec<TestResult>,
}

/// Why shards do not make a whole.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MergeError {
    /// A file is unreadable, or does not belong with the others.
    #[error(transparent)]
    File(#[from] FileError<io::Error>),
    /// No file holds this shard.
    #[error("shard {0} is missing")]
    Missing(Shard),
    /// Two shards ran this scenario, so they saw different sets of files.
    #[error("{} is in two shards; all must run the same paths of the same commit", printable(.0))]
    Overlap(String),
    /// Only one of two files knows this scenario.
    #[error(
        "{} is in the run of {known_to}, but not in that of {unknown_to}; \
         all shards must run the same paths of the same commit",
        printable(scenario)
    )]
    OtherSuite {
        /// Its name.
        scenario: String,
        /// The file that knows it.
        known_to: String,
        /// The file that does not.
        unknown_to: String,
    },
    /// Two files were made from different inputs.
    #[error("{one} and {other} were made from different {what}, for {}", printable(scenario))]
    Mixed {
        /// The first file.
        one: String,
        /// The second.
        other: String,
        /// What differs.
        what: &'static str,
        /// The first scenario for which it does.
        scenario: String,
    },
    /// No file has a result for this scenario.
    #[error("no shard has a result for {}", printable(.0))]
    NoResult(String),
}

/// What is known of each scenario so far, and from which file.
type Known<'a> = BTreeMap<String, (Provenance, &'a Path)>;

impl ShardResults {
    /// The results of one shard. With its suite, a merge can tell whether other shards fit.
    pub fn new(shard: Shard, suite: Option<&Suite>, scenarios: Vec<TestResult>) -> Self {
        let suite = suite.map(Suite::provenance).unwrap_or_default();
        Self { mdspiral_results: FORMAT_VERSION, shard, suite, scenarios }
    }

    /// Reads every shard of one run, and gives the results as one run would have.
    pub fn merge(paths: &[PathBuf]) -> Result<Self, MergeError> {
        let (mut shards, mut known, mut scenarios) = (Vec::new(), Known::new(), Vec::new());
        for path in paths {
            let part = Self::read(path, &shards).map_err(|cause| FileError::new(path, cause))?;
            part.agree_with(&mut known, path)?;
            shards.push(part.shard);
            scenarios.extend(part.scenarios);
        }
        let count = shards.first().copied().unwrap_or_default().count;
        let mut all =
            (1..=count.get()).filter_map(|it| Some(Shard { number: it.try_into().ok()?, count }));
        if let Some(missing) = all.find(|shard| !shards.contains(shard)) {
            return Err(MergeError::Missing(missing));
        }
        scenarios.sort_by(|one, other| one.name.cmp(&other.name));
        if let Some(pair) = scenarios.windows(2).find(|pair| pair[0].name == pair[1].name) {
            return Err(MergeError::Overlap(pair[0].name.clone()));
        }
        let has_result = |name: &String| scenarios.binary_search_by(|it| it.name.cmp(name)).is_ok();
        if let Some(name) = known.keys().find(|name| !has_result(name)) {
            return Err(MergeError::NoResult(name.clone()));
        }
        let suite = known.into_iter().map(|(name, (provenance, _))| (name, provenance)).collect();
        Ok(Self { suite, ..Self::new(Shard::default(), None, scenarios) })
    }

    /// In the order of their names.
    pub fn scenarios(&self) -> &[TestResult] {
        &self.scenarios
    }

    /// Writes the file, which is JSON.
    pub fn write(&self, destination: impl Write) -> io::Result<()> {
        Ok(serde_json::to_writer(destination, self)?)
    }

    /// Checks that this shard saw the same scenarios and inputs as the earlier ones, in `known`.
    fn agree_with<'a>(&self, known: &mut Known<'a>, path: &'a Path) -> Result<(), MergeError> {
        let other_suite = |scenario: &String, known_to, unknown_to| MergeError::OtherSuite {
            scenario: scenario.clone(),
            known_to: shown(known_to),
            unknown_to: shown(unknown_to),
        };
        let earlier_file = known.values().next().map(|&(_, file)| file);
        if let Some(earlier_file) = earlier_file.filter(|_| !self.suite.is_empty()) {
            if let Some(name) = self.suite.keys().find(|name| !known.contains_key(*name)) {
                return Err(other_suite(name, path, earlier_file));
            }
            if let Some(name) = known.keys().find(|name| !self.suite.contains_key(*name)) {
                return Err(other_suite(name, earlier_file, path));
            }
        }
        for (name, &provenance) in &self.suite {
            let earlier = known.entry(name.clone()).or_insert((provenance, path));
            if let Some(what) = provenance.difference(earlier.0) {
                let (one, other) = (shown(earlier.1), shown(path));
                return Err(MergeError::Mixed { one, other, what, scenario: name.clone() });
            }
            if !earlier.0.knows_game() {
                *earlier = (provenance, path);
            }
        }
        Ok(())
    }

    fn read(path: &Path, earlier: &[Shard]) -> io::Result<Self> {
        let unfit = |cause: String| io::Error::new(io::ErrorKind::InvalidData, printable(&cause));
        let part: Self = serde_json::from_str(&decode_text(&fs::read(path)?)).map_err(|error| {
            unfit(format!("not a file from `mdspiral test --results`: {error}"))
        })?;
        if part.mdspiral_results > FORMAT_VERSION {
            return Err(unfit("a later version of mdspiral wrote it".into()));
        }
        match earlier.iter().find(|it| it.count != part.shard.count || **it == part.shard) {
            Some(other) => {
                Err(unfit(format!("it is shard {}, and an earlier file is {other}", part.shard)))
            }
            None => Ok(part),
        }
    }
}
