//! A recording counted in ticks, which stays right when a new build loads faster or slower.

use std::sync::Arc;

use mdspiral_game::Game;
use mdspiral_run::{Clock, MovieConsole, PadScript, Pilot, Playback, Row, Session, Setup};

use super::{Recording, Step};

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
        let (mut script, rows) = self.replay(&setup)?;
        script.truncate(rows.len() as u64);
        let parts_at = self.first_difference(&setup, &script, &rows);
        (!rows.is_empty()).then_some(TickScript { script, ticks: rows.len(), parts_at })
    }

    /// The input and the row of each tick, as they were played.
    fn replay(&self, setup: &Setup) -> Option<(PadScript, Vec<Row>)> {
        let as_movie = Setup { movie: Some(MovieConsole::default()), ..setup.clone() };
        let mut session = Session::start_on(self.power_on.clone(), &as_movie).ok()?;
        let (mut script, mut rows) = (PadScript::default(), Vec::new());
        for Step { pads, input, .. } in self.played() {
            session.next_time().inspect(|&tick| script.record(tick, &input.without_pause()));
            session.console_mut().set_pads(*pads);
            session.play_frame(input);
            rows.extend(session.row().cloned());
        }
        Some((script, rows))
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
