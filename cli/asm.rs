//! `mdspiral asm`: assembles a source file.

mod asm68k;

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use mdspiral_asm::{Assembly, Dialect, DiskFiles, Options, Z80Block};
use mdspiral_formats::{ChecksumRule, Rom};

use crate::destinations::Format;
use crate::{Verdict, destinations, output};

/// Assemble 68000 source in the ASM68K or AS dialect
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The main source file; or ASM68K's own arguments, as in: /p /o ae- game.asm,game.bin,game.sym,game.lst
    #[arg(value_name = "SOURCE", required = true)]
    words: Vec<String>,

    /// Where to write the assembled bytes
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Whose syntax the source is in
    #[arg(long, value_enum, default_value = "asm68k", ignore_case = true)]
    dialect: DialectName,

    /// Define a constant; without a value it is 1
    #[arg(short = 'D', long = "define", value_name = "NAME=VALUE")]
    defines: Vec<String>,

    /// Switches as `opt` takes them, such as ae-,c+
    #[arg(long = "opt", value_name = "SWITCHES", value_delimiter = ',')]
    switches: Vec<String>,

    /// A further folder in which to look for included files
    #[arg(short = 'I', long = "include", value_name = "FOLDER")]
    include_folders: Vec<PathBuf>,

    /// Write a listing
    #[arg(long, value_name = "FILE")]
    listing: Option<PathBuf>,

    /// Write the symbols: in ASM68K's binary form if the name ends in .sym, or else as text
    #[arg(long, value_name = "FILE")]
    symbols: Option<PathBuf>,

    /// Set the header's ROM end and checksum
    #[arg(long)]
    fix_checksum: bool,

    /// The byte for gaps that nothing is assembled into, in hexadecimal
    #[arg(long, value_name = "BYTE", value_parser = parse_byte)]
    fill: Option<u8>,

    /// Where a block of Z80 code goes, as for `p2bin -z`: 0,kosinski,Size_of_driver,after
    #[arg(long = "z80", value_name = "BLOCK")]
    z80_blocks: Vec<Z80Block>,

    #[arg(skip)]
    binary_symbols: bool,

    #[arg(skip)]
    brief_listing: bool,

    #[arg(skip)]
    list_macros: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DialectName {
    Asm68k,
    As,
}

fn parse_byte(text: &str) -> Result<u8, std::num::ParseIntError> {
    u8::from_str_radix(text.trim_start_matches('$').trim_start_matches("0x"), 16)
}

impl Arguments {
    pub(crate) fn run(mut self) -> anyhow::Result<Verdict> {
        let source = asm68k::take_words(&mut self)?;
        let Some(destination) = &self.output else {
            bail!("say where the output goes: -o OUT, or SOURCE,OUT as for ASM68K");
        };
        let assembly = assemble(&source, &self.options())?;
        let mut files = vec![(destination.as_path(), self.image(&assembly)?)];
        if let Some(path) = &self.symbols {
            let binary = self.binary_symbols
                || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("sym"));
            files.push((
                path,
                if binary { assembly.symbols_as_sym() } else { assembly.symbols_as_text().into() },
            ));
        }
        files.extend(self.listing.as_deref().zip(assembly.listing().map(Vec::from)));
        files.extend(assembly.section_files().map(|(path, bytes)| (path, bytes.to_vec())));
        // One misplaced comma in ASM68K's arguments would otherwise cost the user a source file.
        let is_text =
            |path| [&self.symbols, &self.listing].iter().any(|it| it.as_deref() == Some(path));
        let format = |path| if is_text(path) { Format::TEXT } else { Format::ROM };
        let outputs: Vec<_> = files.iter().map(|&(path, _)| (path, format(path))).collect();
        destinations::check(&outputs, assembly.inputs())?;
        write_all(&files)?;
        output::message(format_args!("{}: {} bytes", output::shown(destination), files[0].1.len()));
        Ok(Verdict::Success)
    }

    fn options(&self) -> Options {
        let define = |text: &String| {
            let (name, value) = text.split_once('=').unwrap_or((text, "1"));
            (name.trim().to_owned(), value.to_owned())
        };
        let mut options = Options::default();
        options.dialect = match self.dialect {
            DialectName::Asm68k => Dialect::Asm68k,
            DialectName::As => Dialect::As,
        };
        options.defines = self.defines.iter().map(define).collect();
        options.switches = self.switches.clone();
        options.include_folders = self.include_folders.clone();
        options.listing = self.listing.is_some();
        options.brief_listing = self.brief_listing;
        options.fill = self.fill;
        options.z80_blocks = self.z80_blocks.clone();
        options
    }

    fn image(&self, assembly: &Assembly) -> anyhow::Result<Vec<u8>> {
        let image = assembly.image().to_vec();
        if !self.fix_checksum {
            return Ok(image);
        }
        let mut rom = Rom::from_image(image).context("cannot set the checksum")?;
        rom.set_rom_end();
        rom.fix_checksum(ChecksumRule::Sega);
        Ok(rom.into_bytes())
    }
}

fn assemble(source: &Path, options: &Options) -> anyhow::Result<Assembly> {
    let result = mdspiral_asm::assemble(source, &DiskFiles, options);
    let diagnostics = result.as_ref().map_or_else(|errors| errors, Assembly::warnings);
    if !diagnostics.is_empty() {
        output::message(format_args!("{diagnostics}\n"));
    }
    match diagnostics.error_count() {
        0 => Ok(result?),
        _ if diagnostics.iter().all(|it| it.place().is_none()) => {
            bail!("{} is not assembled", output::shown(source))
        }
        1 => bail!("{} has 1 error", output::shown(source)),
        count => bail!("{} has {count} errors", output::shown(source)),
    }
}

/// Nests the writes, so that no file appears unless all could be written.
fn write_all(files: &[(&Path, Vec<u8>)]) -> anyhow::Result<()> {
    let Some(((path, bytes), others)) = files.split_first() else { return Ok(()) };
    output::stream(Some(path), |file| {
        file.write_all(bytes)?;
        write_all(others)
    })
}
