//! The one object that the page talks to. Its errors are the command line's messages.

use std::sync::Arc;

use mdspiral_cartridges::Cartridge;
use mdspiral_emu::{Buttons, SAMPLE_RATE_HZ};
use mdspiral_formats::{FileError, PatchFormat, Rom, diff, printable};
use mdspiral_game::Game;
use mdspiral_run::{Clock, PadScript, Row, Session, Setting, Setup, parse_buttons};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::Clamped;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::project::Project;
use crate::scenario;
use crate::take::Take;
use crate::workbench::Workbench;

const FIRST_LEVEL: &str = "first level";
const POWER_ON: &str = "power-on";
/// A replay goes on for this long after the last press, to show what came of it.
const AFTERMATH_TICKS: u64 = 120;
/// An hour. A typed script may name any time, and each of its ticks takes memory.
const MAX_SCRIPT_TICKS: u64 = 216_000;

type Result<T, Message = String> = std::result::Result<T, Message>;

/// A ROM, the mods that are linked into it, and the play on the result.
#[wasm_bindgen]
pub struct Playground {
    unpatched: Game,
    /// The ROM's file, unless it is the arena.
    file_name: Option<String>,
    /// The latest project that could be linked, which is the one being played.
    linked: Project,
    start: String,
    take: Take,
    /// The game that gave the take's earlier rows.
    earlier_game: Option<Arc<Game>>,
}

/// What stays the same for a ROM.
#[derive(Debug, Serialize, Tsify)]
pub struct GameInfo {
    name: String,
    description: String,
    is_arena: bool,
    /// Where play can begin.
    pub starts: Vec<String>,
    /// What was done to the dump.
    notes: Vec<String>,
    sample_rate_hz: u32,
}

/// What changes from frame to frame.
#[derive(Debug, Serialize, Tsify)]
pub struct Status {
    clock: &'static str,
    time: u64,
    length: u64,
    is_replaying: bool,
    has_stopped: bool,
    trouble: Option<String>,
    frames_per_second: f64,
    width: usize,
    height: usize,
    camera: Option<[i64; 2]>,
    /// What sets the earlier build and this one apart, if there is an earlier one.
    labels: Option<[String; 2]>,
}

#[wasm_bindgen]
impl Playground {
    /// The arena, without mods.
    pub fn arena() -> Result<Self> {
        Self::new(&Cartridge::ARENA.rom(), None)
    }

    /// A dump in any form that the command line reads, without mods.
    pub fn open(file_name: &str, dump: Vec<u8>) -> Result<Self> {
        let rom = Rom::from_dump(dump).map_err(|cause| FileError::new(file_name.as_ref(), cause));
        Self::new(&rom.map_err(text)?, Some(file_name))
    }

    /// The project that this JSON spells, or without any the one that the page opens with.
    pub fn read_project(json: Option<String>) -> Result<Ts<Project>> {
        json.map_or(Ok(Project::default()), |json| Project::parse(&json))?.into_ts().map_err(text)
    }

    /// What stays the same for this ROM.
    pub fn info(&self) -> Result<Ts<GameInfo>> {
        let info = GameInfo {
            name: self.rom_name(),
            description: self.unpatched.description(),
            is_arena: self.file_name.is_none(),
            starts: starts(&self.unpatched),
            notes: self.unpatched.rom().conversions().iter().map(text).collect(),
            sample_rate_hz: SAMPLE_RATE_HZ,
        };
        info.into_ts().map_err(text)
    }

    /// Links a project and replays the input on it. After an error, the last good one plays on.
    pub fn apply(&mut self, project: Ts<Project>) -> Result<Ts<Workbench>> {
        self.link(project.to_rust().map_err(text)?)?.into_ts().map_err(text)
    }

    /// Starts again, and plays this pad script, which may be empty.
    pub fn restart(&mut self, script: &str) -> Result<()> {
        let script: PadScript = script.parse().map_err(text)?;
        let length = match script.last_time() {
            0 => 0,
            last @ ..=MAX_SCRIPT_TICKS => last + AFTERMATH_TICKS,
            _ => return Err(format!("a script may last for {MAX_SCRIPT_TICKS} ticks here")),
        };
        self.take = Take::new(self.take.setup.clone()).map_err(text)?;
        self.take.replay(script, length, Vec::new());
        Ok(())
    }

    /// Begins going to a tick that has been played.
    pub fn seek(&mut self, time: u32) {
        self.take.seek(time.into());
    }

    /// After a change or a seek, plays up to so many frames unseen. Returns whether it has arrived.
    pub fn hurry(&mut self, frames: u32) -> bool {
        self.take.hurry(frames)
    }

    /// Plays a frame with buttons such as `Right+A`, and returns its sound, left and right in turn.
    pub fn play_frame(&mut self, buttons: &str) -> Result<Vec<i16>> {
        let held = if buttons.is_empty() { Buttons::NONE } else { parse_buttons(buttons)?[0] };
        Ok(self.take.play_frame(held).into_flattened())
    }

    /// How things stand after the latest frame.
    pub fn status(&self) -> Result<Ts<Status>> {
        let (take, session) = (&self.take, self.take.session());
        let earlier = self.earlier_game.as_ref().filter(|_| !take.earlier_rows.is_empty());
        let status = Status {
            clock: session.clock().name(),
            time: take.time(),
            length: take.length,
            is_replaying: take.is_replaying(),
            has_stopped: take.has_stopped(),
            trouble: take.trouble.clone(),
            frames_per_second: session.console().region().frames_per_second(),
            width: take.picture.width(),
            height: take.picture.height(),
            camera: take.camera,
            labels: earlier.map(|earlier| labels(earlier, session.game())),
        };
        status.into_ts().map_err(text)
    }

    /// The latest picture, as red, green, blue and alpha.
    pub fn picture(&self) -> Clamped<Vec<u8>> {
        let pixels = self.take.picture.pixels().iter().map(|rgb| (rgb << 8 | 0xFF).to_be_bytes());
        Clamped(Vec::from_iter(pixels).into_flattened())
    }

    /// A column in its unit from tick `first` to `last`, as far as this or the earlier build got.
    pub fn column(&self, name: &str, of_earlier: bool, first: u32, last: u32) -> Vec<f64> {
        let columns = self.take.session().columns();
        let Some(index) = columns.iter().position(|it| it.name == name) else { return Vec::new() };
        let rows = if of_earlier { &self.take.earlier_rows } else { &self.take.rows };
        let chosen = rows.iter().take(last as usize).skip(first.saturating_sub(1) as usize);
        chosen.map(|row: &Row| columns[index].unit.convert(row.values()[index])).collect()
    }

    /// The input so far, as a pad script.
    pub fn script(&self) -> String {
        self.take.script.to_string()
    }

    /// The patched ROM.
    pub fn rom(&self) -> Vec<u8> {
        self.take.setup.game.rom().bytes().into()
    }

    /// The BPS patch that makes it.
    pub fn patch(&self) -> Result<Vec<u8>> {
        diff(self.unpatched.rom().bytes(), &self.rom(), PatchFormat::Bps).map_err(text)
    }

    /// The play up to the tick on the screen, as a .zip of a scenario and its golden.
    pub fn scenario(&self) -> Result<Vec<u8>> {
        let arena = ("cartridge", Cartridge::ARENA.name());
        let rom_key = self.file_name.as_deref().map_or(arena, |name| ("rom", name));
        scenario::zipped(&self.take, &self.linked, rom_key).map_err(text)
    }
}

impl Playground {
    fn new(rom: &Rom, file_name: Option<&str>) -> Result<Self> {
        let unpatched = mdspiral_survey::complete(Game::identify(rom, None, None));
        let start = starts(&unpatched).swap_remove(0);
        Ok(Self {
            take: Take::new(setup(Arc::new(unpatched.clone()), &start)).map_err(text)?,
            unpatched,
            file_name: file_name.map(Into::into),
            linked: Project { mods: Vec::new(), ..Project::default() },
            start,
            earlier_game: None,
        })
    }

    fn rom_name(&self) -> String {
        self.file_name.as_deref().map_or(format!("{}.bin", Cartridge::ARENA.name()), printable)
    }

    fn link(&mut self, project: Project) -> Result<Workbench> {
        let (bench, patched) = Workbench::link(&project, &self.unpatched, &self.rom_name());
        let mut starts = starts(&self.unpatched);
        let start =
            starts.swap_remove(starts.iter().position(|it| *it == project.start).unwrap_or(0));
        let old_game = self.take.setup.game.clone();
        let game = patched.map_or(old_game.clone(), Arc::new);
        if start != self.start || game.rom().bytes() != old_game.rom().bytes() {
            let new = Take::new(setup(game, &start)).map_err(text)?;
            let old = std::mem::replace(&mut self.take, new);
            if std::mem::replace(&mut self.start, start) == self.start {
                self.replay(old);
            }
        }
        if bench.error.is_none() {
            self.linked = project;
        }
        Ok(bench)
    }

    /// While a slider is dragged, no build gets far. The one to compare with is the last that did.
    fn replay(&mut self, old: Take) {
        let Some(last_press) = Some(old.script.last_time()).filter(|&time| time > 0) else {
            return;
        };
        let length = old.length.min(last_press + AFTERMATH_TICKS);
        let mut earlier_rows = old.earlier_rows;
        if old.rows.len() >= earlier_rows.len().min(length as usize) {
            (earlier_rows, self.earlier_game) = (old.rows, Some(old.setup.game));
        }
        self.take.replay(old.script, length, earlier_rows);
    }
}

/// Without a profile that knows its ticks, a game can only be played from power-on.
fn starts(game: &Game) -> Vec<String> {
    let has_ticks = Session::start(&Setup::new(game.clone(), Clock::Ticks)).is_ok();
    let trace = game.profile().filter(|_| has_ticks).map(|profile| profile.trace());
    let mut levels =
        Vec::from_iter(trace.iter().flat_map(|it| &it.levels).flat_map(|it| &it.names));
    levels.sort_by_key(|&(_, number)| number);
    let named = levels.into_iter().map(|(name, _)| name.as_str());
    trace.map(|_| FIRST_LEVEL).into_iter().chain(named).chain([POWER_ON]).map(Into::into).collect()
}

fn setup(game: Arc<Game>, start: &str) -> Setup {
    match start {
        POWER_ON => Setup::new(game, Clock::Frames),
        FIRST_LEVEL => Setup::new(game, Clock::Ticks),
        level => Setup::new(game, Clock::Ticks).with(Setting::Level, level),
    }
}

/// For each of two builds, the mods or settings that only it has.
fn labels(earlier: &Game, later: &Game) -> [String; 2] {
    let [old, new] =
        [earlier, later].map(|game| Vec::from_iter(game.mods().iter().map(|it| it.name())));
    let facts = |game: &Game| -> Vec<String> {
        let settings = game.mods().iter().flat_map(|it| it.settings());
        match old == new {
            true => settings.map(|(key, value)| format!("{key}={value}")).collect(),
            false => game.mods().iter().map(|it| it.name().into()).collect(),
        }
    };
    [(earlier, later, "before"), (later, earlier, "now")].map(|(own, other, when)| {
        let (mut own, other) = (facts(own), facts(other));
        own.retain(|fact| !other.contains(fact));
        if own.is_empty() { when.into() } else { format!("{when}: {}", own.join(", ")) }
    })
}

fn text(value: impl ToString) -> String {
    value.to_string()
}

#[cfg(test)]
mod tests;
