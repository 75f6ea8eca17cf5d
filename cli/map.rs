//! `mdspiral map`: draws a whole level with its objects, and the paths of traces over it.

use std::path::{Path, PathBuf};

use anyhow::Context;
use mdspiral_debug::{LevelMap, MAX_SHRINK};
use mdspiral_game::Game;
use mdspiral_roms_test::{Screenshot, Trace};
use mdspiral_run::{Clock, Setup};

use crate::destinations::Format;
use crate::rom_arguments::RomArguments;
use crate::setup_arguments::SetupArguments;
use crate::{Verdict, destinations, output};

/// Draw a whole level with its objects, and the paths of traces over it
#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    rom: RomArguments,

    /// The picture to write
    #[arg(short, long, value_name = "F.png")]
    output: PathBuf,

    /// Draw the path of this trace, which needs the columns x and y
    #[arg(long, value_name = "F.csv")]
    trace: Vec<PathBuf>,

    /// Make the picture this many times narrower and lower than the level
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=MAX_SHRINK.into()))]
    shrink: u32,

    /// Leave out the frames and names of badniks, monitors and bosses
    #[arg(long)]
    no_labels: bool,

    #[command(flatten)]
    setup: SetupArguments,
}

impl Arguments {
    pub(crate) fn run(self) -> anyhow::Result<Verdict> {
        let game = self.rom.game()?;
        let inputs = self.rom.companions().chain([&self.rom.path]).chain(&self.trace);
        let inputs = Vec::from_iter(inputs.map(PathBuf::as_path).chain(self.setup.files()));
        destinations::check(&[(&self.output, Format::PNG)], &inputs)?;
        let paths = self.trace.iter().map(|file| path_of(file, &game));
        let paths = paths.collect::<Result<Vec<_>, _>>()?;
        let setup = self.setup.over(Setup::new(game, Clock::Ticks))?;
        let mut map = LevelMap::survey(&setup, |_| self.shrink)
            .with_context(|| format!("cannot map {}", output::shown(&self.rom.path)))?;
        if !self.no_labels {
            map.mark_objects();
        }
        paths.iter().for_each(|path| map.draw_path(path));
        let screenshot = Screenshot::from(&map.finish());
        output::write_whole(&self.output, &screenshot.to_png())?;
        Ok(Verdict::Success)
    }
}

/// A trace's places in pixels.
fn path_of(file: &Path, game: &Game) -> anyhow::Result<Vec<[i32; 2]>> {
    let trace = Trace::read(file)?;
    let pixels = |name| {
        let column = trace.column(name);
        let column =
            column.with_context(|| format!("{} has no column {name}", output::shown(file)))?;
        let unit = game.units().of_column(name, column.clone());
        anyhow::Ok(column.map(move |raw| unit.whole(raw)))
    };
    Ok(pixels("x")?.zip(pixels("y")?).map(Into::into).collect())
}
