//! The arguments of the commands that play a ROM: how long, with what input, from what start.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mdspiral_game::Game;
use mdspiral_roms_test::{Movie, read_script};
use mdspiral_run::{Clock, Controls, PadScript, Pilot, Session};

use crate::output;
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

    #[command(flatten)]
    setup: SetupArguments,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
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
    /// The files that it reads.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        let Input { input_file, movie, .. } = &self.input;
        self.setup.files().chain([input_file, movie].into_iter().filter_map(Option::as_deref))
    }

    /// Switches on, and gives the pilot that plays the input for the whole length.
    pub(crate) fn start(&self, game: Game) -> anyhow::Result<(Session, Pilot)> {
        let (clock, rows) = self.length.get();
        let controls = Controls { pokes: self.poke.clone(), ..self.input.controls()? };
        let setup = self.setup.setup(Arc::new(game), clock)?.suited_to(&controls);
        let mut session = self.setup.start(&setup)?;
        let pilot = Pilot::new(&controls, &mut session, rows)?;
        pilot.unplayed_input(clock).inspect(|note| output::message(format_args!("note: {note}")));
        Ok((session, pilot))
    }
}

impl Length {
    fn get(&self) -> (Clock, u32) {
        let frames = self.frames.map(|frames| (Clock::Frames, frames));
        frames.or(self.ticks.map(|ticks| (Clock::Ticks, ticks))).expect("the parser requires one")
    }
}

impl Input {
    fn controls(&self) -> anyhow::Result<Controls> {
        Ok(match (&self.input, &self.input_file, &self.movie) {
            (Some(script), ..) => script.parse::<PadScript>()?.into(),
            (_, Some(path), _) => read_script(path)?.into(),
            (.., Some(path)) => Movie::read(path)?.into(),
            _ => Controls::default(),
        })
    }
}
