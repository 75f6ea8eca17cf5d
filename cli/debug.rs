//! `mdspiral debug`: serves a run to GDB.

use std::collections::HashMap;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::Context;
use mdspiral_debug::gdb::{Host, serve};
use mdspiral_debug::{Debugger, Scene};
use mdspiral_game::{Game, LineMap};
use mdspiral_roms_test::scenario::Recipe;
use mdspiral_run::{Playback, Setting};

use crate::rom_arguments::RomArguments;
use crate::run_arguments::{RunArguments, Start};
use crate::{Verdict, output, views};

/// Debug a ROM with GDB, forwards and backwards; a scenario opens at its failure
///
/// It stands at power-on, at the start of --level, or at the end of --ticks or --frames. If a crash
/// comes first, it stands before that instruction.
#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    rom: RomArguments,

    /// A port of 127.0.0.1 (0 for any that is free), or - for standard input and output
    #[arg(long, value_name = "PORT|-")]
    gdb: Endpoint,

    /// Also stop at each hazard that `lint` would report
    #[arg(long)]
    lint: bool,

    /// The folder that `monitor views` saves into
    #[arg(long, value_name = "DIR", default_value = "views")]
    views: PathBuf,

    #[command(flatten)]
    run: RunArguments,
}

#[derive(Clone, Copy)]
enum Endpoint {
    Pipe,
    Port(u16),
}

struct Terminal {
    views: PathBuf,
    inputs: Vec<PathBuf>,
}

impl Arguments {
    pub(crate) fn run(self) -> anyhow::Result<Verdict> {
        let listener = self.gdb.listen()?;
        let lint = self.lint.then(|| (Setting::Lint, "true".to_owned()));
        let Start { session, pilot, inputs } = self.run.start_open_ended(&self.rom, lint)?;
        let elf = program(session.game(), &inputs)?;
        let time = self.opening_time(pilot.last_time())?;
        let mut debugger = Debugger::new(Playback::new(session, pilot));
        debugger.open_at(time).inspect(|failure| output::message(failure.to_string().trim_end()));
        let terminal = Box::new(Terminal { views: self.views, inputs });
        match listener {
            None => serve(debugger, elf, terminal, (io::stdin(), io::stdout()))?,
            Some(listener) => {
                output::message(format_args!("waiting for GDB on {}", listener.local_addr()?));
                let (stream, _) = listener.accept()?;
                drop(listener);
                stream.set_nodelay(true)?;
                serve(debugger, elf, terminal, (stream.try_clone()?, stream))?;
            }
        }
        Ok(Verdict::Success)
    }

    fn opening_time(&self, last_time: u64) -> anyhow::Result<u64> {
        if self.run.has_length() {
            return Ok(last_time);
        } else if !Recipe::is_named_by(&self.rom.path) {
            return Ok(0);
        }
        let failure = Recipe::first_false_check(&self.rom.path, self.run.varied())?;
        failure.iter().for_each(|failure| output::message(&failure.summary));
        Ok(failure.and_then(|failure| failure.time).map_or(last_time, i64::cast_unsigned))
    }
}

/// A game names its files from the folder of its source or mod; here they get their paths on disk.
fn program(game: &Game, inputs: &[PathBuf]) -> anyhow::Result<Vec<u8>> {
    let (mut lines, mut paths) = (LineMap::default(), HashMap::new());
    let of_mods = game.mods().iter().flat_map(|it| &it.lines).flat_map(|file| file.iter());
    for (addresses, name, line) in game.lines().iter().chain(of_mods) {
        let on_disk = || inputs.iter().find(|path| path.ends_with(name));
        let path = paths
            .entry(name)
            .or_insert_with(|| on_disk().map_or(name.into(), |it| it.to_string_lossy()));
        lines.insert(addresses, path, line);
    }
    Ok(mdspiral_build::elf(game.rom().bytes(), game.symbols(), &lines, Path::new(""))?)
}

impl Endpoint {
    /// GDB can change the game and save files, so no other machine may connect.
    fn listen(self) -> anyhow::Result<Option<TcpListener>> {
        let Self::Port(port) = self else { return Ok(None) };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        listener.map(Some).with_context(|| format!("cannot listen on 127.0.0.1:{port}"))
    }
}

impl FromStr for Endpoint {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "-" => Ok(Self::Pipe),
            port => {
                port.parse().map(Self::Port).map_err(|_| "expected a port's number alone, or -")
            }
        }
    }
}

impl Host for Terminal {
    fn say(&mut self, text: &str) {
        output::message(text);
    }

    fn save_views(&mut self, scene: &Scene) -> String {
        match views::check(&self.views, &self.inputs).and_then(|()| views::save(&self.views, scene))
        {
            Ok(()) => format!("saved the views in {}", output::shown(&self.views)),
            Err(error) => format!("error: {error:#}"),
        }
    }
}
