//! What `trace` can take from a run besides the trace.

use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use mdspiral_emu::Machine;
use mdspiral_formats::WholeFile;
use mdspiral_roms_test::{
    Animation, Ending, Output, Planner, Probes, Screenshot, WavRecorder, hex_dump,
};

use crate::destinations::{self, Format};
use crate::output;

const ROUTINES_SHOWN: usize = 25;

#[derive(clap::Args)]
pub(super) struct ExtraArguments {
    /// Save the last picture
    #[arg(long, value_name = "F.png", help_heading = "Other output")]
    screenshot: Option<PathBuf>,

    /// Save the run as an animation
    #[arg(long, value_name = "F.gif", help_heading = "Other output")]
    gif: Option<PathBuf>,

    /// Save the sound
    #[arg(long, value_name = "F.wav", help_heading = "Other output")]
    wav: Option<PathBuf>,

    /// Save the console's state at the end, for --snapshot
    #[arg(long, value_name = "FILE", help_heading = "Other output")]
    save_snapshot: Option<PathBuf>,

    /// Save the cartridge's save RAM at the end
    #[arg(long, value_name = "FILE", help_heading = "Other output")]
    save_sram: Option<PathBuf>,

    /// Save the 64 KiB of work RAM at the end
    #[arg(long, value_name = "FILE", help_heading = "Other output")]
    save_ram: Option<PathBuf>,

    /// Stop before the instruction at this address or label
    #[arg(long, value_name = "WHERE", help_heading = "Debugging")]
    stop_at: Vec<String>,

    /// Stop after a write to this watch, WHERE:TYPE or byte
    #[arg(long, value_name = "WHAT", help_heading = "Debugging")]
    stop_on_write: Vec<String>,

    /// List each instruction of this tick or frame, or of FIRST-LAST
    #[arg(long, value_name = "WHEN", help_heading = "Debugging")]
    log: Option<String>,

    /// Write that list here [default: standard error]
    #[arg(long, value_name = "FILE", requires = "log", help_heading = "Debugging")]
    log_file: Option<PathBuf>,

    /// Show this memory at the end, as in player,64
    #[arg(long, value_name = "WHERE,BYTES", help_heading = "Debugging")]
    dump: Vec<String>,

    /// Show which routines the 68000's cycles went to
    #[arg(long, help_heading = "Debugging")]
    routines: bool,

    /// Write the cycles of each chain of calls, as folded stacks for flame-graph tools
    #[arg(long, value_name = "FILE", help_heading = "Debugging")]
    stacks: Option<PathBuf>,
}

/// The open files of a run, none of which appears before its end.
pub(super) struct Extras<'a> {
    arguments: &'a ExtraArguments,
    dumps: Vec<Range<u32>>,
    screenshot: Option<Draft<'a>>,
    gif: Option<Animation<Draft<'a>>>,
    wav: Option<(WavRecorder, Draft<'a>)>,
    snapshot: Option<Draft<'a>>,
    sram: Option<Draft<'a>>,
    ram: Option<Draft<'a>>,
    log: Option<Draft<'a>>,
    has_logged: bool,
    stacks: Option<Draft<'a>>,
}

/// A file in the making, whose errors name it.
struct Draft<'a> {
    path: &'a Path,
    file: WholeFile,
}

impl ExtraArguments {
    pub(super) fn files(&self) -> Vec<(&Path, Format)> {
        destinations::given([
            (&self.screenshot, Format::PNG),
            (&self.gif, Format::GIF),
            (&self.wav, Format::WAV),
            (&self.save_snapshot, Format::BINARY),
            (&self.save_sram, Format::BINARY),
            (&self.save_ram, Format::BINARY),
            (&self.log_file, Format::TEXT),
            (&self.stacks, Format::TEXT),
        ])
    }

    pub(super) fn probes(&self, planner: &Planner) -> anyhow::Result<Probes> {
        let mut probes = Probes::default();
        probes.sound = self.wav.is_some();
        probes.pictures = self.gif.is_some();
        probes.screenshot = self.screenshot.is_some();
        probes.profile = self.routines || self.stacks.is_some();
        probes.stop_at =
            self.stop_at.iter().map(|it| planner.address(it)).collect::<Result<_, _>>()?;
        probes.stop_on_write =
            self.stop_on_write.iter().map(|it| planner.place(it)).collect::<Result<_, _>>()?;
        self.log.iter().try_for_each(|times| probes.log(times))?;
        Ok(probes)
    }

    pub(super) fn open(&self, planner: &Planner, machine: &Machine) -> anyhow::Result<Extras<'_>> {
        let gif = Draft::open(&self.gif)?.map(|draft| Animation::new(draft, machine.region()));
        let wav = Draft::open(&self.wav)?
            .map(|draft| WavRecorder::new().map_err(blame(draft.path)).map(|wav| (wav, draft)));
        Ok(Extras {
            arguments: self,
            dumps: self.dump.iter().map(|text| planner.range(text)).collect::<Result<_, _>>()?,
            screenshot: Draft::open(&self.screenshot)?,
            gif: gif.transpose()?,
            wav: wav.transpose()?,
            snapshot: Draft::open(&self.save_snapshot)?,
            sram: Draft::open(&self.save_sram)?,
            ram: Draft::open(&self.save_ram)?,
            log: Draft::open(&self.log_file)?,
            has_logged: false,
            stacks: Draft::open(&self.stacks)?,
        })
    }
}

impl Extras<'_> {
    pub(super) fn take(&mut self, item: Output) -> anyhow::Result<()> {
        self.has_logged |= matches!(item, Output::Log(_));
        match (item, &mut self.log) {
            (Output::Message(text), _) => output::message(text),
            (Output::Log(lines), Some(file)) => file.write_all(lines.as_bytes())?,
            (Output::Log(lines), None) => output::message(lines.trim_end()),
            (Output::Sound(samples), _) => self
                .wav
                .iter_mut()
                .try_for_each(|(wav, draft)| wav.push(samples).map_err(blame(draft.path)))?,
            (Output::Picture(picture), _) => {
                self.gif.iter_mut().try_for_each(|it| it.push(picture))?
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn finish(self, ending: &Ending) -> anyhow::Result<()> {
        self.print(ending);
        let Ending { machine, screenshot, profile, .. } = ending;
        if let (Some(draft), Some(picture)) = (self.screenshot, screenshot) {
            draft.finish_with(&Screenshot::from(picture).to_png())?;
        }
        if let (Some(draft), Some(profile)) = (self.stacks, profile) {
            draft.finish_with(profile.folded_stacks().as_bytes())?;
        }
        if let Some((recorder, mut draft)) = self.wav {
            let path = draft.path;
            recorder.finish(&mut draft.file).map_err(blame(path))?;
            draft.finish()?;
        }
        self.gif.map_or(Ok(()), |animation| animation.finish()?.finish())?;
        self.snapshot.map_or(Ok(()), |draft| draft.finish_with(&machine.save_snapshot()))?;
        self.sram.map_or(Ok(()), |draft| draft.finish_with(machine.sram().unwrap_or_default()))?;
        self.ram.map_or(Ok(()), |draft| draft.finish_with(machine.work_ram()))?;
        Ok(self.log.map_or(Ok(()), Draft::finish)?)
    }

    fn print(&self, ending: &Ending) {
        let ExtraArguments { stop_at, stop_on_write, log, routines, .. } = self.arguments;
        if ending.stop.is_none() && stop_at.len() + stop_on_write.len() > 0 {
            output::message("note: the run never came to where it was to stop");
        }
        if log.is_some() && !self.has_logged {
            output::message("note: the run never came to the time that it was to log");
        }
        let lines = self.dumps.iter().flat_map(|range| hex_dump(&ending.machine, range.clone()));
        lines.for_each(output::message);
        if let Some(profile) = ending.profile.as_ref().filter(|_| *routines) {
            output::message(profile.table(ROUTINES_SHOWN).trim_end());
        }
    }
}

impl<'a> Draft<'a> {
    fn open(path: &'a Option<PathBuf>) -> io::Result<Option<Self>> {
        let Some(path) = path else { return Ok(None) };
        Ok(Some(Self { path, file: WholeFile::create(path).map_err(blame(path))? }))
    }

    fn finish_with(mut self, bytes: &[u8]) -> io::Result<()> {
        self.write_all(bytes)?;
        self.finish()
    }

    fn finish(self) -> io::Result<()> {
        self.file.finish().map_err(blame(self.path))
    }
}

impl Write for Draft<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).map_err(blame(self.path))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush().map_err(blame(self.path))
    }
}

fn blame(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::other(format!("cannot write {}: {error}", output::shown(path)))
}
