//! `mdspiral mods`: lists mods with their settings, or writes out one's source.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use mdspiral_formats::printable;
use mdspiral_patcher::{Mod, ModError};

use crate::{Verdict, output};

/// List the bundled mods and their settings, or write out one's source
#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A bundled mod, or a file of your own
    #[arg(value_name = "NAME|FILE")]
    name: Option<PathBuf>,

    /// Write the mod's source into this folder, also in the forms for the Sonic disassemblies
    #[arg(long, value_name = "DIR", requires = "name")]
    source: Option<PathBuf>,

    /// Replace files in that folder that have been changed
    #[arg(long, requires = "source")]
    force: bool,

    #[command(flatten)]
    settings: SettingArguments,
}

#[derive(clap::Args)]
pub(crate) struct SettingArguments {
    /// Choose a setting, in every mod that has it or in one
    #[arg(long = "set", value_name = "[MOD.]KEY=VALUE", value_parser = key_and_value)]
    settings: Vec<(String, String)>,
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, such as turn=60")?;
    Ok((key.trim().to_owned(), value.to_owned()))
}

impl SettingArguments {
    pub(crate) fn apply(&self, mods: &mut [Mod]) -> Result<(), ModError> {
        self.settings.iter().try_for_each(|(key, value)| Mod::set_among(mods, key, value))
    }
}

impl Arguments {
    pub(crate) fn run(self) -> anyhow::Result<Verdict> {
        let mut mods = match &self.name {
            Some(name) => vec![Mod::load(name)?],
            None => Mod::bundled_names().iter().map(Mod::load).collect::<Result<_, _>>()?,
        };
        self.settings.apply(&mut mods)?;
        output::print(match &self.source {
            Some(folder) => self.write_source(&mods[0], folder)?,
            None => mods.iter().map(describe).collect::<Vec<_>>().join("\n"),
        })?;
        Ok(Verdict::Success)
    }

    fn write_source(&self, of: &Mod, folder: &Path) -> anyhow::Result<String> {
        let exports = of.exports()?;
        let sources = of.source_files();
        let files = || {
            let files = sources.iter().chain(exports.iter().map(|export| &export.file));
            files.map(|file| (folder.join(&file.name), &file.text))
        };
        for (path, text) in files() {
            let is_changed = std::fs::read(&path).is_ok_and(|old| old != text.as_bytes());
            let name = output::shown(&path);
            ensure!(self.force || !is_changed, "{name} exists and differs; --force replaces it");
        }
        output::create_folder(folder)?;
        files().try_for_each(|(path, text)| output::write_whole(&path, text.as_bytes()))?;
        let names: Vec<_> = files().map(|(path, _)| output::shown(&path)).collect();
        let chosen =
            self.settings.settings.iter().map(|(key, value)| format!(" --set {key}={value}"));
        let settings = printable(&chosen.collect::<String>());
        Ok(format!(
            "wrote {}\n\nTo patch a ROM with your own version, edit {main} and give `--mod {main}{settings}`.
{}",
            names.join(", "),
            String::from_iter(exports.iter().map(|export| format!("
{}", export.instructions))),
            main = names[0],
        ))
    }
}

fn describe(of: &Mod) -> String {
    let settings = of.settings().iter().map(|setting| {
        let assignment = format!("{}={}", setting.name(), setting.value());
        format!("  {assignment:15} {:14} {}", setting.allowed().to_string(), setting.description())
    });
    let lines = std::iter::once(format!("{}  {}", of.name(), of.summary())).chain(settings);
    lines.map(|line| line.trim_end().to_owned() + "\n").collect()
}
