//! What is done to the console for one frame.

use std::sync::Arc;

use mdspiral_emu::Buttons;

use crate::condition::Assignment;

/// What is done to the console for one frame.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Input {
    /// What both pads hold.
    pub buttons: [Buttons; 2],
    /// Whether the reset button is pressed before the frame.
    pub reset: bool,
    /// Writes to memory. They are worked out on a tick's first frame, and held until it comes.
    pub pokes: Vec<Arc<Assignment>>,
}

impl Input {
    /// What a script by ticks keeps of it. A paused game has no ticks, so a script that pressed
    /// Start could never go on.
    #[must_use]
    pub fn without_pause(&self) -> Self {
        Self { buttons: self.buttons.map(|held| held.without(Buttons::START)), ..self.clone() }
    }
}

impl From<[Buttons; 2]> for Input {
    fn from(buttons: [Buttons; 2]) -> Self {
        Self { buttons, ..Self::default() }
    }
}
