//! The arguments of every command that reads a ROM.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use mdspiral_build::{Build, Settings, build, is_source};
use mdspiral_formats::{Conversion, Rom, Symbols};
use mdspiral_game::{Game, Profile};

use crate::output;

#[derive(clap::Args)]
pub(crate) struct RomArguments {
    /// The ROM: raw, .smd or byte-swapped, also inside a .zip; or the main .asm file, to build it
    #[arg(value_name = "ROM")]
    pub(crate) path: PathBuf,

    /// A game profile file, or the name of a bundled one such as sonic1
    #[arg(long, value_name = "FILE")]
    pub(crate) profile: Option<PathBuf>,

    /// Names for addresses: a .sym, a listing, an ld map, nm output or an ELF file
    #[arg(long, value_name = "FILE")]
    pub(crate) symbols: Option<PathBuf>,

    #[arg(skip)]
    built: OnceCell<Build>,
}

impl RomArguments {
    pub(crate) fn new(path: &Path, profile: Option<PathBuf>, symbols: Option<PathBuf>) -> Self {
        Self { path: path.into(), profile, symbols, built: OnceCell::new() }
    }

    /// The files that it reads, except for a ROM, which some commands may replace.
    pub(crate) fn companions(&self) -> impl Iterator<Item = &PathBuf> {
        let sources = self.built().ok().flatten().into_iter().flat_map(|built| &built.inputs);
        self.profile.iter().chain(&self.symbols).filter(|path| path.is_file()).chain(sources)
    }

    /// What the path assembles to, if it names a source.
    pub(crate) fn built(&self) -> anyhow::Result<Option<&Build>> {
        if is_source(&self.path) && self.built.get().is_none() {
            ensure!(self.symbols.is_none(), "a source has its own symbols; leave out --symbols");
            let built = build(&self.path, &Settings::default())?;
            self.built.get_or_init(|| built).warnings.iter().for_each(output::message);
        }
        Ok(self.built.get())
    }

    pub(crate) fn rom(&self) -> anyhow::Result<Rom> {
        if let Some(built) = self.built()? {
            return Ok(built.rom.clone());
        }
        let rom = Rom::read(&self.path)?;
        report_conversions(&self.path, rom.conversions());
        if rom.seems_cut_short() {
            output::message(format_args!(
                "warning: {} seems cut short: it ends at ${:06X}, and its header says ${:06X}",
                output::shown(&self.path),
                rom.bytes().len() - 1,
                rom.header().rom_end(),
            ));
        }
        Ok(rom)
    }

    pub(crate) fn game(&self) -> anyhow::Result<Game> {
        let profile = self.profile.as_deref().map(Profile::load).transpose()?;
        let game = match self.built()? {
            Some(built) => built.game(profile),
            None => Game::identify(&self.rom()?, profile, self.symbols()?),
        };
        if let Some(path) = &self.symbols {
            game.check_symbols().with_context(|| output::shown(path))?;
        }
        let was_open = game.is_open_to_findings();
        let game = mdspiral_survey::complete(game);
        if was_open && game.findings().is_some() {
            output::message(format_args!(
                "note: signatures miss names in {}, so it was played to find them; \
                 `mdspiral info --write-profile` saves those",
                output::shown(&self.path)
            ));
        }
        Ok(game)
    }

    pub(crate) fn symbols(&self) -> anyhow::Result<Option<Symbols>> {
        Ok(self.symbols.as_deref().map(Symbols::read).transpose()?)
    }
}

pub(crate) fn report_conversions(path: &Path, conversions: &[Conversion]) {
    if !conversions.is_empty() {
        let steps: Vec<_> = conversions.iter().map(Conversion::to_string).collect();
        output::message(format_args!("note: {}: {}", output::shown(path), steps.join(", ")));
    }
}
