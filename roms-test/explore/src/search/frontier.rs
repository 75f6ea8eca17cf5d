//! Where the next trip starts: in the camp that has had the fewest trips for its promise.

use fastrand::Rng;
use foldhash::HashMap;

use super::archive::{Archive, Foothold, FootholdId, Past};
use super::atlas::{Atlas, GREATEST_PROMISE, REGION_PIXELS};
use super::novelty::Novelty;
use crate::place::Point;

/// After so many trips from a camp, waiting there begins to count as new.
const STALLED_TRIES: u32 = 4;

/// What a trip is sent out for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    /// To get past what has stopped the player.
    Advance,
    /// To follow up new behaviour, anywhere.
    Hunt,
    /// To add to the best supplies and carry them on, since some things happen only to the rich.
    Save,
}

pub(super) struct Frontier {
    atlas: Atlas,
    camps: Vec<Camp>,
    /// By the region's corner, and the world.
    camp_numbers: HashMap<(Point, u64), usize>,
    /// The most milestones that the player has brought to each region.
    ranks: HashMap<usize, usize>,
    /// Footholds that were kept for new behaviour.
    curiosities: Vec<FootholdId>,
}

/// The footholds in one region, with the level in one state.
struct Camp {
    region: usize,
    rank: usize,
    /// What its latest milestone adds to the region's promise: a switch opens something near it.
    own_promise: f64,
    /// Some may have left the archive.
    footholds: Vec<FootholdId>,
    /// The best that the player has come here with.
    supplies: i32,
    /// How much better they are in a camp that is no further from the start.
    supplies_short: i32,
    /// The trips from here. Each discovery forgives some.
    tries: u32,
    promise: f64,
}

impl Frontier {
    pub(super) fn new(start: Point, is_top_down: bool) -> Self {
        let (camps, camp_numbers, ranks, curiosities) = Default::default();
        Self { atlas: Atlas::new(start, !is_top_down), camps, camp_numbers, ranks, curiosities }
    }

    /// Takes in the points at which a trip has had a footing, in order.
    pub(super) fn connect(&mut self, footings: &[Point]) {
        footings.windows(2).for_each(|step| self.atlas.connect(step[0], step[1]));
    }

    pub(super) fn add(&mut self, id: FootholdId, foothold: &Foothold) {
        let Foothold { past, merit, body, novelty, .. } = foothold;
        let (region, rank) = (self.atlas.region_at(past.footing), past.story.rank());
        let number = *self.camp_numbers.entry(camp_key(past)).or_insert(self.camps.len());
        if number == self.camps.len() {
            let regions_away =
                past.footing.distance(past.story.latest_milestone_at) / REGION_PIXELS;
            let own_promise = GREATEST_PROMISE / 2.0 / f64::from(regions_away.max(1));
            self.camps.push(Camp {
                region,
                rank,
                own_promise: if rank > 0 { own_promise } else { 0.0 },
                footholds: Vec::new(),
                supplies: merit.supplies,
                supplies_short: 0,
                tries: 0,
                promise: 1.0,
            });
            self.ranks.entry(region).and_modify(|best| *best = rank.max(*best)).or_insert(rank);
        }
        let camp = &mut self.camps[number];
        camp.footholds.push(id);
        if merit.supplies > camp.supplies {
            (camp.supplies, camp.tries) = (merit.supplies, camp.tries / 3);
        } else if *novelty >= Novelty::Change && !body.is_airborne {
            camp.tries -= camp.tries / 4;
        }
        if *novelty == Novelty::Behaviour {
            self.curiosities.push(id);
        }
    }

    pub(super) fn is_stalled(&self, past: &Past) -> bool {
        let camp = self.camp_numbers.get(&camp_key(past)).map(|&number| &self.camps[number]);
        camp.is_some_and(|camp| camp.tries >= STALLED_TRIES)
    }

    pub(super) fn survey(&mut self, has_won: bool) {
        self.atlas.survey(has_won);
        let top_rank = self.ranks.values().copied().max().unwrap_or(0);
        for camp in &mut self.camps {
            let is_current = camp.rank == top_rank && !has_won;
            let own_promise = if is_current { camp.own_promise } else { camp.own_promise / 4.0 };
            let milestones_short = (self.ranks[&camp.region] - camp.rank).min(3);
            let promise = self.atlas.promise(camp.region).max(own_promise);
            camp.promise = promise / f64::from(3_u32.pow(milestones_short as u32));
        }
        if has_won {
            self.compare_supplies();
        }
    }

    /// The richest camp of all is at the goal, where nothing is left to collect. So each is
    /// measured against those on the way to it.
    fn compare_supplies(&mut self) {
        let mut camps: Vec<_> = self.camps.iter_mut().collect();
        camps.sort_by_key(|camp| (self.atlas.distance_pixels(camp.region), -camp.supplies));
        let mut best = 0;
        for camp in camps {
            best = camp.supplies.max(best);
            camp.supplies_short = best - camp.supplies;
        }
    }

    /// Chooses a foothold, and counts the try.
    pub(super) fn choose(
        &mut self,
        purpose: Purpose,
        archive: &mut Archive,
        random: &mut Rng,
    ) -> FootholdId {
        let id = if purpose == Purpose::Hunt && random.bool() {
            draw_foothold(&mut self.curiosities, archive, random, freshness)
        } else {
            draw(self.camps.iter().map(|camp| camp.weight(purpose)), random).and_then(|number| {
                let camp = &mut self.camps[number];
                camp.tries += 1;
                draw_foothold(&mut camp.footholds, archive, random, |it| {
                    usefulness(it, camp.supplies)
                })
            })
        };
        id.inspect(|&id| archive.add_try(id)).unwrap_or(0)
    }

    /// The footholds in the order in which they can be spared: the worst of the fullest camps first.
    pub(super) fn least_useful_first(&mut self, archive: &Archive) -> Vec<FootholdId> {
        let mut ranked = Vec::new();
        for camp in &mut self.camps {
            camp.footholds.retain(|&id| archive.get(id).is_some());
            let worth = |id| usefulness(&archive[id], camp.supplies);
            camp.footholds.sort_by(|&a, &b| worth(b).total_cmp(&worth(a)));
            let surplus = |index: usize| (1 + index) as f64 / camp.promise.sqrt();
            ranked
                .extend(camp.footholds.iter().enumerate().map(|(index, &id)| (surplus(index), id)));
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().map(|(_, id)| id).collect()
    }

    pub(super) fn distance_pixels(&self) -> u32 {
        self.atlas.distance_pixels(self.atlas.furthest())
    }

    /// The foothold that is furthest from the start, and then has the most milestones.
    pub(super) fn furthest<'a>(&self, archive: &'a Archive) -> Option<&'a Foothold> {
        let footholds = self.camps.iter().flat_map(|camp| {
            let reach = (self.atlas.distance_pixels(camp.region), camp.rank);
            camp.footholds.iter().filter_map(move |&id| Some((reach, archive.get(id)?)))
        });
        let order = |(reach, it): &(_, &Foothold)| (!it.body.is_airborne, *reach, it.body.at.x);
        footholds.max_by_key(order).map(|(_, foothold)| foothold)
    }
}

impl Camp {
    /// In the long run, a camp's share of the trips follows its promise.
    fn weight(&self, purpose: Purpose) -> f64 {
        let promise = match purpose {
            Purpose::Advance => self.promise,
            Purpose::Hunt => 1.0,
            Purpose::Save => 1.0 / f64::from(1 << self.supplies_short.min(8)),
        };
        let due = promise / f64::from(self.tries + 2);
        if self.footholds.is_empty() { 0.0 } else { promise * due * due * due }
    }
}

fn camp_key(past: &Past) -> (Point, u64) {
    (past.footing.square(REGION_PIXELS), past.story.world())
}

fn freshness(foothold: &Foothold) -> f64 {
    1.0 / f64::from(foothold.tries + 1) / f64::from(foothold.tries + 1)
}

/// How much a foothold is worth beside the others of a camp that has these supplies.
fn usefulness(foothold: &Foothold, supplies: i32) -> f64 {
    let novelty = match foothold.novelty {
        Novelty::Place | Novelty::Change => 5.0,
        Novelty::Behaviour | Novelty::Situation | Novelty::Wait | Novelty::Scene => 1.0,
    };
    let footing = if foothold.body.is_airborne { 0.1 } else { 1.0 };
    let supplies_short = supplies.saturating_sub(foothold.merit.supplies).clamp(0, 5);
    novelty * footing * freshness(foothold) / f64::from(1 << supplies_short)
}

fn draw_foothold(
    ids: &mut Vec<FootholdId>,
    archive: &Archive,
    random: &mut Rng,
    weight: impl Fn(&Foothold) -> f64,
) -> Option<FootholdId> {
    let mut weights = Vec::with_capacity(ids.len());
    ids.retain(|&id| archive.get(id).inspect(|it| weights.push(weight(it))).is_some());
    draw(weights.into_iter(), random).map(|index| ids[index])
}

/// An index, with a chance in proportion to its weight.
pub(super) fn draw(weights: impl Iterator<Item = f64>, random: &mut Rng) -> Option<usize> {
    let mut total = 0.0;
    let add = |weight| {
        total += weight;
        total
    };
    let running_totals: Vec<f64> = weights.map(add).collect();
    let ticket = random.f64() * total;
    running_totals.iter().position(|&sum| sum > ticket)
}
