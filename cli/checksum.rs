//! `mdspiral checksum`: checks the header's checksum, or fixes it and changes nothing else.

use std::path::PathBuf;

use mdspiral_formats::{Checksum, ChecksumRule};

use crate::destinations::Format;
use crate::rom_arguments::RomArguments;
use crate::{Verdict, destinations, output};

/// Check a ROM's checksum, or with -o fix it and change nothing else
#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    rom: RomArguments,

    /// How to compute it [default: the rule that the ROM goes by]
    #[arg(long, ignore_case = true)]
    rule: Option<Rule>,

    /// Write the ROM with the right checksum here
    #[arg(short, long, value_name = "ROM")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Rule {
    /// The sum of the words after the header, which games and emulators check
    Sega,
    /// The exclusive or of all words, which SGDK stores
    Sgdk,
}

impl Arguments {
    pub(crate) fn run(self) -> anyhow::Result<Verdict> {
        let mut rom = self.rom.rom()?;
        let checksum = rom.checksum();
        let rule = match self.rule {
            Some(Rule::Sega) => ChecksumRule::Sega,
            Some(Rule::Sgdk) => ChecksumRule::Sgdk,
            None => checksum.rule(),
        };
        let stored = checksum.stored();
        let right = rom.fix_checksum(rule);
        if let Some(path) = &self.output {
            destinations::check(&[(path, Format::ROM)], &Vec::from_iter(self.rom.companions()))?;
            output::write_whole(path, rom.bytes())?;
        }
        if stored != right && self.output.is_some() {
            output::print(format_args!("${stored:04X} changed to ${right:04X}, by {rule}\n"))?;
            return Ok(Verdict::Success);
        }
        output::print(format_args!("{}\n", describe(checksum, rule)))?;
        Ok(if stored == right { Verdict::Success } else { Verdict::CheckFailed })
    }
}

pub(crate) fn describe(checksum: Checksum, rule: ChecksumRule) -> String {
    match (checksum.stored(), checksum.by(rule)) {
        (stored, right) if stored == right => format!("${stored:04X}, correct by {rule}"),
        (stored, right) => format!("${stored:04X}, wrong: {rule} gives ${right:04X}"),
    }
}
