//! `mdspiral info`: what a ROM is, and what there is room for in it.

mod facts;

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use mdspiral_formats::printable;
use mdspiral_game::Game;

use crate::destinations::Format;
use crate::rom_arguments::RomArguments;
use crate::{Verdict, destinations, output};
use facts::{Facts, Span};

/// Show a ROM's header, hashes, checksum, game, free space and mods
#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    rom: RomArguments,

    /// Also list where each of the profile's names was found
    #[arg(long)]
    names: bool,

    /// Print everything as JSON
    #[arg(long)]
    json: bool,

    /// Play the game to find its player, tick counter and routines, and write a profile to start from
    #[arg(long, value_name = "F.toml")]
    write_profile: Option<PathBuf>,
}

impl Arguments {
    pub(crate) fn run(self) -> anyhow::Result<Verdict> {
        let mut game = self.rom.game()?;
        if let Some(path) = &self.write_profile {
            game = self.write_profile(&game, path)?;
        }
        let facts = Facts::of(&game);
        if self.json {
            output::print(serde_json::to_string_pretty(&facts)? + "\n")?;
        } else {
            output::print(&facts)?;
            if self.names {
                output::print(fmt::from_fn(|formatter| facts.list_names(formatter)))?;
            }
        }
        Ok(Verdict::Success)
    }

    /// Returns the game with that profile applied.
    fn write_profile(&self, game: &Game, path: &Path) -> anyhow::Result<Game> {
        let name = output::shown(path);
        let inputs = Vec::from_iter(self.rom.companions().chain([&self.rom.path]));
        destinations::check(&[(path, Format::PROFILE)], &inputs)?;
        ensure!(!path.exists(), "{name} exists, and may have been edited; remove it first");
        let findings = game.findings().cloned().map_or_else(|| mdspiral_survey::survey(game), Ok);
        let findings = findings.with_context(|| output::shown(&self.rom.path))?;
        let game = game.with_findings(findings.clone());
        let missing = game.names().filter(|(_, value)| value.is_err());
        let missing: String = missing.map(|(name, _)| format!("#   {name}\n")).collect();
        let head = "# Found by playing the game. The addresses hold for this build only.\n";
        let tail = if missing.is_empty() {
            ""
        } else {
            "\n# Not found; add to [names] those that you need:\n"
        };
        output::write_whole(path, [head, &findings.to_toml(), tail, &missing].concat().as_bytes())?;
        output::message(format_args!("wrote {name}; give it to other commands with --profile"));
        Ok(game)
    }
}

impl Display for Facts {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut line = |label: &str, value: &dyn Display| match printable(&value.to_string()) {
            value if value.is_empty() => Ok(()),
            value => writeln!(formatter, "{label:<16}{value}"),
        };
        let header = &self.header;
        line("Game", &self.game)?;
        line("Size", &format_args!("{} bytes", self.size))?;
        line("CRC-32", &self.crc32)?;
        line("MD5", &self.md5)?;
        line("SHA-1", &self.sha1)?;
        line("Checksum", &self.checksum.description)?;
        line("System", &header.system)?;
        line("Title", &header.overseas_title)?;
        line("Domestic title", &header.domestic_title)?;
        line("Copyright", &header.copyright)?;
        line("Serial", &header.serial)?;
        line("Devices", &header.devices)?;
        line("Regions", &header.regions)?;
        line("Entry point", &format_args!("${:06X}", header.entry_point))?;
        line("ROM end", &self.rom_end())?;
        line(
            "Save memory",
            &header
                .save_memory
                .as_ref()
                .map_or("none".to_owned(), |save| format!("{} ({})", save.span, save.kind)),
        )?;
        line(
            "Runs as",
            &self.console.as_ref().map_or(String::new(), |console| {
                format!("{}, {}", console.region, console.mapping)
            }),
        )?;
        line("Free space", &spans(&self.free_space, "none known; mods make the ROM grow"))?;
        line("Free RAM", &spans(&self.free_ram, "none known"))?;
        line("Names", &self.names_found())?;
        line("Mods", &if self.mods.is_empty() { "none" } else { "" })?;
        self.mods.iter().try_for_each(|installed| line("Mod", installed))
    }
}

impl Facts {
    fn rom_end(&self) -> String {
        match (self.header.rom_end, self.size as u32 - 1) {
            (declared, last) if declared == last => format!("${declared:06X}"),
            (declared, last) => format!("${declared:06X}, but the file ends at ${last:06X}"),
        }
    }

    fn names_found(&self) -> String {
        let missing: Vec<_> = self.missing_names.keys().map(String::as_str).collect();
        match (self.names.len(), missing.len()) {
            (0, 0) => String::new(),
            (found, 0) => format!("all {found} found"),
            (found, _) => format!("{found} found; missing: {}", missing.join(", ")),
        }
    }

    fn list_names(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter)?;
        for (name, value) in &self.names {
            writeln!(formatter, "{:<24} = ${value:X}", printable(name))?;
        }
        self.missing_names
            .values()
            .try_for_each(|reason| writeln!(formatter, "; {}", printable(reason)))
    }
}

fn spans(spans: &[Span], if_none: &str) -> String {
    let list: Vec<_> = spans.iter().map(Span::to_string).collect();
    match spans.iter().map(|span| span.size).sum::<u64>() {
        0 => if_none.to_owned(),
        total => format!("{total} bytes: {}", list.join(", ")),
    }
}
