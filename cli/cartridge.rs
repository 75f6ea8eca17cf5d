//! `mdspiral cartridge`: builds one of our open games, or writes out its source.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use mdspiral_cartridges::Cartridge;

use crate::destinations::Format;
use crate::{Verdict, destinations, output};

/// Build one of the open games that come with mdspiral, or write out its source
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("destination").required(true).multiple(true))]
pub(crate) struct Arguments {
    /// Which game
    #[arg(value_name = "NAME", value_parser = cartridge_parser(), ignore_case = true)]
    cartridge: Cartridge,

    /// Write the ROM here
    #[arg(short, long, value_name = "ROM", group = "destination")]
    output: Option<PathBuf>,

    /// Write the 68000 source into this folder
    #[arg(long, value_name = "DIR", group = "destination")]
    source: Option<PathBuf>,
}

fn cartridge_parser() -> impl TypedValueParser<Value = Cartridge> {
    let choices = Cartridge::all().iter();
    PossibleValuesParser::new(choices.map(|it| PossibleValue::new(it.name()).help(it.summary())))
        .try_map(|name| Cartridge::named(&name))
}

impl Arguments {
    pub(crate) fn run(self) -> anyhow::Result<Verdict> {
        if let Some(folder) = &self.source {
            for (name, text) in self.cartridge.sources() {
                destinations::check_unchanged(&folder.join(name), text.as_bytes())?;
            }
            output::create_folder(folder)?;
        }
        if let Some(path) = &self.output {
            destinations::check(&[(path, Format::ROM)], &[] as &[&Path])?;
            let rom = self.cartridge.rom();
            output::write_whole(path, rom.bytes())?;
            let size_kib = rom.bytes().len() / 1024;
            output::message(format_args!("wrote {} ({size_kib} KiB)", output::shown(path)));
        }
        if let Some(folder) = &self.source {
            write_sources(self.cartridge, folder)?;
        }
        Ok(Verdict::Success)
    }
}

fn write_sources(cartridge: Cartridge, folder: &Path) -> anyhow::Result<()> {
    for (name, text) in cartridge.sources() {
        let path = folder.join(name);
        output::create_folder(path.parent().unwrap_or(folder))?;
        output::write_whole(&path, text.as_bytes())?;
    }
    output::message(format_args!(
        "wrote {} source files; `mdspiral asm` builds them from {}",
        cartridge.sources().count(),
        output::shown(&folder.join(cartridge.main_source()))
    ));
    Ok(())
}
