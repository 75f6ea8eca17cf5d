//! `mdspiral scenario`: writes a first scenario for a ROM.

use std::path::PathBuf;

use anyhow::ensure;
use mdspiral_roms_test::scenario::{Recipe, Starter};

use crate::rom_arguments::RomArguments;
use crate::{Verdict, output};

/// Write a first scenario for a ROM, to run with `test` and to build on
#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    rom: RomArguments,

    /// Where to write it; a file that is there already is left alone
    #[arg(short, long, value_name = "F.toml")]
    output: PathBuf,
}

impl Arguments {
    pub(crate) fn run(self) -> anyhow::Result<Verdict> {
        let name = output::shown(&self.output);
        let is_toml = Recipe::is_named_by(&self.output);
        ensure!(is_toml, "{name}: the name of a scenario must end in .toml");
        ensure!(!self.output.exists(), "{name} is there already");
        let mut starter = Starter::new(&self.output, &self.rom.path);
        starter.profile = self.rom.profile.as_deref();
        starter.symbols = self.rom.symbols.as_deref();
        let text = starter.text(&self.rom.game()?);
        self.output.parent().map_or(Ok(()), output::create_folder)?;
        output::write_whole(&self.output, text.as_bytes())?;
        output::message(format_args!("wrote {name}; next, run `mdspiral test --update`"));
        Ok(Verdict::Success)
    }
}
