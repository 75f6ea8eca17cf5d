//! Saving the views of a moment into a folder.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use mdspiral_debug::{Scene, View};
use mdspiral_formats::file_identity;
use mdspiral_roms_test::Screenshot;

use crate::output;

fn files(folder: &Path, view: View) -> [PathBuf; 2] {
    ["png", "txt"].map(|extension| folder.join(view.name()).with_extension(extension))
}

/// Makes the folder, and refuses one in which a view would replace an input.
pub(crate) fn check(folder: &Path, inputs: &[PathBuf]) -> anyhow::Result<()> {
    for file in View::ALL.into_iter().flat_map(|view| files(folder, view)) {
        let is_input = inputs.iter().any(|input| file_identity(input) == file_identity(&file));
        ensure!(!is_input, "{} is an input, so it cannot be an output", output::shown(&file));
    }
    output::create_folder(folder)
}

pub(crate) fn save(folder: &Path, scene: &Scene) -> anyhow::Result<()> {
    for view in View::ALL {
        let [png, text] = files(folder, view);
        if let Some(picture) = view.picture(scene) {
            output::write_whole(&png, &Screenshot::from(&picture).to_png())?;
        }
        view.text(scene).map_or(Ok(()), |it| output::write_whole(&text, it.as_bytes()))?;
    }
    Ok(())
}
