//! `mdspiral apply`: applies patch files to a ROM, one after another.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use mdspiral_formats::{
    Dump, Evidence, Fingerprint, MAX_ROM_BYTES, Patch, PatchError, PatchFormat, Rom, printable,
    read_file,
};
use mdspiral_game::{Profile, damaged_mod, known_rom};

use crate::destinations::Format;
use crate::rom_arguments::{RomArguments, report_conversions};
use crate::{Verdict, destinations, output};

/// Apply IPS, BPS, UPS or xdelta patches; the header's checksum is left as they make it
#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    rom: RomArguments,

    /// The patches, in order; each may be inside a .zip
    #[arg(required = true, value_name = "PATCH")]
    patches: Vec<PathBuf>,

    /// Go on, with a warning, when checksums are wrong or the result is broken
    #[arg(long)]
    force: bool,

    /// Take UPS patches out again, the last one first
    #[arg(long)]
    reverse: bool,

    /// Patch the file without converting it, for a patch that was made from an .smd dump
    #[arg(long)]
    as_is: bool,

    /// The ROM to write
    #[arg(short, long, value_name = "ROM")]
    output: PathBuf,
}

impl Arguments {
    pub(crate) fn run(mut self) -> anyhow::Result<Verdict> {
        let inputs = Vec::from_iter(self.rom.companions().chain(&self.patches));
        let format = if self.as_is { Format::DUMP } else { Format::ROM };
        destinations::check(&[(&self.output, format)], &inputs)?;
        let profile = self.rom.profile.as_deref().map(Profile::load).transpose()?;
        let name = |crc32| {
            let given = profile
                .as_ref()
                .and_then(|profile| Some((profile.name(), profile.revision(crc32)?)));
            given
                .map(|(game, revision)| printable(&format!("{game} {revision}")))
                .or_else(|| known_rom(crc32))
        };
        if self.reverse {
            self.patches.reverse();
        }
        let mut subject = output::shown(&self.rom.path);
        let mut image = match self.as_is {
            true => read_file(&self.rom.path, MAX_ROM_BYTES).context(subject.clone())?,
            false => read_dump(&self.rom)?,
        };
        for path in &self.patches {
            let patch = Patch::read(path)?;
            let failure = || format!("cannot apply {} to {subject}", output::shown(path));
            let result = self.apply(&patch, path, &image, &name).with_context(failure)?;
            self.review(&patch, path, &image, &result).with_context(failure)?;
            image = result;
            subject = format!("the result of {}", output::shown(path));
        }
        output::write_whole(&self.output, &image)?;
        output::message(format_args!(
            "wrote {}: {}",
            output::shown(&self.output),
            Fingerprint::of(&image)
        ));
        Ok(Verdict::Success)
    }

    fn apply(
        &self,
        patch: &Patch,
        path: &Path,
        image: &[u8],
        name: &dyn Fn(u32) -> Option<String>,
    ) -> anyhow::Result<Vec<u8>> {
        let patch = if self.reverse { &patch.reversed()? } else { patch };
        let error = match patch.apply(image) {
            Ok(result) if result == image => {
                warn(path, "nothing changed, so the ROM probably has this patch already");
                return Ok(result);
            }
            Ok(result) => return Ok(result),
            Err(error) => error,
        };
        let explanation = self.explain(&error, image, name);
        match error {
            _ if error.can_be_forced() && self.force => {
                warn(path, &explanation);
                Ok(patch.force(image)?)
            }
            PatchError::AlreadyApplied if patch.format() == PatchFormat::Ups && !self.reverse => {
                bail!("{explanation} (--reverse takes it out)")
            }
            PatchError::WrongRom { .. } | PatchError::WrongResult => {
                bail!("{explanation} (--force applies it anyway)")
            }
            _ => bail!(explanation),
        }
    }

    /// Refuses a result that is plainly broken, and says what is known if the patch checks nothing.
    fn review(&self, patch: &Patch, path: &Path, old: &[u8], new: &[u8]) -> anyhow::Result<()> {
        ensure!(!new.is_empty(), "the result would be an empty file, which is no ROM");
        let refuse = |cause: String| {
            ensure!(self.force, "{cause} (--force writes it anyway)");
            warn(path, &cause);
            Ok(())
        };
        let (before, after) = match [old, new].map(|bytes| Rom::from_dump(bytes.to_vec())) {
            [Ok(before), Ok(after)] => (before, after),
            [Ok(_), Err(error)] => return refuse(format!("the result is {error}")),
            [Err(_), _] => return Ok(()),
        };
        if patch.checks_its_rom() || old == new {
            return Ok(());
        }
        if let Some((name, address)) = damaged_mod(&before, &after) {
            refuse(format!(
                "it overwrites the mod {name} at ${address:06X}; apply it to the original ROM, \
                 and add the mods last"
            ))?;
        }
        let evidence = Evidence::of(&before, &after);
        let kind = if let Evidence::WrongRom { .. } = evidence { "warning" } else { "note" };
        output::message(format_args!(
            "{kind}: {}: this {} patch cannot check that the ROM is the right one; {evidence}",
            output::shown(path),
            patch.format(),
        ));
        Ok(())
    }

    /// The error, with the names of the ROMs that it is about where those are known.
    fn explain(
        &self,
        error: &PatchError,
        image: &[u8],
        name: &dyn Fn(u32) -> Option<String>,
    ) -> String {
        let describe = |rom: Fingerprint| {
            format!("{} ({rom})", name(rom.crc32).as_deref().unwrap_or("an unknown one"))
        };
        match *error {
            PatchError::WrongRom { expected, actual }
                if name(expected.crc32).or(name(actual.crc32)).is_some() =>
            {
                format!(
                    "wrong ROM: this patch is for {}, this ROM is {}",
                    describe(expected),
                    describe(actual)
                )
            }
            PatchError::WrongResult | PatchError::RomTooShort
                if let Some(rom) = name(Fingerprint::of(image).crc32) =>
            {
                format!("{error}; this ROM is {rom}")
            }
            PatchError::AlreadyApplied if self.reverse => {
                "the ROM does not have this patch".to_owned()
            }
            _ => error.to_string(),
        }
    }
}

fn warn(patch: &Path, text: &str) {
    output::message(format_args!("warning: {}: {text}", output::shown(patch)));
}

/// A ROM in raw form. Patches need no header, so any other file is taken as it is.
pub(crate) fn read_dump(rom: &RomArguments) -> anyhow::Result<Vec<u8>> {
    if let Some(built) = rom.built()? {
        return Ok(built.rom.bytes().into());
    }
    let path = &rom.path;
    let dump = Dump::read(path)?;
    report_conversions(path, &dump.conversions);
    if !dump.is_rom() {
        let name = output::shown(path);
        output::message(format_args!("warning: {name} is no Genesis ROM; taking it as it is"));
    }
    Ok(dump.bytes)
}
