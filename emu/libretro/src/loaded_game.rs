//! A game from loading to closing.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mdspiral_emu::{Buttons, LoadError, Machine, Options, PadKind, Picture, Region, SnapshotError};
use mdspiral_formats::{Cheat, CheatError, Rom, RomError};
use mdspiral_game::Game;
use mdspiral_run::{Clock, Input, Observers, Session, Setting, Setup, SetupError};

use crate::frontend::Frontend;
use crate::mirror::Mirrors;
use crate::options;
use crate::recording::Recording;
use crate::state::State;

const SIX_BUTTON_PAD_ONLY: [Buttons; 4] = [Buttons::X, Buttons::Y, Buttons::Z, Buttons::MODE];

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Rom(#[from] RomError),
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("the front end cannot show 32-bit pixels")]
    PixelFormat,
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),
    #[error("the state is from a console of another region: {0:?}")]
    OtherRegion(Region),
}

pub(crate) struct LoadedGame {
    session: Session,
    rom_path: PathBuf,
    mirrors: Mirrors,
    /// The entries of the front end's list that are switched on, by their index in it.
    cheats: BTreeMap<u32, Vec<Cheat>>,
    picture: Picture,
    sound: Vec<[i16; 2]>,
    state_bytes: usize,
    /// Always kept, so that the option can be switched on after the moment worth keeping.
    recording: Recording,
    saves_recording: bool,
    /// Run-ahead may load the core twice. The second copy is only handed the first one's states.
    is_second_copy: bool,
    reset_pressed: bool,
    has_shown_fault: bool,
}

impl LoadedGame {
    pub(crate) fn start(dump: &[u8], rom_path: &Path, frontend: &Frontend) -> Result<Self, Error> {
        if !frontend.choose_pixel_format() {
            return Err(Error::PixelFormat);
        }
        frontend.name_buttons();
        let rom = Rom::from_dump(dump.to_vec())?;
        let mut console = Options::default();
        console.region = options::region(frontend);
        let machine = Box::new(Machine::new(rom.bytes(), &console)?);
        // Nobody reads the rows, and a hack may lack the profile's columns.
        let setup = Setup::new(Game::identify(&rom, None, None), Clock::Frames)
            .with(Setting::Column, "cycles")
            .with(Setting::Allow, "trap");
        Ok(Self {
            rom_path: rom_path.into(),
            mirrors: Mirrors::new(&machine),
            cheats: BTreeMap::new(),
            picture: Picture::default(),
            sound: Vec::new(),
            state_bytes: State::room_bytes(&machine),
            recording: Recording::new(&machine, console.region),
            saves_recording: options::is_recording(frontend),
            is_second_copy: false,
            reset_pressed: false,
            has_shown_fault: false,
            session: Session::start_on(machine, &setup)?,
        })
    }

    pub(crate) fn finish(mut self, frontend: &Frontend) {
        // The option may have changed in the menu, with no frame run since.
        self.follow_options(frontend);
        if self.saves_recording {
            self.save_recording(frontend);
        }
    }

    pub(crate) fn region(&self) -> Region {
        self.session.console().region()
    }

    pub(crate) fn mirrors(&self) -> &Mirrors {
        &self.mirrors
    }

    /// The reset comes with the next frame, as it does in a pad script.
    pub(crate) fn reset(&mut self) {
        (self.reset_pressed, self.has_shown_fault) = (true, false);
    }

    pub(crate) fn run_frame(&mut self, pads: [PadKind; 2], frontend: &Frontend) {
        if frontend.options_changed() {
            self.follow_options(frontend);
        }
        self.take_edits();
        let held = frontend.poll_buttons();
        let input = Input {
            buttons: [0, 1].map(|port| buttons_on(pads[port], held[port])),
            reset: std::mem::take(&mut self.reset_pressed),
            ..Input::default()
        };
        self.recording.push(pads, &input);
        if !self.cheats.is_empty() {
            self.recording.note_cheat();
        }
        self.session.console_mut().set_pads(pads);

        let wanted = frontend.wanted();
        self.sound.clear();
        let observers = Observers {
            picture: wanted.picture.then_some(&mut self.picture),
            sound: wanted.sound.then_some(&mut self.sound),
            ..Observers::default()
        };
        self.session.observe_frame(&input, observers);
        self.mirrors.copy_from(self.session.console());
        self.report_events(frontend);
        frontend.show(&self.picture, wanted.picture);
        frontend.play(&self.sound);
    }

    /// Takes in what the front end has done to memory since the last frame.
    fn take_edits(&mut self) {
        if self.mirrors.copy_edits_to(self.session.console_mut()) {
            self.recording.note_edit(self.session.console());
        }
        self.mirrors.copy_from(self.session.console());
    }

    /// A crashed game faults without end, so only the first fault is shown.
    fn report_events(&mut self, frontend: &Frontend) {
        self.session.debug_output().for_each(|line| frontend.log(&line));
        if let Some(fault) = self.session.crash().filter(|_| !self.has_shown_fault) {
            self.has_shown_fault = true;
            frontend.tell(&fault.to_string());
        }
    }

    fn follow_options(&mut self, frontend: &Frontend) {
        let was_on = std::mem::replace(&mut self.saves_recording, options::is_recording(frontend));
        if was_on && !self.saves_recording {
            self.save_recording(frontend);
        }
    }

    fn save_recording(&self, frontend: &Frontend) {
        if self.is_second_copy {
            return;
        }
        let beside_rom = || self.rom_path.parent().unwrap_or(Path::new("")).into();
        let folder = frontend.save_folder().unwrap_or_else(beside_rom);
        let name = self.rom_path.file_stem().unwrap_or_default().to_string_lossy();
        match self.recording.save(self.session.game(), &folder, &name) {
            Ok(files) => {
                files.iter().for_each(|file| frontend.tell(&format!("Saved {}", file.display())))
            }
            Err(error) => frontend.tell(&format!("The pad script was not saved: {error}")),
        }
    }

    pub(crate) fn state_bytes(&self) -> usize {
        self.state_bytes
    }

    pub(crate) fn save_state(&mut self) -> Vec<u8> {
        self.take_edits();
        State {
            fingerprint: self.recording.fingerprint(),
            snapshot: &self.session.console().save_snapshot(),
        }
        .to_bytes()
    }

    pub(crate) fn load_state(&mut self, bytes: &[u8], frontend: &Frontend) -> Result<(), Error> {
        let state = State::from_bytes(bytes)?;
        let mut machine = Box::new(self.session.console().clone());
        machine.load_snapshot(state.snapshot)?;
        if machine.region() != self.region() {
            return Err(Error::OtherRegion(machine.region()));
        }
        *self.session.console_mut() = *machine;
        self.mirrors.copy_from(self.session.console());
        let is_foreign =
            !self.recording.return_to(self.session.console().frame(), state.fingerprint);
        if is_foreign && frontend.is_running_ahead() {
            self.is_second_copy = self.recording.is_empty();
        } else if is_foreign && self.saves_recording {
            frontend.tell("This state is from other play, so the pad script ends here.");
        }
        Ok(())
    }

    /// Sets one entry of the list, whose codes are joined by `+`, or switches it off.
    pub(crate) fn set_cheat(&mut self, index: u32, codes: Option<&str>, frontend: &Frontend) {
        let (mut cheats, known_doubts) =
            (self.cheats.clone(), self.session.cheat_doubts().to_vec());
        cheats.remove(&index);
        let parse = |codes: &str| codes.split('+').map(|code| code.trim().parse()).collect();
        let changed = codes.map(parse).transpose().and_then(|entry| {
            cheats.extend(entry.map(|codes| (index, codes)));
            self.replace_cheats(cheats)
        });
        if let Err(error) = changed {
            frontend.tell(&error.to_string());
        }
        let doubts = self.session.cheat_doubts().iter();
        doubts.filter(|doubt| !known_doubts.contains(doubt)).for_each(|doubt| frontend.tell(doubt));
    }

    pub(crate) fn clear_cheats(&mut self) {
        self.replace_cheats(BTreeMap::new()).expect("an empty list has no mistake");
    }

    fn replace_cheats(&mut self, cheats: BTreeMap<u32, Vec<Cheat>>) -> Result<(), CheatError> {
        self.session.set_cheats(&Vec::from_iter(cheats.values().flatten().cloned()))?;
        self.cheats = cheats;
        Ok(())
    }
}

/// Those of the held buttons that this kind of pad has. A script with others would change the pad.
fn buttons_on(pad: PadKind, held: Buttons) -> Buttons {
    match pad {
        PadKind::SixButton => held,
        PadKind::ThreeButton => SIX_BUTTON_PAD_ONLY.into_iter().fold(held, Buttons::without),
        _ => Buttons::NONE,
    }
}

#[cfg(test)]
mod tests;
