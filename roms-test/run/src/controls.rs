//! What is to be done to a game while it runs, as the user wrote it.

use mdspiral_emu::{Buttons, PadKind, Region};

use crate::pad_script::{PadScript, has_extra_buttons};

/// The buttons and pokes of a run. A [`Pilot`](crate::Pilot) plays them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Controls {
    /// Buttons by time. It counts what the run counts, ticks or frames, unless it is a movie's.
    pub script: PadScript,
    /// A movie counts frames whatever the clock, and presses the boot script's buttons itself.
    pub movie: Option<MovieConsole>,
    /// Buttons that react to the game. They add to the script's.
    pub steps: Vec<Step>,
    /// Whether the run ends one row after its steps have ended, or after one has failed to.
    pub ends_with_steps: bool,
    /// Writes to memory, such as `100:rings=50`. Of two at one time, the later one wins.
    pub pokes: Vec<String>,
}

/// What a movie was recorded on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MovieConsole {
    /// What was plugged in.
    pub pads: [PadKind; 2],
    /// The region, unless that was left to the cartridge.
    pub region: Option<Region>,
}

/// Buttons that are held for a time, or until something happens.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Step {
    /// What both pads hold.
    pub hold: [Buttons; 2],
    /// For how many ticks or frames. With `until`, the most that it may take.
    pub duration: Option<u32>,
    /// The step ends with the first of its rows on which this is true.
    pub until: Option<String>,
}

impl Controls {
    /// The pads that it takes: six buttons where it uses more than three.
    pub fn pads(&self) -> [PadKind; 2] {
        let by_buttons = [0, 1].map(|pad| {
            let in_steps = self.steps.iter().any(|step| has_extra_buttons(step.hold[pad]));
            match in_steps || self.script.needs_six_buttons()[pad] {
                true => PadKind::SixButton,
                false => PadKind::ThreeButton,
            }
        });
        self.movie.map_or(by_buttons, |movie| movie.pads)
    }
}

impl From<PadScript> for Controls {
    fn from(script: PadScript) -> Self {
        Self { script, ..Self::default() }
    }
}
