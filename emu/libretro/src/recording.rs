//! Everything that the player has pressed since power-on. It follows rewinding and loaded states,
//! so a jump can be tried until it is right.

mod files;
mod ticks;

use mdspiral_emu::{Machine, PadKind, Region};
use mdspiral_run::Input;

/// A hash of all input up to some frame, by which a saved state is known to lie on the recording.
pub(crate) type Fingerprint = u32;

/// What the player did for one frame.
struct Step {
    pads: [PadKind; 2],
    input: Input,
    fingerprint: Fingerprint,
}

pub(crate) struct Recording {
    /// With the saved game that the front end loaded.
    power_on: Box<Machine>,
    has_saved_game: bool,
    chosen_region: Option<Region>,
    /// Those past `frames` were rewound, and stay until the player does something else.
    steps: Vec<Step>,
    frames: usize,
    /// False while the console is in a state that the steps do not lead to.
    is_following: bool,
    /// Whether a cheat or the front end has changed memory, which a pad script does not tell.
    is_edited: bool,
}

impl Recording {
    pub(crate) fn new(power_on: &Machine, chosen_region: Option<Region>) -> Self {
        Self {
            power_on: Box::new(power_on.clone()),
            has_saved_game: false,
            chosen_region,
            steps: Vec::new(),
            frames: 0,
            is_following: true,
            is_edited: false,
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub(crate) fn push(&mut self, pads: [PadKind; 2], input: &Input) {
        if !self.is_following {
            return;
        }
        let mut hasher = crc32fast::Hasher::new_with_initial(self.fingerprint());
        input.buttons.iter().for_each(|buttons| hasher.update(&buttons.bits().to_be_bytes()));
        hasher.update(&[input.reset.into()]);
        let fingerprint = hasher.finalize();
        if self.fingerprint_after(self.frames + 1) != Some(fingerprint) {
            self.steps.truncate(self.frames);
            self.steps.push(Step { pads, input: input.clone(), fingerprint });
        }
        self.frames += 1;
    }

    /// The front end has written to the machine's memory. Before the first frame, that is how it
    /// loads a saved game.
    pub(crate) fn note_edit(&mut self, machine: &Machine) {
        if self.steps.is_empty()
            && machine.frame() == 0
            && machine.work_ram() == self.power_on.work_ram()
        {
            self.power_on.as_mut().clone_from(machine);
            self.has_saved_game = true;
        } else {
            self.note_cheat();
        }
    }

    pub(crate) fn note_cheat(&mut self) {
        self.is_edited |= self.is_following;
    }

    /// That of the play so far. Once a state from other play is loaded, it matches no frame.
    pub(crate) fn fingerprint(&self) -> Fingerprint {
        let fingerprint = self.fingerprint_after(self.frames).unwrap_or_default();
        if self.is_following { fingerprint } else { !fingerprint }
    }

    fn fingerprint_after(&self, frames: usize) -> Option<Fingerprint> {
        match frames.checked_sub(1) {
            Some(index) => self.steps.get(index).map(|step| step.fingerprint),
            None => Some(crc32fast::hash(self.power_on.sram().unwrap_or_default())),
        }
    }

    /// Goes on from a loaded state, and returns whether the recording leads to it.
    pub(crate) fn return_to(&mut self, frame: u64, fingerprint: Fingerprint) -> bool {
        self.is_following = self.fingerprint_after(frame as usize) == Some(fingerprint);
        if self.is_following {
            self.frames = frame as usize;
        }
        self.is_following
    }

    fn played(&self) -> &[Step] {
        &self.steps[..self.frames]
    }

    /// What was plugged in at the end.
    fn pads(&self) -> [PadKind; 2] {
        self.played().last().map(|step| step.pads).unwrap_or_default()
    }
}
