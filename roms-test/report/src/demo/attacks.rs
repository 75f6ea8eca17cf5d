//! The same jump at the same wasp, with each homing attack.

use mdspiral_cartridges::model::arena::Level;
use mdspiral_formats::Rom;
use mdspiral_game::Game;
use mdspiral_patcher::{Mod, link};

use super::{Check, play, screenshot};
use mdspiral_cartridges::Cartridge;
use mdspiral_cartridges::model::flight::{Ending, Flight, PLAYER_HALF_SIZE};
use mdspiral_cartridges::model::homing::Attack;
use mdspiral_cartridges::model::tile_collision::Body;
use mdspiral_roms_test::{Screenshot, Trace};

pub(super) const JUMP_TICK: i64 = 51;
pub(super) const PRESS_TICK: i64 = 64;
/// On the same tick, `distance` would take the very line of `direct`, and hide it.
pub(super) const LATE_PRESS_TICK: i64 = 72;
pub(super) const TICKS: usize = 140;
/// The first of arena's default columns, which the model predicts.
const MOTION_COLUMNS: [&str; 5] = ["tick", "x", "y", "x_vel", "y_vel"];

pub(super) struct Attacks {
    pub(super) runs: Vec<Run>,
    /// The moment before the press, when the camera is still at the level's corner.
    pub(super) screenshot: Screenshot,
}

pub(super) struct Run {
    pub(super) label: &'static str,
    pub(super) file_stem: &'static str,
    pub(super) rom: Rom,
    pub(super) trace: Trace,
    /// The chase as the model predicts it from the tick before the press.
    pub(super) model: Trace,
    press_tick: i64,
    ending: Ending,
}

/// A run-up, a jump, and the press that attacks.
pub(super) fn script(press_tick: i64) -> String {
    format!("1-50:Right {JUMP_TICK}-60:A {press_tick}-{TICKS}:A")
}

impl Attacks {
    pub(super) fn run() -> Self {
        let (_, arena) = play(&Cartridge::ARENA.rom(), "", 1);
        let level = Level::read(|address| arena.peek(address));
        let variants = [
            ("direct", "direct", Attack::DIRECT, PRESS_TICK),
            ("distance", "distance", Attack::DISTANCE, LATE_PRESS_TICK),
            ("spiral", "spiral", Attack::spiral(64), PRESS_TICK),
            ("spiral, turn=60", "spiral-turn60", Attack::spiral(60), PRESS_TICK),
        ];
        let runs = variants.map(|(label, file_stem, attack, press_tick)| {
            let rom = arena_with(&attack);
            let (trace, _) = play(&rom, &script(press_tick), TICKS);
            let before = trace.row_at(press_tick - 1).expect("the trace passes the press");
            let flight = predict(&attack, before, &level);
            let model = as_trace(&flight, press_tick);
            Run { label, file_stem, rom, trace, model, press_tick, ending: flight.ending }
        });
        let screenshot =
            screenshot(&Cartridge::ARENA.rom(), &script(PRESS_TICK), PRESS_TICK as usize - 1);
        Self { runs: runs.into(), screenshot }
    }
}

fn arena_with(attack: &Attack) -> Rom {
    let mut bundled = Mod::bundled(attack.mod_name()).expect("the attacks are bundled");
    for (key, value) in attack.settings() {
        bundled.set(key, &value.to_string()).expect("the setting is in range");
    }
    let game = Game::identify(&Cartridge::ARENA.rom(), None, None);
    link(&game, &[bundled]).expect("the attacks fit arena").into_rom()
}

fn predict(attack: &Attack, row: &[i64], level: &Level) -> Flight {
    let [x, y, x_vel, y_vel] = [1, 2, 3, 4].map(|column| row[column] as i32);
    let player = Body { position: [x, y], velocity: [x_vel, y_vel], half_size: PLAYER_HALF_SIZE };
    let flight = Flight::predict(attack, player, false, level);
    flight.expect("the script presses with a wasp in range")
}

fn as_trace(flight: &Flight, first_tick: i64) -> Trace {
    let mut trace = Trace::new(MOTION_COLUMNS);
    for (tick, body) in (first_tick..).zip(&flight.ticks) {
        let ([x, y], [x_vel, y_vel]) = (body.position, body.velocity);
        trace.push(&[tick, x.into(), y.into(), x_vel.into(), y_vel.into()]);
    }
    trace
}

impl Run {
    pub(super) fn last_tick(&self) -> i64 {
        self.press_tick + self.model.len() as i64 - 1
    }

    /// A word for how the chase ended.
    pub(super) fn ending(&self) -> &'static str {
        if self.has_hit() { "hit" } else { "missed" }
    }

    pub(super) fn has_hit(&self) -> bool {
        self.ending == Ending::Hit
    }

    /// The trace from the jump to the end of the chase.
    pub(super) fn flight(&self) -> Trace {
        let mut flight = Trace::new(self.trace.columns());
        let rows =
            self.trace.rows().filter(|row| (JUMP_TICK - 1..=self.last_tick()).contains(&row[0]));
        rows.for_each(|row| flight.push(row));
        flight
    }

    pub(super) fn check(&self) -> Check {
        let differs = |expected: &&[i64]| {
            !self.trace.row_at(expected[0]).is_some_and(|row| row.starts_with(expected))
        };
        let first_difference = self.model.rows().find(differs).map(|row| row[0]);
        let ticks = self.model.len();
        Check {
            game: Cartridge::ARENA.name(),
            subject: self.label.to_owned(),
            outcome: match self.ending {
                Ending::Hit => format!("hit after {ticks} ticks"),
                Ending::Landed => format!("missed, landed after {ticks} ticks"),
                Ending::TimedOut => format!("missed, gave up after {ticks} ticks"),
            },
            agreement: match first_difference {
                None => "equal on every tick".to_owned(),
                Some(tick) => format!("differs on tick {tick}"),
            },
            has_passed: first_difference.is_none(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trace_of_another_attack_fails_the_check() {
        let mut runs = Attacks::run().runs;
        assert!(runs.iter().all(|run| run.check().has_passed));
        runs[2].trace = runs[3].trace.clone();
        let check = runs[2].check();
        assert_eq!((check.has_passed, check.agreement.as_str()), (false, "differs on tick 64"));
    }

    #[test]
    fn the_checked_traces_are_pinned() {
        for run in Attacks::run().runs {
            assert!(run.check().has_passed);
            let csv = String::from_utf8(crate::demo::csv(&run.flight())).unwrap();
            insta::assert_snapshot!(run.file_stem, csv);
        }
    }
}
