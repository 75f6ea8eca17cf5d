//! Telling a player who is stuck from one who only has to wait, or to turn round.

use std::iter::repeat_n;

use mdspiral_emu::Buttons;

use crate::place::Point;
use crate::player::{Player, Turn};
use crate::senses::holds;
use crate::symptom::Trap;

/// How far a stuck player may still move. Seen from the side, he may jump.
const PLAY_PIXELS: i32 = 12;
const JUMP_PIXELS: i32 = 128;
/// Walls this close together count as one cause.
const AREA_PIXELS: i32 = 512;
/// Half a minute outlasts the cutscenes, and the slowest lift.
pub(crate) const STRUGGLE_TICKS: usize = 1800;

/// For how long the player has stayed on one spot, or outside the level.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Confinement {
    spot: Point,
    pub(crate) ticks: u32,
    /// Those of them in which he has not moved at all.
    motionless_ticks: u32,
    latest: Point,
    is_outside: bool,
}

impl Confinement {
    pub(crate) fn follow(&mut self, player: &Player, at: Point) {
        let senses = &player.rules().senses;
        let is_outside = holds(&senses.outside, player.session());
        let is_on_spot = (at.x - self.spot.x).abs() <= PLAY_PIXELS
            && (at.y - self.spot.y).abs() <= vertical_play(player);
        if senses.position.is_none() || is_outside != self.is_outside || !(is_outside || is_on_spot)
        {
            *self = Self { spot: at, is_outside, ..Self::default() };
        }
        self.ticks += 1;
        self.motionless_ticks = if at == self.latest { self.motionless_ticks + 1 } else { 0 };
        self.latest = at;
    }

    pub(crate) fn trap(&self, player: &Player) -> Trap {
        if self.is_outside {
            Trap::Outside
        } else if self.motionless_ticks > self.ticks / 2 {
            Trap::Frozen(player.rules().senses.pose(player.session()))
        } else {
            Trap::Walls(self.spot.square(AREA_PIXELS))
        }
    }
}

impl Trap {
    /// Whether a player who is stuck now would be so in this trap.
    pub(crate) fn fits(self, player: &Player) -> bool {
        let (senses, session) = (&player.rules().senses, player.session());
        match self {
            Self::Outside => holds(&senses.outside, session),
            Self::Walls(corner) => player.body().at.distance(corner) <= AREA_PIXELS + JUMP_PIXELS,
            Self::Frozen(pose) => senses.pose(session) == pose,
        }
    }
}

/// Walks, jumps, crouches and charges in every direction.
pub(crate) fn struggle() -> impl Iterator<Item = Buttons> {
    use Buttons as Pad;
    let round = [Pad::LEFT, Pad::RIGHT].into_iter().flat_map(|side| {
        let charge = [(Pad::DOWN, 4), (Pad::DOWN | Pad::B, 4)];
        let walk = [(side, 60), (side | Pad::C, 60), (side, 10), (side | Pad::A, 10), (side, 30)];
        let lean = [(Pad::UP, 30), (Pad::UP | Pad::C, 30), (Pad::DOWN, 40)];
        walk.into_iter().chain(lean).chain(charge).chain(charge).chain([(Pad::NONE, 14)])
    });
    round.flat_map(|(buttons, ticks)| repeat_n(buttons, ticks)).cycle().take(STRUGGLE_TICKS)
}

/// The condition under which the player has got away from where he is now.
pub(crate) fn freedom(player: &Player, trap: Trap) -> String {
    let rules = player.rules();
    let mut ways = Vec::new();
    if trap == Trap::Outside {
        ways.push("!outside".to_owned());
    } else {
        let limits = [PLAY_PIXELS, vertical_play(player)];
        for (watch, pixels) in rules.senses.position.iter().flatten().zip(limits) {
            let room = watch.unit.raw(2 * pixels);
            let (name, value) = (&watch.name, player.session().read(watch));
            ways.push(format!("{name} < {} || {name} > {}", value - room, value + room));
        }
    }
    ways.extend(rules.senses.dead.iter().chain(&rules.goal).map(|it| format!("({})", it.text)));
    ways.join(" || ")
}

/// Whether the whole [`struggle`] leaves the player where he is.
pub(crate) fn is_stuck(player: &mut Player, trap: Trap) -> bool {
    let freedom = player.session().clone().condition(&freedom(player, trap)).ok();
    struggle()
        .all(|buttons| player.play(buttons) == Turn::Alive && !holds(&freedom, player.session()))
}

fn vertical_play(player: &Player) -> i32 {
    if player.rules().senses.is_top_down { PLAY_PIXELS } else { JUMP_PIXELS }
}
