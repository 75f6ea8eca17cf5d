//! Finding scenarios, and running them side by side.

mod search;
mod shard_results;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::time::Instant;

use mdspiral_debug::Failure;
use mdspiral_formats::{FileError, file_identity};
use rayon::prelude::*;

pub use self::shard_results::{MergeError, ShardResults};
use crate::scenario::{
    Games, MayUpdate, Play, Provenance, Reader, ScenarioError, ScenarioFile, TestResult,
};
use crate::sweep::Sweep;
use crate::workers::{Shard, Workers};

/// The scenarios of one shard, all known to be free of mistakes.
pub struct Suite {
    files: Vec<ScenarioFile>,
    /// The scenarios of the other shards. Each shard reports only its own mistakes.
    others: Vec<ScenarioFile>,
    games: Games,
    options: TestOptions,
}

/// How to run a suite.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TestOptions {
    /// Writes the golden traces and screenshots that are missing or differ.
    pub update: bool,
    /// Keeps each run's trace and a screenshot, for a report.
    pub record: bool,
    /// The part of the scenarios to run. They are dealt out in the order of their names.
    pub shard: Shard,
    /// Values for `${NAME}` in paths, which win over the environment.
    pub variables: Vec<(String, String)>,
}

/// Why a suite cannot run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SuiteError {
    /// The first mistake of each scenario that has any.
    #[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))]
    Mistakes(Vec<ScenarioError>),
    /// A folder cannot be searched.
    #[error(transparent)]
    Search(#[from] FileError<std::io::Error>),
    /// This folder has no scenario. That must not count as a pass.
    #[error("there is no scenario in {0}; `mdspiral scenario` writes a first one")]
    Empty(String),
}

impl Suite {
    /// Reads scenario files and those in folders, and checks all that can be without running them.
    pub fn load(
        paths: &[PathBuf],
        options: TestOptions,
        workers: &Workers,
    ) -> Result<Self, SuiteError> {
        let (mut mine, mut others) = (Vec::new(), Vec::new());
        for (index, path) in search::scenarios(paths)?.into_iter().enumerate() {
            if options.shard.is_dealt(index) {
                mine.push(path);
            } else {
                others.extend(ScenarioFile::read(&path));
            }
        }
        let games = Games::new(&options.variables);
        let mut suite = Self { files: Vec::new(), others, games, options };
        let read: Vec<_> =
            workers.install(|| mine.par_iter().map(|path| suite.read(path)).collect());
        let mut mistakes = Vec::new();
        for result in read {
            result.map_or_else(|mistake| mistakes.push(mistake), |file| suite.files.push(file));
        }
        if mistakes.is_empty() { Ok(suite) } else { Err(SuiteError::Mistakes(mistakes)) }
    }

    /// How many scenarios there are.
    pub fn count(&self) -> usize {
        self.files.len()
    }

    /// The scenarios' files and all that they name, such as ROMs and golden traces.
    pub fn files(&self) -> Vec<PathBuf> {
        let readers = self.files.iter().chain(&self.others).map(|file| self.reader(file));
        readers.flat_map(|reader| [reader.inputs(), reader.pins()].concat()).collect()
    }

    /// The golden traces that the scenarios name.
    pub fn goldens(&self) -> Vec<PathBuf> {
        self.files.iter().flat_map(|file| self.reader(file).golden()).collect()
    }

    /// The screenshots that the scenarios name.
    pub fn screenshots(&self) -> Vec<PathBuf> {
        self.files.iter().flat_map(|file| self.reader(file).screenshots()).collect()
    }

    /// Whether another shard has a scenario that would not be skipped on this machine.
    pub fn others_can_run(&self) -> bool {
        self.others.iter().any(|file| file.keys.vary.is_empty() && self.reader(file).has_rom())
    }

    /// What goes into each scenario, of this shard and of the others.
    fn provenance(&self) -> BTreeMap<String, Provenance> {
        let of = |file| Provenance::of(file, [self.reader(file)].into_iter());
        self.files.iter().chain(&self.others).map(|file| (file.name.clone(), of(file))).collect()
    }

    /// Runs them in parallel, and hands their results to `take` in the order of their names.
    ///
    /// Of scenarios that pin one file, the first updates it, and the others are then held to it.
    pub fn run<E>(
        &self,
        workers: &Workers,
        mut take: impl FnMut(TestResult) -> Result<(), E>,
    ) -> Result<(), E> {
        let writers = if self.options.update { self.writers() } else { HashMap::new() };
        let (mut at_once, mut afterwards) = (Vec::new(), Vec::new());
        for (number, file) in (0..).zip(&self.files) {
            let pins = self.reader(file).pins().into_iter();
            let mut its_writers = pins.filter_map(|path| writers.get(&file_identity(&path)));
            let waits = its_writers.any(|&writer| writer != number);
            if waits { &mut afterwards } else { &mut at_once }.push((number, file));
        }
        let work = |deliver: &(dyn Fn(u64, TestResult) + Sync)| {
            let run = |(number, file): (u64, &ScenarioFile)| {
                deliver(number, self.run_one(file, &|pin| writers.get(pin) == Some(&number)));
            };
            // Taken one by one, so that the results come roughly in order.
            at_once.into_iter().par_bridge().for_each(run);
            afterwards.into_iter().for_each(run);
        };
        workers.in_order(0, work, |_, result| take(result))
    }

    /// For each pinned file, the number of the first scenario that names it and has its ROM.
    fn writers(&self) -> HashMap<PathBuf, u64> {
        let mut writers = HashMap::new();
        for (number, file) in (0..).zip(&self.files) {
            let reader = self.reader(file);
            for path in reader.pins().iter().filter(|_| reader.has_rom()) {
                writers.entry(file_identity(path)).or_insert(number);
            }
        }
        writers
    }

    fn reader<'a>(&'a self, file: &'a ScenarioFile) -> Reader<'a> {
        Reader::new(file, &self.games, Vec::new())
    }

    fn read(&self, path: &Path) -> Result<ScenarioFile, ScenarioError> {
        let file = ScenarioFile::read(path)?;
        file.require_a_check()?;
        if file.keys.vary.is_empty() {
            let reader = self.reader(&file);
            match Play::prepare(&reader, self.options.record, &|_| self.options.update) {
                Err(error) if error.lacks_rom => reader.proofread()?,
                prepared => drop(prepared?),
            }
        } else {
            Sweep::load(path, &self.options.variables)?.proofread()?;
        }
        Ok(file)
    }

    /// Links the mods a second time, so that not every patched ROM has to stay in memory.
    fn run_one(&self, file: &ScenarioFile, may_update: MayUpdate) -> TestResult {
        let started = Instant::now();
        let skipped =
            |reason: &str| TestResult { skipped: Some(reason.into()), ..TestResult::default() };
        let prepare = || Play::prepare(&self.reader(file), self.options.record, may_update);
        let result = match file.keys.vary.is_empty().then(prepare) {
            None => skipped("it is a sweep, for `mdspiral sweep`"),
            Some(Ok(play)) => play.run(),
            Some(Err(error)) if error.lacks_rom && file.keys.optional => skipped(&error.cause),
            Some(Err(error)) => {
                let hint = "  with `optional = true`, a scenario without its ROM is skipped\n";
                let details = if error.lacks_rom { hint.into() } else { String::new() };
                let failures = vec![Failure::new(error.cause, details, None)];
                TestResult { failures, ..TestResult::default() }
            }
        };
        TestResult { name: file.name.clone(), seconds: started.elapsed().as_secs_f64(), ..result }
    }
}
