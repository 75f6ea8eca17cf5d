//! `mdspiral diff`: makes a patch file from two ROMs.

use std::path::PathBuf;

use anyhow::Context;
use mdspiral_formats::{PatchFormat, diff};

use crate::apply::read_dump;
use crate::destinations::Format;
use crate::rom_arguments::RomArguments;
use crate::{Verdict, destinations, output};

/// Make the BPS, IPS or UPS patch that turns one ROM into another
#[derive(clap::Args)]
#[command(mut_arg("path", |rom| rom.index(1).value_name("OLD").help("The ROM that the patch is for")))]
pub(crate) struct Arguments {
    #[command(flatten)]
    old: RomArguments,

    /// The ROM that the patch makes
    #[arg(index = 2)]
    new: PathBuf,

    /// The patch to write: .bps, .ips or .ups
    #[arg(short, long, value_name = "PATCH")]
    output: PathBuf,
}

impl Arguments {
    pub(crate) fn run(self) -> anyhow::Result<Verdict> {
        let name = output::shown(&self.output);
        let format = PatchFormat::from_path(&self.output).with_context(|| {
            format!("{name}: the name of a patch must end in .bps, .ips or .ups")
        })?;
        let (old, new) =
            (read_dump(&self.old)?, read_dump(&RomArguments::new(&self.new, None, None))?);
        if old == new {
            output::message("warning: the two ROMs are the same, so the patch changes nothing");
        }
        let patch = diff(&old, &new, format).with_context(|| format!("cannot make {name}"))?;
        let inputs = Vec::from_iter(self.old.companions().chain([&self.old.path, &self.new]));
        destinations::check(&[(&self.output, Format::PATCH)], &inputs)?;
        output::write_whole(&self.output, &patch)?;
        output::message(format_args!("wrote {name}: {format}, {} bytes", patch.len()));
        Ok(Verdict::Success)
    }
}
