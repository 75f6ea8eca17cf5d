//! Checking a command's output paths before it starts on its work.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use mdspiral_formats::{WholeFile, file_identity, is_stream};

use crate::output::shown;

/// What a command writes into a file.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Format {
    name: &'static str,
    /// The extensions that announce it, the usual one first.
    extensions: &'static [&'static str],
}

impl Format {
    pub(crate) const BINARY: Self = Self::new("raw bytes", &["bin"]);
    pub(crate) const CSV: Self = Self::new("CSV", &["csv"]);
    pub(crate) const DUMP: Self = Self::new("a ROM dump", &["bin", "gen", "md", "smd"]);
    pub(crate) const ELF: Self = Self::new("ELF", &["elf"]);
    pub(crate) const GIF: Self = Self::new("GIF", &["gif"]);
    pub(crate) const HTML: Self = Self::new("HTML", &["html", "htm"]);
    pub(crate) const JSON: Self = Self::new("JSON", &["json"]);
    pub(crate) const PATCH: Self = Self::new("a patch", &["bps", "ips", "ups"]);
    pub(crate) const PNG: Self = Self::new("PNG", &["png"]);
    pub(crate) const PROFILE: Self = Self::new("a profile", &["toml"]);
    pub(crate) const ROM: Self = Self::new("a raw ROM", &["bin", "gen", "md"]);
    pub(crate) const SVG: Self = Self::new("SVG", &["svg"]);
    pub(crate) const TEXT: Self = Self::new("plain text", &["txt", "md"]);
    pub(crate) const WAV: Self = Self::new("WAV", &["wav"]);
    pub(crate) const XML: Self = Self::new("XML", &["xml"]);

    const fn new(name: &'static str, extensions: &'static [&'static str]) -> Self {
        Self { name, extensions }
    }
}

/// Extensions that promise one format. Any other, such as `.txt` or `.out`, suits every output.
const FORMAT_EXTENSIONS: &str = "7z apng asm avi bin bk2 bmp bps csv elf flac gen gif gmv gz htm \
    html ips jpeg jpg json md mkv mov mp3 mp4 ods ogg pdf png rar smd svg tar tif tiff toml tsv ups \
    vcdiff vgm vgz wav webm webp xdelta xls xlsx xml xz yaml yml zip";

/// Refuses paths that cannot be written, that name one file twice, that name an input, or whose
/// extension promises another format. A ROM that is patched in place is left out of `inputs`.
pub(crate) fn check(
    outputs: &[(&Path, Format)],
    inputs: &[impl AsRef<Path>],
) -> anyhow::Result<()> {
    let inputs: HashSet<PathBuf> = inputs.iter().map(|path| file_identity(path.as_ref())).collect();
    let mut earlier = HashSet::new();
    // Nothing is lost by writing twice to `/dev/null`, and a pipe must not be opened on trial.
    for &(path, _) in outputs.iter().filter(|(path, _)| !is_stream(path)) {
        let (name, file) = (shown(path), file_identity(path));
        ensure!(path != "-", "only `trace -o` takes - for standard output; give a file's name");
        ensure!(!inputs.contains(&file), "{name} is an input, so it cannot be an output");
        ensure!(earlier.insert(file), "{name} is named for two outputs");
        WholeFile::create(path).with_context(|| format!("cannot write {name}"))?;
    }
    outputs.iter().try_for_each(|&(path, format)| check_extension(path, format))
}

/// The outputs that were asked for, of those that a command has flags for.
pub(crate) fn given<'a>(
    flags: impl IntoIterator<Item = (&'a Option<PathBuf>, Format)>,
) -> Vec<(&'a Path, Format)> {
    flags.into_iter().filter_map(|(path, format)| Some((path.as_deref()?, format))).collect()
}

pub(crate) fn check_extension(path: &Path, format: Format) -> anyhow::Result<()> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let names_a_format = FORMAT_EXTENSIONS.split_whitespace().any(|it| it == extension);
    if names_a_format && !format.extensions.contains(&extension.as_str()) {
        bail!(
            "{}: this is written as {}, so its name cannot end in .{extension}; use .{}",
            shown(path),
            format.name,
            format.extensions[0]
        );
    }
    Ok(())
}

/// Refuses to replace a file, whose name the user did not choose, with other contents.
pub(crate) fn check_unchanged(path: &Path, contents: &[u8]) -> anyhow::Result<()> {
    ensure!(
        !path.exists() || fs::read(path).is_ok_and(|old| old == contents),
        "{} already exists and differs; move it away, or choose another folder",
        shown(path)
    );
    Ok(())
}
