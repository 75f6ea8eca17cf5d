//! The outcomes of a campaign, and the folder that shows them.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use mdspiral_formats::{WholeFile, read_file};
use mdspiral_roms_test::Shard;
use serde::{Deserialize, Serialize};

use crate::campaign::Campaign;
use crate::error::Error;
use crate::examiner::{SIGNATURE, Sources};
use crate::outcome::Outcome;
use crate::pages;

const PAGE_FILE: &str = "index.html";
const SHARD_FILE: &str = "shard.msgpack";
const MAX_FILE_BYTES: usize = 1 << 30;

/// The outcomes of a campaign, or of one shard of it.
#[derive(Serialize, Deserialize)]
pub struct Results {
    game: String,
    sources: Sources,
    has_level_folders: bool,
    identity: u64,
    shard: Shard,
    /// By each quest's number in the campaign.
    outcomes: BTreeMap<usize, Outcome>,
}

impl Results {
    /// With no outcome yet.
    pub fn new(campaign: &Campaign, sources: Sources) -> Self {
        Self {
            game: campaign.quest.setup.game.description(),
            sources,
            has_level_folders: campaign.has_all_levels(),
            identity: campaign.identity(),
            shard: campaign.shard,
            outcomes: BTreeMap::new(),
        }
    }

    /// Joins what all shards of one campaign have [left](Self::write_shard) in their folders.
    pub fn merge(folders: &[PathBuf]) -> Result<Self, Error> {
        let mut shards =
            folders.iter().map(|it| Self::read_shard(it)).collect::<Result<Vec<_>, _>>()?;
        let mut merged = shards.pop().ok_or_else(|| Error::Merge("there are no shards".into()))?;
        let mut numbers = vec![merged.shard.number()];
        for other in shards {
            if (other.identity, other.shard.count()) != (merged.identity, merged.shard.count()) {
                return Err(Error::Merge(
                    "the shards are of different ROMs, flags or releases".into(),
                ));
            }
            numbers.push(other.shard.number());
            merged.outcomes.extend(other.outcomes);
        }
        numbers.sort_unstable();
        if !numbers.iter().copied().eq(1..=merged.shard.count()) {
            let count = merged.shard.count();
            return Err(Error::Merge(format!(
                "it takes each of {count} shards once, not {numbers:?}"
            )));
        }
        Ok(Self { shard: Shard::default(), ..merged })
    }

    /// Takes in the outcome of the quest with this number.
    pub fn add(&mut self, number: usize, outcome: Outcome) {
        self.outcomes.insert(number, outcome);
    }

    /// One outcome for each level, in which its seeds are joined.
    pub fn levels(&self) -> Vec<Outcome> {
        let mut levels: Vec<Outcome> = Vec::new();
        for outcome in self.outcomes.values().cloned() {
            match levels.last_mut().filter(|latest| latest.level == outcome.level) {
                Some(latest) => latest.absorb(outcome),
                None => levels.push(outcome),
            }
        }
        levels
    }

    /// Where a level's files go.
    pub fn folder_of(&self, level: Option<&str>, folder: &Path) -> PathBuf {
        level.filter(|_| self.has_level_folders).map_or(folder.into(), |level| folder.join(level))
    }

    /// Makes a level's folder, and refuses one in which a scenario of the user's is in the way.
    pub fn prepare(&self, level: Option<&str>, folder: &Path) -> Result<(), Error> {
        let its_folder = self.folder_of(level, folder);
        fs::create_dir_all(&its_folder).map_err(Error::of_file(&its_folder))?;
        let page = its_folder.join(PAGE_FILE);
        WholeFile::create(&page).map_err(Error::of_file(&page))?;
        earlier_scenarios(&its_folder).map(drop)
    }

    /// Writes the scenarios and pages. Those of an earlier search of the same levels are removed.
    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        let levels = self.levels();
        for outcome in &levels {
            self.prepare(outcome.level.as_deref(), folder)?;
            let folder = self.folder_of(outcome.level.as_deref(), folder);
            let mut stale = earlier_scenarios(&folder)?;
            for (name, run) in outcome.files() {
                let path = folder.join(name);
                write(&path, self.sources.scenario(run, &folder).as_bytes())?;
                stale.retain(|other| *other != path);
            }
            stale
                .iter()
                .try_for_each(|path| fs::remove_file(path).map_err(Error::of_file(path)))?;
            write(&folder.join(PAGE_FILE), pages::level(&self.game, outcome).as_bytes())?;
        }
        if self.has_level_folders || levels.is_empty() {
            fs::create_dir_all(folder).map_err(Error::of_file(folder))?;
            write(&folder.join(PAGE_FILE), pages::overview(&self.game, &levels).as_bytes())?;
        }
        Ok(())
    }

    /// Writes the file that [`Self::merge`] reads.
    pub fn write_shard(&self, folder: &Path) -> Result<(), Error> {
        let path = folder.join(SHARD_FILE);
        let bytes = rmp_serde::to_vec_named(self).map_err(io::Error::other);
        write(&path, &bytes.map_err(Error::of_file(&path))?)
    }

    fn read_shard(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(SHARD_FILE);
        let bytes = read_file(&path, MAX_FILE_BYTES).map_err(Error::of_file(&path))?;
        let is_sound = |it: &Self| {
            let mut levels = it.outcomes.values().filter_map(|outcome| outcome.level.as_deref());
            !it.has_level_folders || levels.all(crate::campaign::is_folder_name)
        };
        let results = rmp_serde::from_slice(&bytes).ok().filter(is_sound);
        results.ok_or_else(|| Error::Merge(format!("{} is damaged", path.display())))
    }
}

/// The scenarios that an earlier search has left in a folder.
fn earlier_scenarios(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).map_err(Error::of_file(folder))? {
        let path = entry.map_err(Error::of_file(folder))?.path();
        if !path.file_name().and_then(|name| name.to_str()).is_some_and(is_scenario_name) {
            continue;
        }
        let text = read_file(&path, MAX_FILE_BYTES).map_err(Error::of_file(&path))?;
        if !text.starts_with(format!("# {SIGNATURE}").as_bytes()) {
            return Err(Error::InTheWay(path));
        }
        paths.push(path);
    }
    Ok(paths)
}

fn is_scenario_name(name: &str) -> bool {
    let number = name.strip_prefix("finding-").and_then(|rest| rest.strip_suffix(".toml"));
    ["goal.toml", "furthest.toml"].contains(&name)
        || number.is_some_and(|it| it.parse::<u32>().is_ok())
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || {
        let mut file = WholeFile::create(path)?;
        file.write_all(bytes)?;
        file.finish()
    };
    write().map_err(Error::of_file(path))
}
