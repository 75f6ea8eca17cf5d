//! A recording counted in ticks, which stays right when a new build loads faster or slower.

use mdspiral_emu::Buttons;
use mdspiral_formats::Rom;
use mdspiral_game::Game;
use mdspiral_roms_test::{Clock, Controls, PadScript, Plan, Planner, Trace, Tracer};

use super::{Input, Recording, only, script_of};

pub(super) struct TickScript {
    pub(super) script: PadScript,
    pub(super) ticks: usize,
    /// The first tick at which the script, after the profile's boot script, plays out otherwise.
    pub(super) parts_at: Option<usize>,
}

impl Recording {
    /// `None` if no profile tells the game's ticks, or the player never got to the first.
    pub(super) fn by_ticks(&self, rom: &Rom) -> Option<TickScript> {
        let plan = Planner::new(&Game::identify(rom, None, None), Clock::Ticks).plan().ok()?;
        let (inputs, played) = self.replay(plan.clone());
        let script = script_of(inputs.into_iter().take(played.len()));
        let parts_at = self.first_difference(plan, &script, &played);
        (!played.is_empty()).then_some(TickScript { script, ticks: played.len(), parts_at })
    }

    /// The input and the row of each tick, as they were played.
    fn replay(&self, plan: Plan) -> (Vec<Input>, Trace) {
        let machine = &mut *self.power_on.clone();
        let (mut inputs, mut trace) = (Vec::<Input>::new(), Trace::new(plan.columns()));
        let mut tracer = Tracer::new(plan, machine);
        for input in self.inputs() {
            // Of a tick's frames the last counts, as the game has just read the pad when it steps.
            if let Some(tick) = tracer.next_time() {
                let earlier = inputs.drain(tick as usize - 1..).next();
                // A paused game has no ticks, so a script that pauses could never go on.
                let buttons =
                    input.buttons.map(|held| only(held, |&button| button != Buttons::START));
                let reset = input.reset || earlier.is_some_and(|earlier| earlier.reset);
                inputs.push(Input { buttons, reset, ..input });
            }
            input.apply(machine);
            machine.run_frame();
            // A player may wait in a menu or a pause for longer than a test would.
            let _timeout = tracer.sample(machine);
            tracer.row().inspect(|row| trace.push(row.values()));
        }
        (inputs, trace)
    }

    fn first_difference(&self, plan: Plan, script: &PadScript, played: &Trace) -> Option<usize> {
        let machine = &mut *self.power_on.clone();
        machine.set_pads(self.inputs().last()?.pads);
        let (mut tracer, controls) = (Tracer::new(plan, machine), Controls::script(script.clone()));
        let mut next_row = || loop {
            tracer.prepare(&controls, machine).ok()?;
            machine.run_frame();
            tracer.sample(machine).ok()?;
            if let Some(row) = tracer.row() {
                return Some(row.values().to_vec());
            }
        };
        played
            .rows()
            .position(|row| next_row().is_none_or(|again| again != row))
            .map(|index| index + 1)
    }
}
