//! A recording counted in ticks, which stays right when a new build loads faster or slower.

use std::sync::Arc;

use mdspiral_emu::Buttons;
use mdspiral_game::Game;
use mdspiral_run::{Clock, Input, MovieConsole, PadScript, Pilot, Playback, Row, Session, Setup};

use super::{Recording, Step, only, script_of};

pub(super) struct TickScript {
    pub(super) script: PadScript,
    pub(super) ticks: usize,
    /// The first tick at which the script, after the profile's boot script, plays out otherwise.
    pub(super) parts_at: Option<usize>,
}

impl Recording {
    /// `None` if no profile tells the game's ticks, or the player never got to the first.
    pub(super) fn by_ticks(&self, game: &Arc<Game>) -> Option<TickScript> {
        let setup = Setup::new(game.clone(), Clock::Ticks);
        let (inputs, rows) = self.replay(&setup)?;
        let script = script_of(inputs.iter().take(rows.len()));
        let parts_at = self.first_difference(&setup, &script, &rows);
        (!rows.is_empty()).then_some(TickScript { script, ticks: rows.len(), parts_at })
    }

    /// The input and the row of each tick, as they were played.
    fn replay(&self, setup: &Setup) -> Option<(Vec<Input>, Vec<Row>)> {
        let as_movie = Setup { movie: Some(MovieConsole::default()), ..setup.clone() };
        let mut session = Session::start_on(self.power_on.clone(), &as_movie).ok()?;
        let (mut inputs, mut rows) = (Vec::<Input>::new(), Vec::new());
        for Step { pads, input, .. } in self.played() {
            // Of a tick's frames the last counts, as the game has just read the pad when it steps.
            if let Some(tick) = session.next_time() {
                let earlier = inputs.drain(tick as usize - 1..).next();
                // A paused game has no ticks, so a script that pauses could never go on.
                let buttons =
                    input.buttons.map(|held| only(held, |&button| button != Buttons::START));
                let reset = input.reset || earlier.is_some_and(|earlier| earlier.reset);
                inputs.push(Input { buttons, reset, ..Input::default() });
            }
            session.console_mut().set_pads(*pads);
            session.play_frame(input);
            rows.extend(session.row().cloned());
        }
        Some((inputs, rows))
    }

    fn first_difference(&self, setup: &Setup, script: &PadScript, rows: &[Row]) -> Option<usize> {
        let mut session = Session::start_on(self.power_on.clone(), setup).ok()?;
        session.console_mut().set_pads(self.pads());
        let pilot = Pilot::new(&script.clone().into(), &mut session, rows.len() as u32).ok()?;
        let mut again = Playback::new(session, pilot);
        let differs = |row: &Row| again.next_row().is_none_or(|it| it.values() != row.values());
        rows.iter().position(differs).map(|index| index + 1)
    }
}
