//! `mdspiral diverge`: plays two ROMs with one script, and shows where they part.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use mdspiral_roms_test::first_divergence;
use mdspiral_run::Playback;

use crate::rom_arguments::RomArguments;
use crate::run_arguments::RunArguments;
use crate::{Verdict, output};

/// Play two ROMs with one script; show the first tick at which they part, and who wrote what
#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    first: RomArguments,

    /// The ROM to hold against it
    #[arg(value_name = "SECOND")]
    second: PathBuf,

    /// The second ROM's profile [default: as for the first]
    #[arg(long, value_name = "FILE")]
    second_profile: Option<PathBuf>,

    /// The second ROM's symbols [default: as for the first]
    #[arg(long, value_name = "FILE")]
    second_symbols: Option<PathBuf>,

    #[command(flatten)]
    run: RunArguments,
}

impl Arguments {
    pub(crate) fn run(self) -> anyhow::Result<Verdict> {
        let second = RomArguments {
            path: self.second.clone(),
            profile: self.second_profile.clone().or_else(|| self.first.profile.clone()),
            symbols: self.second_symbols.clone().or_else(|| self.first.symbols.clone()),
        };
        let sides = [self.start(&self.first)?, self.start(&second)?];
        let (clock, last) = (sides[0].session().clock().name(), sides[0].pilot().last_time());
        let difference = first_divergence(sides)?;
        match &difference {
            Some(difference) => output::print(difference)?,
            None => output::print(format_args!("the ROMs agree up to {clock} {last}\n"))?,
        }
        Ok(Verdict::of(difference.is_none()))
    }

    fn start(&self, rom: &RomArguments) -> anyhow::Result<Playback> {
        let (game, name) = (rom.game()?, output::shown(&rom.path));
        let (session, pilot) =
            self.run.start(game).with_context(|| format!("cannot trace {name}"))?;
        let has_watches = session.columns().len() > 1;
        ensure!(has_watches, "no profile names the variables of {name}; add some with --watch");
        Ok(Playback::new(session, pilot))
    }
}
