//! The arguments of the commands that play a ROM: how long, with what input, from what start.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use mdspiral_roms_test::scenario::Recipe;
use mdspiral_roms_test::{Movie, read_script};
use mdspiral_run::{Clock, Controls, PadScript, Pilot, Session, Setting, Setup};

use crate::output;
use crate::rom_arguments::RomArguments;
use crate::setup_arguments::SetupArguments;

#[derive(clap::Args)]
pub(crate) struct RunArguments {
    #[command(flatten)]
    length: Length,

    #[command(flatten)]
    input: Input,

    /// Write to RAM before a tick or frame, as in "100:rings=50" or "1-300:u8[$FFFE2D]=1"
    #[arg(long, value_name = "WHEN:NAME=VALUE")]
    poke: Vec<String>,

    /// When a sweep's file stands in place of the ROM, the value of one of its names
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value)]
    with: Vec<(String, String)>,

    #[command(flatten)]
    setup: SetupArguments,
}

/// A run that is ready for its first frame.
pub(crate) struct Start {
    pub(crate) session: Session,
    /// Plays the input for the whole length.
    pub(crate) pilot: Pilot,
    /// Every file that it was made from.
    pub(crate) inputs: Vec<PathBuf>,
}

#[derive(clap::Args)]
#[group(multiple = false)]
struct Length {
    /// Run for N frames, with a row for each
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,

    /// Boot the game, then run for N passes of its main loop, with a row for each
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    ticks: Option<u32>,
}

#[derive(clap::Args)]
#[group(multiple = false)]
struct Input {
    /// A pad script, such as "68-248:Right 249:A+Down"
    #[arg(long, value_name = "SCRIPT")]
    input: Option<String>,

    /// A text file that holds a pad script
    #[arg(long, value_name = "FILE")]
    input_file: Option<PathBuf>,

    /// A BizHawk .bk2 or Gens .gmv to play from power-on
    #[arg(long, value_name = "FILE")]
    movie: Option<PathBuf>,
}

impl RunArguments {
    /// Switches on. `rom` may name a scenario, whose keys the flags then add to or replace.
    pub(crate) fn start(&self, rom: &RomArguments) -> anyhow::Result<Start> {
        self.start_with(rom, None)
    }

    /// As [`Self::start`], with a setting that only this command has a flag for.
    pub(crate) fn start_with(
        &self,
        rom: &RomArguments,
        setting: Option<(Setting, String)>,
    ) -> anyhow::Result<Start> {
        let mut recipe = self.recipe(rom, self.length.get())?;
        recipe.setup.settings.extend(setting);
        self.start_from(recipe, rom)
    }

    /// As [`Self::start_with`], but a ROM needs no length. It counts frames unless a flag needs ticks.
    pub(crate) fn start_open_ended(
        &self,
        rom: &RomArguments,
        setting: Option<(Setting, String)>,
    ) -> anyhow::Result<Start> {
        if self.has_length() || Recipe::is_named_by(&rom.path) {
            return self.start_with(rom, setting);
        }
        let mut recipe = self.recipe(rom, Some((Clock::Frames, u32::MAX)))?;
        let given = self.setup.over(recipe.setup.clone())?.settings;
        if given.iter().any(|(setting, _)| Setting::OF_TICKS.contains(setting)) {
            recipe.setup.clock = Clock::Ticks;
        }
        recipe.setup.settings.extend(setting);
        self.start_from(recipe, rom)
    }

    pub(crate) fn has_length(&self) -> bool {
        self.length.get().is_some()
    }

    /// The values of a sweep's names.
    pub(crate) fn varied(&self) -> &[(String, String)] {
        &self.with
    }

    /// Switches on two games for one run. A scenario on one side only is played on both.
    pub(crate) fn start_both(&self, roms: [&RomArguments; 2]) -> anyhow::Result<[Start; 2]> {
        let [first, second] = roms.map(|rom| Recipe::is_named_by(&rom.path));
        if first == second {
            return Ok([self.start(roms[0])?, self.start(roms[1])?]);
        }
        let recipe = self.recipe(roms[usize::from(second)], self.length.get())?;
        let start = |rom: &RomArguments| {
            let mut recipe = recipe.clone();
            if !Recipe::is_named_by(&rom.path) {
                recipe.setup.game = rom.game()?.into();
                recipe.files.extend(rom.companions().chain([&rom.path]).cloned());
                recipe.notes.clear();
            }
            self.start_from(recipe, rom)
        };
        Ok([start(roms[0])?, start(roms[1])?])
    }

    /// A scenario's, or for a ROM one with nothing but the length.
    fn recipe(&self, rom: &RomArguments, length: Option<(Clock, u32)>) -> anyhow::Result<Recipe> {
        if Recipe::is_named_by(&rom.path) {
            ensure!(
                rom.profile.is_none() && rom.symbols.is_none(),
                "a scenario names its own profile and symbols; leave out these flags"
            );
            return Ok(Recipe::read(&rom.path, &self.with)?);
        }
        ensure!(self.with.is_empty(), "--with needs a sweep's .toml file in place of the ROM");
        let Some((clock, rows)) = length else {
            bail!("say how long to run, with --ticks N or --frames N")
        };
        Ok(Recipe {
            setup: Setup::new(rom.game()?, clock),
            controls: Controls::default(),
            rows,
            files: rom.companions().chain([&rom.path]).cloned().collect(),
            notes: Vec::new(),
        })
    }

    fn start_from(&self, recipe: Recipe, rom: &RomArguments) -> anyhow::Result<Start> {
        recipe.notes.iter().for_each(output::message);
        let start = || {
            let (clock, controls) = (recipe.setup.clock, self.controls(recipe.controls)?);
            let (given_clock, rows) = self.length.get().unwrap_or((clock, recipe.rows));
            ensure!(given_clock == clock, "it counts {0}s, so its length is --{0}s", clock.name());
            let mut session =
                self.setup.start(&self.setup.over(recipe.setup)?.suited_to(&controls))?;
            let pilot = Pilot::new(&controls, &mut session, rows)?;
            pilot.unplayed_input(clock).inspect(|it| output::message(format_args!("note: {it}")));
            let inputs = recipe.files.into_iter().chain(self.files().map(PathBuf::from)).collect();
            Ok(Start { session, pilot, inputs })
        };
        start().with_context(|| format!("cannot run {}", output::shown(&rom.path)))
    }

    /// Input from a flag replaces all of a scenario's buttons. Pokes add to its own.
    fn controls(&self, base: Controls) -> anyhow::Result<Controls> {
        let ends_with_steps = base.ends_with_steps && self.length.get().is_none();
        let pokes = [&base.pokes[..], &self.poke].concat();
        let buttons = self.input.controls()?;
        ensure!(buttons.is_none() || !ends_with_steps, "without its steps it needs --ticks N");
        Ok(Controls { pokes, ends_with_steps, ..buttons.unwrap_or(base) })
    }

    fn files(&self) -> impl Iterator<Item = &Path> {
        let Input { input_file, movie, .. } = &self.input;
        self.setup.files().chain([input_file, movie].into_iter().filter_map(Option::as_deref))
    }
}

impl Length {
    fn get(&self) -> Option<(Clock, u32)> {
        let frames = self.frames.map(|frames| (Clock::Frames, frames));
        frames.or(self.ticks.map(|ticks| (Clock::Ticks, ticks)))
    }
}

impl Input {
    fn controls(&self) -> anyhow::Result<Option<Controls>> {
        Ok(match (&self.input, &self.input_file, &self.movie) {
            (Some(script), ..) => Some(script.parse::<PadScript>()?.into()),
            (_, Some(path), _) => Some(read_script(path)?.into()),
            (.., Some(path)) => Some(Movie::read(path)?.into()),
            _ => None,
        })
    }
}

fn name_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, as in turn=56")?;
    Ok((name.trim().into(), value.trim().into()))
}
