//! Cutting a run down to what its symptom needs, by leaving parts out and trying again.

use std::ops::Range;

use mdspiral_emu::Buttons;

use crate::player::{Player, Turn};
use crate::presses::Presses;
use crate::stuck;
use crate::symptom::{Case, Symptom};

/// A trial starts from the last kept state before its change.
const STATE_SPACING_TICKS: usize = 256;

struct Shrinker<'a> {
    symptom: &'a Symptom,
    buttons: Vec<Buttons>,
    /// The players at multiples of the spacing, as far as they are known.
    states: Vec<Player>,
    frames_left: u64,
}

/// The shortest and plainest run with the case's symptom that so many frames of trials find.
/// `None` if the case itself does not show it when it is played from the start.
pub(crate) fn shrink(start: &Player, case: &Case, budget_frames: u64) -> Option<Presses> {
    if case.presses.ticks() == 0 {
        return Some(Presses::default());
    }
    let needs_twin = matches!(case.symptom, Symptom::Difference { .. });
    let mut shrinker = Shrinker {
        symptom: &case.symptom,
        buttons: Vec::new(),
        states: vec![if needs_twin { start.clone() } else { start.clone().alone() }],
        frames_left: u64::MAX,
    };
    if !shrinker.adopt(case.presses.iter().collect()) {
        return None;
    }
    // The first half of the budget goes to making it shorter, the second to making it plainer.
    shrinker.frames_left = budget_frames / 2;
    shrinker.for_each_part(|buttons, part| _ = buttons.drain(part));
    shrinker.frames_left += budget_frames / 2;
    shrinker.for_each_part(|buttons, part| {
        let first = buttons[part.start];
        buttons[part].fill(first);
    });
    shrinker.for_each_part(|buttons, part| buttons[part].fill(Buttons::NONE));
    Some(shrinker.buttons.into_iter().collect())
}

impl Shrinker<'_> {
    /// Tries a change on ever smaller parts, the last first, since those are the cheapest to try.
    fn for_each_part(&mut self, change: impl Fn(&mut Vec<Buttons>, Range<usize>)) {
        let mut part_ticks = self.buttons.len();
        while part_ticks > 0 {
            let mut end = self.buttons.len();
            while end > 0 && self.frames_left > 0 {
                let part = end.saturating_sub(part_ticks)..end;
                let mut changed = self.buttons.clone();
                change(&mut changed, part.clone());
                if changed != self.buttons {
                    self.adopt(changed);
                }
                end = part.start.min(self.buttons.len());
            }
            part_ticks /= 2;
        }
    }

    /// Takes these buttons, up to the symptom, if they show it.
    fn adopt(&mut self, mut buttons: Vec<Buttons>) -> bool {
        let same_ticks =
            self.buttons.iter().zip(&buttons).take_while(|(old, new)| old == new).count();
        let kept = (same_ticks / STATE_SPACING_TICKS + 1).min(self.states.len());
        let mut player = self.states[kept - 1].clone();
        let (first_frame, mut new_states) = (player.frames(), Vec::new());
        let mut length = None;
        let mut turn = Turn::Alive;
        for (tick, &held) in (1..).zip(&buttons).skip((kept - 1) * STATE_SPACING_TICKS) {
            turn = player.play(held);
            length = player.symptoms().contains(self.symptom).then_some(tick);
            if length.is_some() || turn == Turn::Over {
                break;
            }
            if tick % STATE_SPACING_TICKS == 0 {
                new_states.push(player.clone());
            }
        }
        if let (&Symptom::Stuck(trap), Turn::Alive) = (self.symptom, turn) {
            let is_stuck = trap.fits(&player) && stuck::is_stuck(&mut player, trap);
            length = is_stuck.then_some(buttons.len());
        }
        self.frames_left = self.frames_left.saturating_sub(player.frames() - first_frame + 1);
        let Some(length) = length else { return false };
        buttons.truncate(length);
        self.buttons = buttons;
        self.states.splice(kept.., new_states);
        true
    }
}
