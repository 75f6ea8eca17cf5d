//! What the first pad held on each tick of a run.

use std::iter::repeat_n;

use mdspiral_emu::Buttons;
use mdspiral_run::PadScript;

/// Buttons from the start of play. The search keeps thousands of these, so equal ticks are one entry.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Presses {
    /// Buttons, and for how many ticks they were held.
    holds: Vec<(Buttons, u16)>,
    ticks: u64,
}

impl Presses {
    pub(crate) fn push(&mut self, buttons: Buttons) {
        self.ticks += 1;
        match self.holds.last_mut() {
            Some((held, ticks)) if *held == buttons && *ticks < u16::MAX => *ticks += 1,
            _ => self.holds.push((buttons, 1)),
        }
    }

    pub(crate) fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The buttons of each tick.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Buttons> + use<'_> {
        self.holds.iter().flat_map(|&(buttons, ticks)| repeat_n(buttons, ticks.into()))
    }

    /// For a run in which play begins after `start_time`.
    pub(crate) fn script(&self, start_time: u64) -> PadScript {
        let buttons = repeat_n(Buttons::NONE, start_time as usize).chain(self.iter());
        PadScript::from_buttons(buttons.map(|buttons| [buttons, Buttons::NONE]))
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        size_of_val(&self.holds[..])
    }
}

impl FromIterator<Buttons> for Presses {
    fn from_iter<I: IntoIterator<Item = Buttons>>(ticks: I) -> Self {
        let mut presses = Self::default();
        ticks.into_iter().for_each(|buttons| presses.push(buttons));
        presses
    }
}
