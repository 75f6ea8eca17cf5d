//! What a scenario does to the game, and for how long.

use mdspiral_run::{Clock, Controls, PadScript, Step, parse_buttons};
use toml::Spanned;

use super::{Reader, Result};
use crate::files::read_script;
use crate::movie::Movie;
use crate::scenario::keys::StepKeys;

/// In a run without a length, so long may a step wait for its `until`: a minute.
const PATIENCE_TICKS: u32 = 3600;

impl Reader<'_> {
    /// The buttons and the pokes.
    pub(crate) fn controls(&self) -> Result<Controls> {
        let keys = &self.file.keys;
        let buttons = match (&keys.input, &keys.input_file, &keys.movie) {
            (Some(field), ..) => self.parse(field, str::parse::<PadScript>)?.into(),
            (_, Some(field), _) => self.open(field, |path| read_script(&path))?.into(),
            (.., Some(field)) => self.open(field, |path| Movie::read(&path))?.into(),
            _ => Controls::default(),
        };
        Ok(Controls {
            pokes: keys.poke.iter().map(|field| self.text(field)).collect::<Result<_>>()?,
            steps: keys.step.iter().map(|step| self.step(step)).collect::<Result<_>>()?,
            ends_with_steps: keys.length().is_none(),
            ..buttons
        })
    }

    /// How many rows the run has. If it ends with its steps, the most that it can have.
    pub(crate) fn rows(&self, controls: &Controls) -> Result<u32> {
        let of_steps = controls.steps.iter().filter_map(|step| step.duration);
        let longest = of_steps.fold(1, u32::saturating_add);
        self.file.keys.length().map_or(Ok(longest), |field| self.time(field))
    }

    fn step(&self, step: &Spanned<StepKeys>) -> Result<Step> {
        let (keys, StepKeys { hold, until, ticks, frames }) = (&self.file.keys, step.get_ref());
        let mistake = |cause| Err(self.file.error(Some(step.span().start), cause));
        let duration = match (ticks, frames) {
            (Some(_), Some(_)) => return mistake("give `ticks` or `frames`, not both"),
            (None, Some(_)) if self.file.clock() == Clock::Ticks => {
                return mistake("this scenario counts ticks, so its steps take `ticks`");
            }
            (Some(field), None) | (None, Some(field)) => Some(self.time(field)?),
            (None, None) if keys.length().is_some() => None,
            (None, None) if until.is_some() => Some(PATIENCE_TICKS),
            (None, None) => return mistake("this step never ends; give it `ticks` or `until`"),
        };
        let hold = hold.as_ref().map(|field| {
            self.parse(field, |text| match text.trim() {
                "" => Ok(Default::default()),
                buttons => parse_buttons(buttons),
            })
        });
        Ok(Step {
            hold: hold.transpose()?.unwrap_or_default(),
            duration,
            until: until.as_ref().map(|field| self.text(field)).transpose()?,
        })
    }
}
