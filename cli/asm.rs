//! `mdspiral asm`: assembles a source file.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use mdspiral_asm::{Dialect, Listing, Z80Block};
use mdspiral_build::{Asm68kCommand, Assembled, Settings};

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

    /// Take the options that this build.bat or build.lua gives for SOURCE; it is read, not run
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,

    /// Whose syntax the source is in [default: asm68k]
    #[arg(long, value_enum, ignore_case = true)]
    dialect: Option<DialectName>,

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

    /// Write the output, its symbols and its source lines as ELF, for a debugger
    #[arg(long, value_name = "FILE")]
    elf: Option<PathBuf>,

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
        let (source, of_words) = self.take_words()?;
        let Some(destination) = &self.output else {
            bail!("say where the output goes: -o OUT, or SOURCE,OUT as for ASM68K");
        };
        let assembled = mdspiral_build::assemble(&source, &of_words.over(self.settings()));
        let assembled = assembled.map_err(explain)?;
        if !assembled.assembly.warnings().is_empty() {
            output::message(format_args!("{}\n", assembled.assembly.warnings()));
        }
        assembled.script_warning().into_iter().for_each(output::message);
        let files = self.files(destination, &assembled)?;
        // One misplaced comma in ASM68K's arguments would otherwise cost the user a source file.
        let outputs: Vec<_> = files.iter().map(|file| (file.path, file.format)).collect();
        destinations::check(&outputs, &assembled.inputs())?;
        write_all(&files)?;
        let size_bytes = files[0].bytes.len();
        output::message(format_args!("{}: {size_bytes} bytes", output::shown(destination)));
        Ok(Verdict::Success)
    }

    /// Reads the positional words as ASM68K would, and returns the source and the settings.
    fn take_words(&mut self) -> anyhow::Result<(PathBuf, Settings)> {
        let mut command = Asm68kCommand::parse(self.words.drain(..)).map_err(|it| anyhow!(it))?;
        match &command.names[..] {
            [source] if self.output.is_some() => return Ok((source.into(), command.settings)),
            _ if self.output.is_some() => bail!("with -o, name exactly one source file"),
            _ => {}
        }
        let files = command.files().map_err(|it| anyhow!(it))?;
        if files.listing.is_some() && !command.lists_macros {
            command.settings.listing = Some(Listing::Brief);
        }
        self.output = files.rom;
        self.binary_symbols = files.symbols.is_some();
        self.symbols = files.symbols.or(self.symbols.take());
        self.listing = files.listing.or(self.listing.take());
        Ok((files.source, command.settings))
    }

    fn settings(&self) -> Settings {
        Settings {
            script: self.script.clone(),
            dialect: self.dialect.map(|name| match name {
                DialectName::Asm68k => Dialect::Asm68k,
                DialectName::As => Dialect::As,
            }),
            defines: self.defines.clone(),
            switches: self.switches.clone(),
            include_folders: self.include_folders.clone(),
            fill: self.fill,
            z80_blocks: self.z80_blocks.clone(),
            listing: self.listing.as_ref().map(|_| Listing::WithMacros),
        }
    }

    /// All that is to be written, the output first.
    fn files<'a>(
        &'a self,
        destination: &'a Path,
        assembled: &'a Assembled,
    ) -> anyhow::Result<Vec<NewFile<'a>>> {
        let assembly = &assembled.assembly;
        let image = match self.fix_checksum {
            true => assembled.rom().context("cannot set the checksum")?.into_bytes(),
            false => assembled.image(),
        };
        let mut files = vec![NewFile { path: destination, format: Format::ROM, bytes: image }];
        if let Some(path) = &self.elf {
            let (symbols, lines) = (assembled.symbols(), assembled.lines());
            let bytes = mdspiral_build::elf(&files[0].bytes, &symbols, &lines, assembled.folder())?;
            files.push(NewFile { path, format: Format::ELF, bytes });
        }
        if let Some(path) = &self.symbols {
            let is_binary = self.binary_symbols
                || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("sym"));
            let bytes = if is_binary {
                assembly.symbols_as_sym()
            } else {
                assembly.symbols_as_text().into()
            };
            files.push(NewFile { path, format: Format::TEXT, bytes });
        }
        if let Some((path, listing)) = self.listing.as_deref().zip(assembly.listing()) {
            files.push(NewFile { path, format: Format::TEXT, bytes: listing.into() });
        }
        for (path, bytes) in assembly.section_files() {
            files.push(NewFile { path, format: Format::ROM, bytes: bytes.to_vec() });
        }
        Ok(files)
    }
}

/// Prints the assembler's own messages, so that only their summary follows `error:`.
fn explain(error: mdspiral_build::BuildError) -> anyhow::Error {
    if let Some(diagnostics) = error.diagnostics() {
        output::message(format_args!("{diagnostics}\n"));
    }
    anyhow!(error.summary())
}

struct NewFile<'a> {
    path: &'a Path,
    format: Format,
    bytes: Vec<u8>,
}

/// Nests the writes, so that no file appears unless all could be written.
fn write_all(files: &[NewFile]) -> anyhow::Result<()> {
    let Some((NewFile { path, bytes, .. }, others)) = files.split_first() else { return Ok(()) };
    output::stream(Some(path), |file| {
        file.write_all(bytes)?;
        write_all(others)
    })
}
