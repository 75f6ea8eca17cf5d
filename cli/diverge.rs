//! `mdspiral diverge`: plays two ROMs with one script, and shows where they part.

use std::path::PathBuf;

use anyhow::ensure;
use mdspiral_build::is_source;
use mdspiral_debug::Failure;
use mdspiral_roms_test::scenario::Recipe;
use mdspiral_roms_test::{first_differing_picture, first_divergence};
use mdspiral_run::Playback;

use crate::destinations::{self, Format};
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

    /// Compare the pictures, and not the watched values
    #[arg(long)]
    pictures: bool,

    /// Save the first two pictures that differ, beside a mask of where they do
    #[arg(long, value_name = "F.png", requires = "pictures")]
    screenshot: Option<PathBuf>,

    #[command(flatten)]
    run: RunArguments,
}

impl Arguments {
    pub(crate) fn run(self) -> anyhow::Result<Verdict> {
        let second = self.second();
        let starts = self.run.start_both([&self.first, &second])?;
        let inputs = Vec::from_iter(starts.iter().flat_map(|start| &start.inputs));
        destinations::check(&destinations::given([(&self.screenshot, Format::PNG)]), &inputs)?;
        for (start, rom) in starts.iter().zip([&self.first, &second]) {
            let (has_watches, name) = (start.session.columns().len() > 1, output::shown(&rom.path));
            ensure!(
                has_watches || self.pictures,
                "no profile names the variables of {name}; add some with --watch"
            );
        }
        let [one, other] =
            starts.each_ref().map(|start| (start.session.clock(), start.pilot.last_time()));
        ensure!(one == other, "the two runs differ in length; give one with --ticks or --frames");
        let mut sides = starts.map(|start| Playback::new(start.session, start.pilot));
        let difference = if self.pictures {
            self.compare_pictures(&mut sides)?
        } else {
            first_divergence(&mut sides)?
        };
        let (clock, last) = (one.0.name(), sides[0].pilot().last_time());
        match &difference {
            Some(difference) => output::print(difference)?,
            None => output::print(format_args!("the ROMs agree up to {clock} {last}\n"))?,
        }
        Ok(Verdict::of(difference.is_none()))
    }

    /// The first ROM's profile and symbols serve for the second too, unless that brings its own.
    fn second(&self) -> RomArguments {
        let is_scenario = Recipe::is_named_by(&self.second);
        let profile = self.first.profile.clone().filter(|_| !is_scenario);
        let symbols =
            self.first.symbols.clone().filter(|_| !is_scenario && !is_source(&self.second));
        let (own_profile, own_symbols) = (self.second_profile.clone(), self.second_symbols.clone());
        RomArguments::new(&self.second, own_profile.or(profile), own_symbols.or(symbols))
    }

    fn compare_pictures(&self, sides: &mut [Playback; 2]) -> anyhow::Result<Option<Failure>> {
        let Some((difference, pictures)) = first_differing_picture(sides) else { return Ok(None) };
        if let Some((path, [first, second])) = self.screenshot.as_ref().zip(pictures) {
            output::write_whole(path, &first.beside(&second).to_png())?;
        }
        Ok(Some(difference))
    }
}
