//! The subcommands, and the arguments that they share.

pub(crate) mod bench;
pub(crate) mod compare;
pub(crate) mod trace;

use std::path::PathBuf;

use mdspiral_formats::Rom;
use mdspiral_game::{Game, Profile};
use mdspiral_peers::Peer;
use mdspiral_run::{Clock, Controls, PadScript, Setting, Setup};

#[derive(clap::Args)]
struct Peers {
    /// The `stable_retro` folder that `pip install stable-retro` made.
    #[arg(long = "peers", env = Peer::FOLDER_VARIABLE, value_name = "DIR")]
    folder: PathBuf,
}

/// What to play. The options mean what they do for `mdspiral trace`.
#[derive(clap::Args)]
struct Play {
    rom: PathBuf,
    #[arg(long, value_name = "N", required_unless_present = "ticks", conflicts_with = "ticks")]
    frames: Option<usize>,
    #[arg(long, value_name = "N")]
    ticks: Option<usize>,
    #[arg(long, value_name = "SCRIPT", default_value = "")]
    input: PadScript,
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,
    #[arg(long, value_name = "NAME=WHERE:TYPE")]
    watch: Vec<String>,
    #[arg(long, value_name = "CONDITION")]
    start: Option<String>,
    #[arg(long, value_name = "WHERE:TYPE")]
    tick: Option<String>,
    #[arg(long, value_name = "TIME:NAME=VALUE")]
    poke: Vec<String>,
    #[arg(long)]
    level: Option<String>,
    #[arg(long)]
    six_buttons: bool,
}

impl Play {
    fn setup(&self) -> anyhow::Result<Setup> {
        let profile = self.profile.as_deref().map(Profile::load).transpose()?;
        let game = mdspiral_survey::complete(Game::identify(&Rom::read(&self.rom)?, profile, None));
        let clock = if self.ticks.is_some() { Clock::Ticks } else { Clock::Frames };
        Ok(Setup::new(game, clock)
            .with_each(Setting::Column, &self.watch)
            .with_each(Setting::Tick, &self.tick)
            .with_each(Setting::Start, &self.start)
            .with_each(Setting::Level, &self.level))
    }

    fn rows(&self) -> usize {
        self.frames.or(self.ticks).unwrap_or_default()
    }

    fn six_buttons(&self) -> bool {
        self.six_buttons || self.input.needs_six_buttons().contains(&true)
    }

    fn controls(&self) -> Controls {
        Controls { pokes: self.poke.clone(), ..self.input.clone().into() }
    }
}
