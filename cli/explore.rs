//! `mdspiral explore`: plays a ROM with no script, and writes what it meets as scenarios.

use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use mdspiral_explore::{Campaign, Outcome, Progress, Quest, Results, Sources};
use mdspiral_roms_test::{Shard, Workers};
use mdspiral_run::{Clock, Setting, Setup};

use crate::interrupt::Interrupt;
use crate::rom_arguments::RomArguments;
use crate::setup_arguments::SetupArguments;
use crate::{Verdict, output};

const PROGRESS_BAR: &str = "{prefix} {wide_bar} {human_pos}/{human_len} frames, {msg}";
/// The profile's condition that is the goal unless another is given.
const DEFAULT_GOAL: &str = "finished";
/// These cannot be judged by a search, which goes on from snapshots.
const HAZARDS_FROM_POWER_ON: [&str; 2] = ["uninitialised", "tmss"];

/// Play a ROM with no script: win its levels, and write each fault as a failing scenario
#[derive(clap::Args)]
#[command(mut_arg("path", |it| it.required(false).required_unless_present("merge")))]
pub(crate) struct Arguments {
    #[command(flatten)]
    rom: Option<RomArguments>,

    /// The folder for goal.toml, finding-N.toml and index.html
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    /// The condition to reach [default: the profile's `finished`]
    #[arg(long, value_name = "CONDITION", allow_hyphen_values = true)]
    goal: Option<String>,

    /// A condition that is a fault
    #[arg(long, value_name = "CONDITION", allow_hyphen_values = true)]
    never: Vec<String>,

    /// Hazards that are no findings, by the names that `lint` has for them, or `all`
    #[arg(long, value_name = "HAZARD", value_delimiter = ',')]
    skip: Vec<String>,

    /// An older build; play that differs from its play is a finding
    #[arg(long, value_name = "OLD_ROM")]
    against: Option<PathBuf>,

    /// The older build's symbols
    #[arg(long, value_name = "FILE", requires = "against")]
    against_symbols: Option<PathBuf>,

    /// How many frames to emulate for each level and seed
    #[arg(long, value_name = "FRAMES", default_value = "2000000")]
    budget: NonZeroU64,

    /// Leave a level once its goal is reached, and do not hunt on
    #[arg(long)]
    stop_at_goal: bool,

    /// The same seed gives the same files
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,

    /// Search each level with so many seeds, from --seed on [default: 1, or enough for all shards]
    #[arg(long, value_name = "N")]
    seeds: Option<NonZeroU32>,

    /// Do only the I-th of N parts of the levels and seeds
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// Play nothing, but join the folders of all shards
    #[arg(long, value_name = "DIR", num_args = 1..)]
    #[arg(conflicts_with_all = ["path", "goal", "never", "against", "budget", "seed", "seeds", "shard", "level"])]
    merge: Vec<PathBuf>,

    /// How many threads to use [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    #[command(flatten)]
    setup: SetupArguments,
}

impl Arguments {
    pub(crate) fn run(self, interrupt: &Interrupt) -> anyhow::Result<Verdict> {
        let results = match &self.rom {
            Some(rom) => self.explore(rom, interrupt)?,
            None => Results::merge(&self.merge)?,
        };
        results.write(&self.output)?;
        let levels = results.levels();
        for outcome in &levels {
            output::print(summary(
                outcome,
                &results.folder_of(outcome.level.as_deref(), &self.output),
            ))?;
        }
        output::message(format_args!("see {}", output::shown(&self.output.join("index.html"))));
        Ok(Verdict::of(levels.iter().all(Outcome::is_clean)))
    }

    fn explore(&self, rom: &RomArguments, interrupt: &Interrupt) -> anyhow::Result<Results> {
        let shard = self.shard.unwrap_or_default();
        let campaign = Campaign { quest: self.quest(rom)?, seeds: self.seeds, shard };
        let (sources, workers) = (self.sources(rom), Workers::new(self.jobs)?);
        let mut results = Results::new(&campaign, sources.clone());
        let quests = campaign.quests()?;
        interrupt.postpone();
        quests.clone().try_for_each(|(_, quest)| results.prepare(quest.level(), &self.output))?;
        for (number, quest) in quests {
            let bar = ProgressBar::new(quest.budget_frames);
            bar.set_style(ProgressStyle::with_template(PROGRESS_BAR)?);
            bar.set_prefix(mdspiral_formats::printable(quest.level().unwrap_or_default()));
            let outcome = quest.explore(&sources, &workers, |progress| {
                bar.set_position(progress.frames);
                bar.set_message(describe(progress));
                if interrupt.has_come() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
            bar.finish_and_clear();
            let outcome = outcome?;
            if campaign.has_all_levels() || self.seeds.is_some() {
                output::message(format_args!("seed {}, {}", quest.seed, headline(&outcome)));
            }
            results.add(number, outcome);
            if interrupt.has_come() {
                output::message("interrupted; writing what has been found so far");
                break;
            }
        }
        // An interrupted shard must not pass for a whole one.
        if self.shard.is_some() && !interrupt.has_come() {
            output::create_folder(&self.output)?;
            results.write_shard(&self.output)?;
        }
        Ok(results)
    }

    fn quest(&self, rom: &RomArguments) -> anyhow::Result<Quest> {
        let game = Arc::new(rom.game()?);
        let has_counter = self.setup.names_tick_counter()
            || game.profile().is_some_and(|profile| profile.trace().tick.is_some());
        let clock = if has_counter { Clock::Ticks } else { Clock::Frames };
        let setup = self.setup.over(Setup::new(game.clone(), clock))?;
        let setup = setup.with_each(Setting::Lint, self.hazards());
        let has_default =
            game.profile().is_some_and(|it| it.conditions().contains_key(DEFAULT_GOAL));
        let goal = self.goal.clone().or(has_default.then(|| DEFAULT_GOAL.into()));
        ensure!(
            goal.is_some() || !self.stop_at_goal,
            "--stop-at-goal needs a --goal for this game"
        );
        if goal.is_none() {
            output::message(
                "note: no profile says when this game is won, so there is no goal; see --goal",
            );
        }
        let against = self.against.as_ref().map(|path| {
            let symbols = self.against_symbols.clone();
            let old = RomArguments::new(path, rom.profile.clone(), symbols);
            old.game().map(Arc::new).context("cannot read the old build")
        });
        Ok(Quest {
            setup,
            goal,
            never: self.never.clone(),
            against: against.transpose()?,
            budget_frames: self.budget.get(),
            seed: self.seed,
            stops_at_goal: self.stop_at_goal,
        })
    }

    /// The text of [`Setting::Lint`].
    fn hazards(&self) -> Option<String> {
        let skipped = self.skip.iter().map(|name| name.trim()).chain(HAZARDS_FROM_POWER_ON);
        let has_any = !self.skip.iter().any(|name| name.eq_ignore_ascii_case("all"));
        has_any.then(|| skipped.map(|name| format!("-{name}")).collect::<Vec<_>>().join(","))
    }

    fn sources(&self, rom: &RomArguments) -> Sources {
        let mut sources = Sources::default();
        let given = [("profile", &rom.profile), ("symbols", &rom.symbols)];
        let given = given.into_iter().chain(self.setup.state_files());
        let given = given.filter_map(|(key, path)| Some((key, path.as_ref()?)));
        let rom_key = if mdspiral_build::is_source(&rom.path) { "source" } else { "rom" };
        for (key, path) in [(rom_key, &rom.path)].into_iter().chain(given) {
            match path.exists() {
                true => sources.files.push((key.into(), path.clone())),
                false => sources.bundled.push((key.into(), path.to_string_lossy().into())),
            }
        }
        sources
    }
}

fn describe(Progress { distance_pixels, has_won, suspects, .. }: Progress) -> String {
    let won = if has_won { ", won" } else { "" };
    format!("{distance_pixels} px far{won}, faults: {suspects}")
}

fn headline(outcome: &Outcome) -> String {
    let level = outcome.level.as_ref().map(|level| format!("{level}: ")).unwrap_or_default();
    let goal = match (&outcome.win, &outcome.attempt) {
        (Some(run), _) => format!("goal reached after {} frames", run.found_after_frames),
        (_, Some(run)) => format!("goal not reached, stopped at {}", run.end()),
        _ if outcome.frames == 0 => "play never began".into(),
        _ => "no goal".into(),
    };
    let count = outcome.findings.len();
    let plural = if count == 1 { "" } else { "s" };
    format!("{level}{goal}; {count} finding{plural} in {} frames", outcome.frames)
}

fn summary(outcome: &Outcome, folder: &Path) -> String {
    let files = outcome
        .files()
        .map(|(name, run)| format!("  {}: {}\n", output::shown(&folder.join(name)), run.summary));
    let notes = outcome.notes.iter().map(|note| format!("  note: {note}\n"));
    format!("{}\n{}", headline(outcome), files.chain(notes).collect::<String>())
}
