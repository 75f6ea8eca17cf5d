//! A recording as files that `mdspiral trace --input-file` reads.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mdspiral_emu::PadKind;
use mdspiral_formats::{FileError, Rom, WholeFile};
use mdspiral_game::Game;
use mdspiral_run::PadScript;

use super::Recording;

const SPANS_PER_LINE: usize = 6;
const ENDINGS: [&str; 3] = ["frames.txt", "ticks.txt", "sram"];

impl Recording {
    /// Writes `NAME-1.frames.txt` and its companions, with the first number that is free.
    pub(crate) fn save(
        &self,
        game: &Arc<Game>,
        folder: &Path,
        name: &str,
    ) -> Result<Vec<PathBuf>, FileError<io::Error>> {
        let numbered =
            |number: u64| ENDINGS.map(|ending| folder.join(format!("{name}-{number}.{ending}")));
        let paths = (1..).map(numbered).find(|paths| !paths.iter().any(|path| path.exists()));
        let [frames_path, ticks_path, save_path] = paths.expect("a folder has only so many files");

        let rom = game.rom();
        let mut written = Vec::new();
        let mut write = |path: PathBuf, bytes: &[u8]| {
            WholeFile::write(&path, bytes).map_err(|cause| FileError::new(&path, cause))?;
            written.push(path);
            Ok(())
        };
        if let Some(saved_game) = self.power_on.sram().filter(|_| self.has_saved_game) {
            write(save_path, saved_game)?;
        }
        let heading = format!("--frames {}", self.frames);
        let mut script = PadScript::default();
        (1..).zip(self.played()).for_each(|(frame, step)| script.record(frame, &step.input));
        write(frames_path, self.text(rom, &heading, None, &script).as_bytes())?;
        if let Some(by_ticks) = self.by_ticks(game) {
            let heading = format!("--ticks {}", by_ticks.ticks);
            write(
                ticks_path,
                self.text(rom, &heading, by_ticks.parts_at, &by_ticks.script).as_bytes(),
            )?;
        }
        Ok(written)
    }

    fn text(&self, rom: &Rom, length: &str, parts_at: Option<usize>, script: &PadScript) -> String {
        let mut lines = vec![
            format!("# Played on the ROM with CRC-32 {:08X}. To play it again:", rom.crc32()),
            format!(
                "# mdspiral trace ROM {length}{} --input-file THIS_FILE",
                self.console_options()
            ),
        ];
        if self.is_edited {
            lines.push("# A cheat or the front end changed memory during play, which this script does not do.".into());
        }
        lines.extend(parts_at.map(|tick| {
            format!(
                "# From tick {tick} on, this does not play out as the recording by frames does."
            )
        }));
        let script = script.to_string();
        let spans: Vec<&str> = script.split_whitespace().collect();
        lines.extend(spans.chunks(SPANS_PER_LINE).map(|spans| spans.join(" ")));
        lines.join("\n") + "\n"
    }

    /// The options with which `mdspiral trace` builds the same console.
    fn console_options(&self) -> String {
        let mut options = String::new();
        if let Some(region) = self.chosen_region {
            options += &format!(" --region {region:?}").to_lowercase();
        }
        if self.pads() != [PadKind::ThreeButton; 2] {
            let name = |pad| match pad {
                PadKind::ThreeButton => "3",
                PadKind::SixButton => "6",
                _ => "none",
            };
            options += &format!(" --pads {}", self.pads().map(name).join(","));
        }
        if self.has_saved_game {
            options += " --sram THE_SRAM_FILE";
        }
        options
    }
}
