//! The moments that the search can go back to, and the facts that each is kept for.

use std::collections::BTreeMap;
use std::ops::Index;

use foldhash::HashMap;
use mdspiral_emu::Buttons;

use super::novelty::{Fact, Novelty, Story};
use super::packing::{Packed, Packer};
use crate::place::Point;
use crate::player::Player;
use crate::presses::Presses;
use crate::senses::Body;
use crate::stuck::Confinement;

/// With the facts, the consoles and their compiled code, a search stays well under 500 MB.
const MAX_FOOTHOLD_BYTES: usize = 220 << 20;
/// Just under what a hash table of 2^20 entries holds.
const MAX_FACTS: usize = 800_000;
/// Arriving this much sooner is worth a new snapshot.
const SOONER_TICKS: u32 = 120;

/// A moment that the search can go back to. `C` is the console, or its packed state.
pub(super) struct Foothold<C = Packed> {
    pub(super) player: Player<C>,
    pub(super) past: Past,
    pub(super) body: Body,
    pub(super) heading: Buttons,
    pub(super) merit: Merit,
    /// The most exciting kind of fact that it showed.
    pub(super) novelty: Novelty,
    /// The trips that started here. One that ended in a death counts double.
    pub(super) tries: u32,
}

/// What led to a moment.
#[derive(Clone, Default)]
pub(super) struct Past {
    pub(super) presses: Presses,
    pub(super) story: Story,
    pub(super) confinement: Confinement,
    /// Where the player last stood, or has been in the air for longer than a jump takes.
    pub(super) footing: Point,
    pub(super) air_ticks: u32,
}

/// Decides between two moments that show the same fact.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Merit {
    pub(super) supplies: i32,
    pub(super) ticks: u32,
}

/// How a moment compares with the best that has shown a fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gain {
    Sooner,
    BetterSupplied,
    First,
}

/// Numbered in the order of their discovery. Number 0 is the start, which is always kept.
pub(super) type FootholdId = u64;

#[derive(Default)]
pub(super) struct Archive {
    /// Each with the number of facts that it is kept for.
    footholds: BTreeMap<FootholdId, (Foothold, usize)>,
    next_id: FootholdId,
    bytes: usize,
    /// By each fact's key. The foothold may have been dropped for room.
    best: HashMap<u64, (Merit, FootholdId)>,
}

impl Merit {
    pub(super) fn gain(self, fact: Fact, best: Option<Self>) -> Option<Gain> {
        let Some(best) = best else { return Some(Gain::First) };
        if !fact.novelty.can_be_bettered() {
            None
        } else if self.supplies != best.supplies {
            (self.supplies > best.supplies).then_some(Gain::BetterSupplied)
        } else {
            let is_sooner = self.ticks + SOONER_TICKS.max(self.ticks / 16) <= best.ticks;
            (is_sooner && fact.novelty == Novelty::Situation).then_some(Gain::Sooner)
        }
    }
}

impl Foothold {
    pub(super) fn first(start: &Player, packer: &Packer) -> Self {
        let body = start.body();
        Self {
            player: packer.pack(start),
            past: Past { footing: body.at, ..Past::default() },
            body,
            heading: Buttons::RIGHT,
            merit: Merit::default(),
            novelty: Novelty::Place,
            tries: 0,
        }
    }

    fn bytes(&self) -> usize {
        /// The rows and the rest of a session.
        const SESSION_BYTES: usize = 2048;
        let consoles = self.player.consoles().map(|it| it.heap_bytes() + SESSION_BYTES);
        2 * size_of::<Self>() + consoles.sum::<usize>() + self.past.presses.heap_bytes()
    }
}

impl Archive {
    pub(super) fn best_merit(&self, fact: Fact) -> Option<Merit> {
        self.best.get(&fact.key).map(|&(merit, _)| merit)
    }

    /// Keeps a foothold if it is the best for any of these facts.
    pub(super) fn offer(&mut self, foothold: Foothold, facts: &[Fact]) -> Option<FootholdId> {
        let (id, merit) = (self.next_id, foothold.merit);
        let mut kept_for = usize::from(id == 0);
        for &fact in facts {
            if merit.gain(fact, self.best_merit(fact)).is_some() {
                kept_for += 1;
                if let Some((_, beaten)) = self.best.insert(fact.key, (merit, id)) {
                    self.release(beaten);
                }
            }
        }
        (kept_for > 0).then(|| {
            self.next_id += 1;
            self.bytes += foothold.bytes();
            self.footholds.insert(id, (foothold, kept_for));
            id
        })
    }

    /// Takes note of facts that need no foothold.
    pub(super) fn note(&mut self, facts: &[Fact]) {
        self.best.extend(facts.iter().map(|fact| (fact.key, (Merit::default(), 0))));
    }

    pub(super) fn get(&self, id: FootholdId) -> Option<&Foothold> {
        self.footholds.get(&id).map(|(foothold, _)| foothold)
    }

    pub(super) fn add_try(&mut self, id: FootholdId) {
        self.footholds.entry(id).and_modify(|(foothold, _)| foothold.tries += 1);
    }

    pub(super) fn is_full(&self) -> bool {
        self.bytes > MAX_FOOTHOLD_BYTES || self.best.len() > MAX_FACTS
    }

    /// Drops footholds in this order until a fifth of the room is free. If the facts are too many,
    /// those without a foothold are forgotten, and can be found anew.
    pub(super) fn make_room(&mut self, least_useful_first: Vec<FootholdId>) {
        for id in least_useful_first {
            if self.bytes > MAX_FOOTHOLD_BYTES / 5 * 4 {
                self.remove(id);
            }
        }
        if self.best.len() > MAX_FACTS {
            self.best.retain(|_, (_, id)| self.footholds.contains_key(id));
        }
    }

    fn release(&mut self, id: FootholdId) {
        if let Some((_, kept_for)) = self.footholds.get_mut(&id) {
            *kept_for = kept_for.saturating_sub(1);
            if *kept_for == 0 {
                self.remove(id);
            }
        }
    }

    fn remove(&mut self, id: FootholdId) {
        if id != 0 {
            self.bytes -= self.footholds.remove(&id).map_or(0, |(foothold, _)| foothold.bytes());
        }
    }
}

impl Index<FootholdId> for Archive {
    type Output = Foothold;

    fn index(&self, id: FootholdId) -> &Foothold {
        &self.footholds[&id].0
    }
}
