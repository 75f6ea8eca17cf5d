//! Levels and seeds, and their share for one machine.

use std::num::NonZeroU32;

use mdspiral_roms_test::Shard;
use mdspiral_run::Setting;

use crate::error::Error;
use crate::place::fingerprint;
use crate::player::Player;
use crate::quest::Quest;

/// The `level` that stands for all that the profile names.
const ALL_LEVELS: &str = "all";

/// A quest for each of some levels and seeds.
pub struct Campaign {
    /// Its level may be `all`, and its seed is the first.
    pub quest: Quest,
    /// How many seeds each level gets. By default, as few as give every shard some work.
    pub seeds: Option<NonZeroU32>,
    /// The part of it to do here.
    pub shard: Shard,
}

impl Campaign {
    /// Whether it covers all levels, each of which then has a folder.
    pub fn has_all_levels(&self) -> bool {
        self.quest.level().is_some_and(|level| level.eq_ignore_ascii_case(ALL_LEVELS))
    }

    /// This shard's quests, each with its number in the whole campaign.
    pub fn quests(&self) -> Result<impl Iterator<Item = (usize, Quest)> + Clone, Error> {
        let levels = self.levels()?;
        // Mistakes in the settings and the conditions show before any folder is touched.
        Player::start(&levels[0])?;
        let seeds =
            self.seeds.map_or(self.shard.count().div_ceil(levels.len() as u32), NonZeroU32::get);
        let with_seeds = move |quest: Quest| {
            (0..seeds).map(move |step| Quest {
                seed: quest.seed.wrapping_add(step.into()),
                ..quest.clone()
            })
        };
        let quests = levels.into_iter().flat_map(with_seeds).enumerate();
        Ok(quests.filter(|&(number, _)| self.shard.is_dealt(number)))
    }

    /// Equal for the shards of one campaign.
    pub(crate) fn identity(&self) -> u64 {
        let Quest { setup, goal, never, against, budget_frames, seed, stops_at_goal } = &self.quest;
        let roms =
            [Some(&setup.game), against.as_ref()].map(|game| game.map(|it| it.rom().bytes()));
        let start = (roms, &setup.settings, &setup.save_ram, &setup.snapshot);
        fingerprint((start, goal, never, budget_frames, seed, stops_at_goal, self.seeds))
    }

    fn levels(&self) -> Result<Vec<Quest>, Error> {
        if !self.has_all_levels() {
            return Ok(vec![self.quest.clone()]);
        }
        let game = &self.quest.setup.game;
        let levels = game.profile().and_then(|profile| profile.trace().levels.as_ref());
        let names = levels.into_iter().flat_map(|levels| levels.names.keys());
        let quest_of = |name: &String| {
            if !is_folder_name(name) {
                return Err(Error::Levels(format!("the level `{name}` cannot name a folder")));
            }
            let mut quest = self.quest.clone();
            quest.setup.settings.retain(|(setting, _)| *setting != Setting::Level);
            Ok(Quest { setup: quest.setup.with(Setting::Level, name), ..quest })
        };
        let quests = names.map(quest_of).collect::<Result<Vec<_>, _>>()?;
        if quests.is_empty() {
            return Err(Error::Levels(format!(
                "no profile names the levels of {}",
                game.description()
            )));
        }
        Ok(quests)
    }
}

pub(crate) fn is_folder_name(level: &str) -> bool {
    !level.is_empty() && level.chars().all(|it| it.is_alphanumeric() || "_- ".contains(it))
}
