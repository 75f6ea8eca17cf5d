//! What `trace` can take from a run besides the trace.

use std::cell::LazyCell;
use std::io::{self, Write};
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::ArgGroup;
use mdspiral_debug::code::hex_dump;
use mdspiral_debug::{Ending, Output, Probes, Scene, View};
use mdspiral_emu::Breakpoints;
use mdspiral_formats::WholeFile;
use mdspiral_game::syntax::SyntaxError;
use mdspiral_report::Animation;
use mdspiral_roms_test::{ObjectWriter, Screenshot, WavRecorder};
use mdspiral_run::{Pilot, Session, parse_times, stop_on_write};

use crate::destinations::{self, Format};
use crate::{output, views};

const ROUTINES_SHOWN: usize = 25;

#[derive(clap::Args)]
#[command(group(ArgGroup::new("stops").args(["stop_at", "stop_on_write"]).multiple(true)))]
pub(super) struct ExtraArguments {
    /// Write a row for each live object on each tick or frame
    #[arg(long, value_name = "F.csv", help_heading = "Other output")]
    objects: Option<PathBuf>,

    /// Save the last picture
    #[arg(long, value_name = "F.png", help_heading = "Other output")]
    screenshot: Option<PathBuf>,

    /// Save the run as an animation
    #[arg(long, value_name = "F.gif", help_heading = "Other output")]
    gif: Option<PathBuf>,

    /// Animate only these ticks or frames
    #[arg(long, value_name = "FIRST-LAST", requires = "gif", help_heading = "Other output")]
    gif_range: Option<String>,

    /// Save what the pads held, as a script for --input-file
    #[arg(long, value_name = "F.txt", help_heading = "Other output")]
    save_input: Option<PathBuf>,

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

    /// Stop after a write to this watch, WHERE:TYPE or byte, also of vram, cram, vsram or z80
    #[arg(long, value_name = "WHAT", help_heading = "Debugging")]
    stop_on_write: Vec<String>,

    /// Let those two stop only where this is true, as in "d0 == 0 && tick > 100"
    #[arg(
        long,
        value_name = "CONDITION",
        help_heading = "Debugging",
        allow_hyphen_values = true,
        requires = "stops"
    )]
    stop_if: Option<String>,

    /// Stop after the first tick or frame on which this is true
    #[arg(long, value_name = "CONDITION", help_heading = "Debugging", allow_hyphen_values = true)]
    stop_when: Option<String>,

    /// List each instruction of this tick or frame, or of FIRST-LAST
    #[arg(long, value_name = "WHEN", help_heading = "Debugging")]
    log: Option<String>,

    /// Write that list here [default: standard error]
    #[arg(long, value_name = "FILE", requires = "log", help_heading = "Debugging")]
    log_file: Option<PathBuf>,

    /// Show this memory at the end, as in player,64
    #[arg(long, value_name = "WHERE,BYTES", help_heading = "Debugging")]
    dump: Vec<String>,

    /// Show views as text at the end: palettes, plane-a, plane-b, window, sprites, vdp, z80,
    /// objects, calls or timeline
    #[arg(long, value_name = "VIEW", value_delimiter = ',', help_heading = "Debugging")]
    show: Vec<View>,

    /// Save every view at the end, as PNG and text files in this folder
    #[arg(long, value_name = "DIR", help_heading = "Debugging")]
    views: Option<PathBuf>,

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
    objects: Option<ObjectWriter<Draft<'a>>>,
    screenshot: Option<Draft<'a>>,
    gif: Option<Animation<Draft<'a>>>,
    wav: Option<(WavRecorder, Draft<'a>)>,
    has_pictures: bool,
    input: Option<Draft<'a>>,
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
            (&self.objects, Format::CSV),
            (&self.screenshot, Format::PNG),
            (&self.gif, Format::GIF),
            (&self.wav, Format::WAV),
            (&self.save_input, Format::TEXT),
            (&self.save_snapshot, Format::BINARY),
            (&self.save_sram, Format::BINARY),
            (&self.save_ram, Format::BINARY),
            (&self.log_file, Format::TEXT),
            (&self.stacks, Format::TEXT),
        ])
    }

    pub(super) fn probes(
        &self,
        session: &mut Session,
        pilot: &Pilot,
    ) -> Result<Probes, SyntaxError> {
        let executed = self.stop_at.iter().map(|text| session.code_address(text));
        let executed = executed.collect::<Result<_, _>>()?;
        let mut breakpoints = Breakpoints { executed, ..Breakpoints::default() };
        for text in &self.stop_on_write {
            stop_on_write(&mut breakpoints, session.place(text)?);
        }
        let log = self.log.as_ref().map(|text| {
            parse_times(text).map_err(|cause| SyntaxError::new("time to log", text, cause))
        });
        Ok(Probes {
            sound: self.wav.is_some(),
            pictures: self.gif.as_ref().map(|_| self.animated(session, pilot)).transpose()?,
            profile: self.routines || self.stacks.is_some(),
            breakpoints,
            stop_if: self.stop_if.as_ref().map(|text| session.condition(text)).transpose()?,
            stop_when: self.stop_when.as_ref().map(|text| session.condition(text)).transpose()?,
            log: log.transpose()?,
        })
    }

    fn animated(
        &self,
        session: &Session,
        pilot: &Pilot,
    ) -> Result<RangeInclusive<u64>, SyntaxError> {
        let Some(text) = &self.gif_range else { return Ok(1..=u64::MAX) };
        let (first, last) = (session.first_time(), pilot.last_time());
        let times = parse_times(text).and_then(|times| {
            match *times.start() <= last && *times.end() >= first {
                true => Ok(times),
                false => Err(format!("it lies outside the run, which covers {first}-{last}")),
            }
        });
        times.map_err(|cause| SyntaxError::new("range to animate", text, cause))
    }

    pub(super) fn open(
        &self,
        session: &mut Session,
        inputs: &[PathBuf],
    ) -> anyhow::Result<Extras<'_>> {
        let objects = Draft::open(&self.objects)?.map(|draft| {
            let fields = session.list_objects()?;
            session.objects()?.gaps().for_each(|it| output::message(format_args!("warning: {it}")));
            anyhow::Ok(ObjectWriter::new(draft, session.clock().name(), &fields)?)
        });
        let objects = objects.transpose()?;
        for view in &self.show {
            ensure!(
                View::WITH_TEXT.contains(view),
                "`{}` is a picture; --views saves it",
                view.name()
            );
        }
        let dumps = self.dump.iter().map(|text| session.range(text)).collect::<Result<_, _>>()?;
        self.views.iter().try_for_each(|folder| views::check(folder, inputs))?;
        let gif =
            Draft::open(&self.gif)?.map(|draft| Animation::new(draft, session.console().region()));
        let wav = Draft::open(&self.wav)?
            .map(|draft| WavRecorder::new().map_err(blame(draft.path)).map(|wav| (wav, draft)));
        Ok(Extras {
            arguments: self,
            objects,
            dumps,
            screenshot: Draft::open(&self.screenshot)?,
            gif: gif.transpose()?,
            wav: wav.transpose()?,
            has_pictures: false,
            input: Draft::open(&self.save_input)?,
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
        self.has_pictures |= matches!(item, Output::Picture(_));
        match (item, &mut self.log) {
            (Output::Row(row), _) => {
                self.objects.iter_mut().try_for_each(|it| it.write_row(row))?
            }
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
        }
        Ok(())
    }

    pub(super) fn finish(self, ending: &Ending) -> anyhow::Result<()> {
        self.print(ending);
        self.objects.map_or(Ok(()), |writer| writer.finish()?.finish())?;
        if let Some(draft) = self.screenshot {
            draft.finish_with(&Screenshot::from(&ending.picture()).to_png())?;
        } else if ending.has_never_started() {
            show_screen(ending)?;
        }
        if let (Some(draft), Some(profile)) = (self.stacks, &ending.profile) {
            draft.finish_with(profile.folded_stacks().as_bytes())?;
        }
        if let Some((recorder, mut draft)) = self.wav {
            let path = draft.path;
            recorder.finish(&mut draft.file).map_err(blame(path))?;
            draft.finish()?;
        }
        let script = || format!("{}\n", ending.playback.played_script());
        self.input.map_or(Ok(()), |draft| draft.finish_with(script().as_bytes()))?;
        let animation = self.gif.filter(|_| self.has_pictures);
        animation.map_or(Ok(()), |animation| animation.finish()?.finish())?;
        let session = LazyCell::new(|| ending.session());
        let scene = || Scene { timeline: ending.playback.timeline(), now: &session };
        for text in self.arguments.show.iter().filter_map(|view| view.text(&scene())) {
            output::message(text.trim_end());
        }
        self.arguments.views.iter().try_for_each(|folder| views::save(folder, &scene()))?;
        let machine = LazyCell::new(|| session.console());
        self.snapshot.map_or(Ok(()), |draft| draft.finish_with(&machine.save_snapshot()))?;
        self.sram.map_or(Ok(()), |draft| draft.finish_with(machine.sram().unwrap_or_default()))?;
        self.ram.map_or(Ok(()), |draft| draft.finish_with(machine.work_ram()))?;
        Ok(self.log.map_or(Ok(()), Draft::finish)?)
    }

    fn print(&self, ending: &Ending) {
        let ExtraArguments { stop_at, stop_on_write, stop_when, log, routines, .. } =
            self.arguments;
        if ending.stop.is_none() && stop_at.iter().chain(stop_on_write).chain(stop_when).count() > 0
        {
            output::message("note: the run never came to where it was to stop");
        }
        if log.is_some() && !self.has_logged {
            output::message("note: the run never came to the time that it was to log");
        }
        if self.gif.is_some() && !self.has_pictures {
            output::message("note: the run never came to the time that it was to animate");
        }
        if let Some(note) = ending
            .playback
            .pilot()
            .unplayed_step()
            .filter(|_| ending.failure.is_none() && ending.stop.is_none())
        {
            output::message(format_args!("note: {note}"));
        }
        for range in &self.dumps {
            hex_dump(ending.session().console(), range.clone()).for_each(output::message);
        }
        if let Some(profile) = ending.profile.as_ref().filter(|_| *routines) {
            output::message(profile.table(ROUTINES_SHOWN).trim_end());
        }
    }
}

/// The screen says more about a game that never starts than its registers do.
fn show_screen(ending: &Ending) -> anyhow::Result<()> {
    let file = tempfile::Builder::new().prefix("mdspiral-").suffix(".png").tempfile()?;
    let path = file.into_temp_path().keep()?;
    output::write_whole(&path, &Screenshot::from(&ending.picture()).to_png())?;
    output::message(format_args!("\nits screen is in {}", output::shown(&path)));
    Ok(())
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
