//! What has been played, as files that `mdspiral test` passes.

use std::error::Error;
use std::io::{Cursor, Write};
use std::path::Path;

use mdspiral_roms_test::scenario::Draft;
use mdspiral_roms_test::{Screenshot, Trace};
use mdspiral_run::Playback;
use toml::{Table, Value};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::project::Project;
use crate::take::Take;

const SCENARIO: &str = "play.toml";
const GOLDEN: &str = "play.csv";
const SCREENSHOT: &str = "play.png";

type Files = Vec<(String, Vec<u8>)>;

/// A .zip of the scenario, its golden and any edited source. The ROM is only named, by `rom_key`.
///
/// The golden comes from playing the script again, as the command line will.
pub(crate) fn zipped(
    take: &Take,
    project: &Project,
    rom_key: (&str, &str),
) -> Result<Vec<u8>, Box<dyn Error>> {
    let session = take.session();
    let length = take.time() + u64::from(take.has_stopped());
    let mut script = take.script.clone();
    script.truncate(length);
    let mut playback = Playback::start(&take.setup, &script.clone().into(), length.try_into()?)?;
    let trace = Trace::of(&mut playback);

    let (clock, mut files) = (session.clock().name(), Files::new());
    let mut draft = Draft::new(Path::new(""))
        .comment("Played in the mdspiral playground. `mdspiral test` runs it.")
        .key(rom_key.0, rom_key.1)
        .key("mods", mod_entries(project, &mut files)?)
        .settings(&take.setup.settings);
    if let Some(index) = trace.rows().zip(&take.rows).position(|(again, row)| again != row.values())
    {
        let time = index + 1;
        draft =
            draft.comment(&format!("From {clock} {time} on, this is not quite as it was played."));
    }
    if playback.halt().is_some() {
        draft = draft.comment("It fails until the game gets to its end.");
    }
    draft = draft.key("input", script.to_string()).key(&format!("{clock}s"), length.cast_signed());
    if trace.columns().len() > 1 {
        let mut csv = Vec::new();
        trace.write_csv(&mut csv)?;
        files.push((GOLDEN.into(), csv));
        draft = draft.key("golden", GOLDEN);
    } else {
        let picture = playback.timeline().picture(playback.session().frame());
        files.push((SCREENSHOT.into(), Screenshot::from(&picture).to_png()));
        draft = draft.key("screenshot", SCREENSHOT);
    }
    files.push((SCENARIO.into(), draft.text().into_bytes()));

    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(&bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// The entries of `mods`. A mod that is not as it comes with mdspiral adds its source to `files`.
fn mod_entries(project: &Project, files: &mut Files) -> Result<Vec<Value>, Box<dyn Error>> {
    let mut entries = Vec::new();
    for loaded in project.load_mods()? {
        let own_files = project.own_files(loaded.name()).unwrap_or_default();
        let name = own_files.first().map_or(loaded.name(), |main| &main.name).to_owned();
        let keys = [("name".into(), name)].into_iter().chain(project.settings_of(&loaded));
        entries.push(Table::from_iter(keys.map(|(key, value)| (key, value.into()))).into());
        for file in own_files {
            if !files.iter().any(|(name, _)| *name == file.name) {
                files.push((file.name, file.text.into_bytes()));
            }
        }
    }
    Ok(entries)
}
