//! What makes a moment worth keeping: the facts about it that may not have been seen before.

use std::collections::HashSet;
use std::hash::Hash;

use crate::place::{PLACE_PIXELS, Point, fingerprint};
use crate::senses::{Body, Sight};

/// An object this close is as good as touched.
const TOUCH_PIXELS: i32 = 40;
/// An object this close may be what the player has to wait for, or push.
const NEAR_PIXELS: i32 = 160;
/// Levels use one switch number again further on.
const SWITCH_REACH_PIXELS: i32 = 1024;
const MAX_MILESTONES: usize = 100;
/// Whoever stays this close to one spot is waiting there. A boss's arena is about as wide.
const WAITING_ROOM_PIXELS: i32 = 320;
const WAIT_STEP_TICKS: u32 = 64;
const LONGEST_WAIT_TICKS: u32 = 2048;

/// The kinds of facts, from the least to the most exciting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Novelty {
    /// How long the player has waited here. It counts only where the search stalls.
    Wait,
    /// Where a solid object is while he stands here. It too counts only there.
    Scene,
    /// What an object does, how he meets it, or code that runs.
    Behaviour,
    /// His speed and pose in a place.
    Situation,
    /// A solid object is somewhere: a door has opened, a block has moved.
    Change,
    /// He is in a place.
    Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Fact {
    pub(super) novelty: Novelty,
    pub(super) key: u64,
}

/// What has happened to the level on the way to a moment.
#[derive(Clone, Debug, Default)]
pub(super) struct Story {
    /// Each change of a switch or of a boss's hits, once.
    milestones: Vec<u64>,
    /// Where the player was at the latest of them.
    pub(super) latest_milestone_at: Point,
    switches: Vec<i64>,
    pub(super) lives_lost: u32,
    /// Where and on which tick his wait began.
    waiting_since: (Point, u32),
}

/// One moment of play.
pub(super) struct Moment<'a> {
    pub(super) body: Body,
    pub(super) velocity: Point,
    pub(super) sight: &'a Sight,
    pub(super) story: &'a Story,
    pub(super) ticks: u32,
}

impl Novelty {
    /// Whether a moment with better supplies takes the place of the first that showed such a fact.
    pub(super) fn can_be_bettered(self) -> bool {
        !matches!(self, Self::Behaviour | Self::Place)
    }
}

impl Fact {
    pub(super) fn new(novelty: Novelty, details: impl Hash) -> Self {
        Self { novelty, key: fingerprint((novelty, details)) }
    }
}

impl Story {
    pub(super) fn follow(&mut self, switches: &[i64], at: Point, ticks: u32) {
        for (index, (&before, &now)) in self.switches.iter().zip(switches).enumerate() {
            if before == now {
                continue;
            }
            // Letting go of a switch is the same milestone as pressing it. A boss's last hit is not.
            let change = (
                index,
                before.min(now),
                before.max(now),
                before == 1 && index + 1 == switches.len(),
            );
            let milestone = fingerprint((change, at.x / SWITCH_REACH_PIXELS));
            if !self.milestones.contains(&milestone) && self.milestones.len() < MAX_MILESTONES {
                self.milestones.push(milestone);
                (self.latest_milestone_at, self.waiting_since) = (at, (at, ticks));
            }
        }
        switches.clone_into(&mut self.switches);
        if self.waiting_since.0.distance(at) > WAITING_ROOM_PIXELS {
            self.waiting_since = (at, ticks);
        }
    }

    /// The story after a death, which sets the level back.
    pub(super) fn restarted(&self) -> Self {
        Self { lives_lost: self.lives_lost + 1, ..Self::default() }
    }

    /// The number of milestones.
    pub(super) fn rank(&self) -> usize {
        self.milestones.len()
    }

    /// A fingerprint of the level's state, as far as the story knows it.
    pub(super) fn world(&self) -> u64 {
        let switches_on = self.switches.iter().enumerate().filter(|&(_, &value)| value != 0);
        fingerprint((self.rank(), switches_on.collect::<Vec<_>>()))
    }
}

impl Moment<'_> {
    pub(super) fn facts(&self, solid_ids: &HashSet<i64>, is_stalled: bool) -> Vec<Fact> {
        let Self { body, sight, story, .. } = *self;
        let world = story.world();
        let wide_square = body.at.square(2 * PLACE_PIXELS);
        // The air has more room than the ground, and less of it matters.
        let square = if body.is_airborne { wide_square } else { body.at.square(PLACE_PIXELS) };
        let pace = (self.velocity.x / 3).clamp(-3, 3);
        let is_rising = body.is_airborne && self.velocity.y < 0;
        let situation = (square, world, body.is_airborne, is_rising, pace, sight.pose);
        let mut facts = vec![
            Fact::new(Novelty::Place, square),
            Fact::new(Novelty::Situation, situation),
            Fact::new(Novelty::Behaviour, (story.lives_lost, sight.pose)),
        ];
        let is_waiting = is_stalled && !body.is_airborne;
        if is_waiting {
            let steps =
                (self.ticks - story.waiting_since.1).min(LONGEST_WAIT_TICKS) / WAIT_STEP_TICKS;
            facts.push(Fact::new(Novelty::Wait, (world, body.at.square(4 * PLACE_PIXELS), steps)));
        }
        for thing in sight.things.iter().filter(|it| it.at.distance(body.at) < NEAR_PIXELS) {
            let distance = thing.at.distance(body.at);
            facts.push(Fact::new(Novelty::Behaviour, (thing.id, thing.routine)));
            // Each step towards a kind of object is new, which leads the hunt to all of them.
            facts.push(Fact::new(
                Novelty::Behaviour,
                (thing.id, thing.subtype, distance / TOUCH_PIXELS),
            ));
            if distance < TOUCH_PIXELS {
                let side = [thing.at.x - body.at.x, thing.at.y - body.at.y];
                let side = side.map(|pixels| (pixels / 16).signum());
                facts.push(Fact::new(
                    Novelty::Behaviour,
                    (thing.id, thing.routine, side, sight.pose),
                ));
            }
            if solid_ids.contains(&thing.id) && !body.is_airborne {
                let its_square = thing.at.square(PLACE_PIXELS);
                facts.push(Fact::new(Novelty::Change, (thing.id, its_square, thing.is_in_contact)));
                if is_waiting {
                    facts.push(Fact::new(
                        Novelty::Scene,
                        (world, thing.id, its_square, wide_square),
                    ));
                }
            }
        }
        facts
    }
}
