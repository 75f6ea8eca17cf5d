//! `mdspiral patch`: links mods and cheat codes into a ROM.

use std::path::{Path, PathBuf};

use anyhow::Context;
use mdspiral_formats::{Cheat, PatchFormat, diff};
use mdspiral_game::Game;
use mdspiral_patcher::{Mod, Patched, link_with_cheats};

use crate::destinations::Format;
use crate::mods::SettingArguments;
use crate::rom_arguments::RomArguments;
use crate::{Verdict, destinations, output};

/// Link mods and cheat codes into a ROM
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("work").required(true).multiple(true).args(["mods", "cheats"]))]
pub(crate) struct Arguments {
    #[command(flatten)]
    rom: RomArguments,

    /// A bundled mod (see `mdspiral mods`), a 68000 source file or an m68k ELF object
    #[arg(long = "mod", value_name = "NAME|FILE")]
    mods: Vec<PathBuf>,

    #[command(flatten)]
    settings: SettingArguments,

    /// A Game Genie or Action Replay code to write into the ROM
    #[arg(long = "cheat", value_name = "CODE")]
    cheats: Vec<Cheat>,

    /// Show the changes as a disassembly, and write nothing
    #[arg(long)]
    dry_run: bool,

    /// The patched ROM, or a patch if the name ends in .bps, .ips or .ups
    #[arg(short, long, value_name = "OUT", required_unless_present = "dry_run")]
    output: Option<PathBuf>,

    /// Also write the patched ROM, its symbols and the mods' source lines as ELF, for a debugger
    #[arg(long, value_name = "FILE", conflicts_with = "dry_run")]
    elf: Option<PathBuf>,
}

impl Arguments {
    pub(crate) fn run(self) -> anyhow::Result<Verdict> {
        let game = self.rom.game()?;
        let mut mods = self.mods.iter().map(Mod::load).collect::<Result<Vec<_>, _>>()?;
        self.settings.apply(&mut mods)?;
        let name = output::shown(&self.rom.path);
        let patched = link_with_cheats(&game, &mods, &self.cheats).context(name.clone())?;
        for warning in patched.warnings() {
            output::message(format_args!("warning: {warning}"));
        }
        let mut report = format!("{name}: {}\n", game.description());
        report.extend(game.with_rom(patched.rom()).mods().iter().map(|m| format!("mod {m}\n")));
        match self.output.filter(|_| !self.dry_run) {
            Some(path) => {
                let mut inputs = Vec::from_iter(self.rom.companions().cloned());
                inputs.extend(
                    mods.iter().flat_map(|each| each.inputs(&game)).filter_map(|it| it.path),
                );
                let format = PatchFormat::from_path(&path).map_or(Format::ROM, |_| Format::PATCH);
                let mut outputs = destinations::given([(&self.elf, Format::ELF)]);
                destinations::check(&outputs, &[&self.rom.path])?;
                outputs.push((&path, format));
                destinations::check(&outputs, &inputs)?;
                if let Some(elf_path) = &self.elf {
                    output::write_whole(elf_path, &elf(&game, &mods, &patched)?)?;
                }
                let size_bytes = write(&path, &game, &patched)?;
                report.extend(patched.changes().iter().map(|change| format!("  {change}\n")));
                report += &format!("wrote {} ({size_bytes} bytes)\n", output::shown(&path));
            }
            None => report += &format!("\n{}", patched.disassembly(&game)),
        }
        output::print(report)?;
        Ok(Verdict::Success)
    }
}

/// Writes the ROM, or the patch that `path` asks for, and returns its size.
fn write(path: &Path, game: &Game, patched: &Patched) -> anyhow::Result<usize> {
    let new = patched.rom().bytes();
    let patch = PatchFormat::from_path(path).map(|format| diff(game.rom().bytes(), new, format));
    let patch =
        patch.transpose().with_context(|| format!("cannot write {}", output::shown(path)))?;
    let bytes = patch.as_deref().unwrap_or(new);
    output::write_whole(path, bytes)?;
    Ok(bytes.len())
}

/// The ROM's record names a mod's files from the mod's folder; here they get their paths on disk.
fn elf(game: &Game, mods: &[Mod], patched: &Patched) -> anyhow::Result<Vec<u8>> {
    let result = game.with_rom(patched.rom());
    let mut lines = result.lines().clone();
    for installed in result.mods() {
        let given = mods.iter().find(|each| each.name() == installed.name());
        let inputs = given.map_or(Vec::new(), |each| each.inputs(game));
        for (addresses, name, line) in installed.lines.iter().flat_map(|file| file.iter()) {
            let path = inputs.iter().find(|it| it.name == name).and_then(|it| it.path.as_deref());
            lines.insert(addresses, &path.map_or(name.into(), Path::to_string_lossy), line);
        }
    }
    Ok(mdspiral_build::elf(result.rom().bytes(), result.symbols(), &lines, Path::new(""))?)
}
