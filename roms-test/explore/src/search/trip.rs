//! One trip: random play from a foothold, for as long as it shows something new.

use fastrand::Rng;
use foldhash::HashMap;
use mdspiral_emu::{Buttons, Coverage, Machine};

use super::Knowledge;
use super::archive::{Foothold, FootholdId, Gain, Merit, Past};
use super::atlas::REGION_PIXELS;
use super::moves::Hands;
use super::novelty::{Fact, Moment, Novelty};
use crate::place::Point;
use crate::player::{Player, Turn};
use crate::presses::Presses;
use crate::senses::{Body, Sight};
use crate::stuck;
use crate::symptom::Symptom;

const LOOK_PERIOD_TICKS: u32 = 4;
/// A snapshot costs as much as several ticks, so all but the best discoveries have to wait this long.
const FOOTHOLD_GAP_TICKS: u32 = 16;
/// A round is as slow as its longest trip.
const LONGEST_TRIP_TICKS: u32 = 720;
/// In the air for longer than this, the player is not jumping but carried.
const LONGEST_JUMP_TICKS: u32 = 100;
/// A foothold this close before a death is probably lost already.
const DOOM_TICKS: u32 = 32;
/// From the first of these times on one spot the player tries to get away, and at the second he may be stuck.
const RESTLESS_TICKS: u32 = 240;
const SUSPICIOUS_TICKS: u32 = 480;
/// Long enough for a move or two.
const PAST_GOAL_TICKS: u64 = 120;
/// Long enough for a restart, or for the score to be counted.
const ENDING_TICKS: u32 = 1500;
/// Deaths and wins this close together play out in the same way.
const ENDING_PIXELS: i32 = 4096;
/// A run that the old build still follows is worth any supplies.
const TWIN_SUPPLIES: i64 = 1000;

/// What a trip brings back.
#[derive(Default)]
pub(super) struct Haul {
    pub(super) frames: u64,
    pub(super) discoveries: Vec<(Foothold, Vec<Fact>)>,
    /// A point in each region in which the player has had a footing, in order.
    pub(super) footings: Vec<Point>,
    pub(super) solid_ids: Vec<i64>,
    /// If new code has run.
    pub(super) coverage: Option<Coverage>,
    /// The deaths and wins that have been played out.
    pub(super) endings: Vec<Fact>,
    pub(super) death: Option<Point>,
    /// With the row on which the goal is true.
    pub(super) win: Option<(Presses, u64)>,
    pub(super) cases: Vec<(Symptom, Presses)>,
}

pub(super) struct Trip<'a> {
    known: &'a Knowledge,
    player: Player,
    hands: Hands,
    past: Past,
    body: Body,
    sight: Sight,
    /// The facts that this trip has the best moment for.
    best: HashMap<u64, Merit>,
    /// Not packed yet, since a death may still show that they are worthless.
    discoveries: Vec<(Foothold<Machine>, Vec<Fact>)>,
    covered_instructions: usize,
    /// The ticks without anything new after which it ends, and how many of them are over.
    patience_ticks: u32,
    dull_ticks: u32,
    has_move_paid_off: bool,
    /// The player's count of frames at which the budget is spent.
    last_frame: u64,
    haul: Haul,
}

impl<'a> Trip<'a> {
    pub(super) fn new(known: &'a Knowledge, from: FootholdId, seed: u64, max_frames: u64) -> Self {
        let from = &known.archive[from];
        let mut player = known.packer.unpack(&from.player);
        player.console_mut().set_coverage(Some(known.coverage.clone()));
        let mut random = Rng::with_seed(seed);
        let patience_ticks = if random.u32(..6) == 0 { 200 } else { 60 };
        Self {
            known,
            hands: Hands::new(
                random,
                player.rules().senses.is_top_down,
                known.has_won(),
                from.heading,
                from.body,
            ),
            past: from.past.clone(),
            body: from.body,
            sight: player.look(),
            best: HashMap::default(),
            discoveries: Vec::new(),
            covered_instructions: known.coverage.len(),
            patience_ticks,
            dull_ticks: 0,
            has_move_paid_off: false,
            last_frame: player.frames().saturating_add(max_frames),
            haul: Haul { footings: vec![from.past.footing], ..Haul::default() },
            player,
        }
    }

    pub(super) fn without_hazards(mut self) -> Self {
        self.player.console_mut().check_hazards(&[]);
        self
    }

    pub(super) fn run(mut self) -> Haul {
        let first_frame = self.player.frames();
        for tick in 1..=LONGEST_TRIP_TICKS {
            if self.hands.is_between_moves() && !self.choose_move() {
                break;
            }
            let mut turn = self.play(self.hands.buttons(&self.sight.things));
            if turn == Turn::Won && self.known.has_won() {
                turn = self.play_past_goal();
            }
            if turn != Turn::Alive {
                self.play_ending(turn);
                break;
            }
            self.follow_body();
            // A wait is no use unless something follows it.
            self.dull_ticks += u32::from(!self.hands.is_waiting() || tick % 8 == 0);
            if tick % LOOK_PERIOD_TICKS == 0 {
                self.look();
            }
            if self.is_trapped() || self.player.frames() >= self.last_frame {
                break;
            }
        }
        self.haul.frames += self.player.frames() - first_frame;
        let coverage = self.player.console_mut().take_coverage();
        self.haul.coverage = coverage.filter(|it| it.len() > self.known.coverage.len());
        let pack = |(foothold, facts): (Foothold<Machine>, _)| {
            let Foothold { player, past, body, heading, merit, novelty, tries } = foothold;
            let player = self.known.packer.pack(&player);
            (Foothold { player, past, body, heading, merit, novelty, tries }, facts)
        };
        Haul { discoveries: self.discoveries.into_iter().map(pack).collect(), ..self.haul }
    }

    /// Returns whether the trip is worth another move.
    fn choose_move(&mut self) -> bool {
        let is_restless = self.past.confinement.ticks >= RESTLESS_TICKS;
        if self.dull_ticks >= self.patience_ticks && !is_restless {
            return false;
        }
        self.hands.plan(std::mem::take(&mut self.has_move_paid_off), &self.sight.things);
        true
    }

    fn play(&mut self, buttons: Buttons) -> Turn {
        self.past.presses.push(buttons);
        let turn = self.player.play(buttons);
        for symptom in self.player.symptoms() {
            if self.haul.cases.iter().all(|(other, _)| other != symptom) {
                self.haul.cases.push((symptom.clone(), self.past.presses.clone()));
            }
        }
        if let Some(time) = self.player.won_at().filter(|_| self.haul.win.is_none()) {
            self.haul.win = Some((self.past.presses.clone(), time));
        }
        turn
    }

    /// Bonuses and secret exits lie just behind a goal, so the hands stay on the pad for a while.
    fn play_past_goal(&mut self) -> Turn {
        let frames_left = self.last_frame.saturating_sub(self.player.frames());
        for _ in 0..PAST_GOAL_TICKS.min(frames_left) {
            self.hands.follow(self.player.body());
            if self.hands.is_between_moves() {
                self.sight = self.player.look();
                self.hands.plan(false, &self.sight.things);
            }
            if self.play(self.hands.buttons(&self.sight.things)) == Turn::Over {
                return Turn::Over;
            }
        }
        Turn::Won
    }

    /// Plays out the first death or win of its kind, and any that runs new code.
    fn play_ending(&mut self, turn: Turn) {
        if turn != Turn::Won && self.haul.win.is_none() {
            self.drop_the_doomed();
        }
        if turn == Turn::Dead {
            self.haul.death = Some(self.body.at);
        }
        let details = (turn, self.past.story.lives_lost, self.body.at.x / ENDING_PIXELS);
        let ending = Fact::new(Novelty::Behaviour, details);
        let has_new_code = self.take_new_code().is_some();
        if turn == Turn::Over || (self.known.archive.best_merit(ending).is_some() && !has_new_code)
        {
            return;
        }
        self.haul.endings.push(ending);
        for _ in 0..ENDING_TICKS {
            match self.play(Buttons::NONE) {
                Turn::Alive => {
                    self.past.story = self.past.story.restarted();
                    self.past.footing = self.player.body().at;
                    self.keep_restart();
                    break;
                }
                Turn::Over => break,
                _ if self.player.frames() >= self.last_frame => break,
                Turn::Dead | Turn::Won => {}
            }
        }
    }

    /// A restart is no way through the level, so the trip ends there and joins no regions.
    fn keep_restart(&mut self) {
        (self.body, self.sight) = (self.player.body(), self.player.look());
        let fact = Fact::new(Novelty::Behaviour, (self.past.story.lives_lost, self.body.at));
        self.keep(vec![fact]);
    }

    /// Forgets the fall that ended in a death, and doubts what came just before.
    fn drop_the_doomed(&mut self) {
        let ticks = self.ticks();
        let take_off = ticks.saturating_sub(self.past.air_ticks.min(2 * LONGEST_JUMP_TICKS));
        self.discoveries.retain(|(foothold, _)| foothold.merit.ticks < take_off);
        if self.past.air_ticks > LONGEST_JUMP_TICKS {
            let last = self.discoveries.last().map(|(it, _)| it.past.footing.square(REGION_PIXELS));
            let kept =
                self.haul.footings.iter().rposition(|it| Some(it.square(REGION_PIXELS)) == last);
            self.haul.footings.truncate(kept.unwrap_or(0) + 1);
        }
        for (foothold, _) in &mut self.discoveries {
            foothold.tries = u32::from(foothold.merit.ticks + DOOM_TICKS > ticks);
        }
    }

    fn follow_body(&mut self) {
        self.body = self.player.body();
        let Self { past, body, .. } = self;
        self.hands.follow(*body);
        past.confinement.follow(&self.player, body.at);
        past.air_ticks = if body.is_airborne { past.air_ticks + 1 } else { 0 };
        if !body.is_airborne || past.air_ticks > LONGEST_JUMP_TICKS {
            if body.at.square(REGION_PIXELS) != past.footing.square(REGION_PIXELS) {
                self.haul.footings.push(body.at);
            }
            past.footing = body.at;
        }
    }

    /// Whether the player is stuck. One who has been on a spot for long is put to the test.
    fn is_trapped(&mut self) -> bool {
        let confinement = self.past.confinement;
        if confinement.ticks != SUSPICIOUS_TICKS {
            return false;
        }
        let trap = confinement.trap(&self.player);
        let symptom = Symptom::Stuck(trap);
        if !self.known.cases.contains_key(&symptom) {
            let mut trial = self.player.clone().alone();
            let is_stuck = stuck::is_stuck(&mut trial, trap);
            self.haul.frames += trial.frames() - self.player.frames();
            if !is_stuck {
                self.past.confinement = stuck::Confinement::default();
                return false;
            }
            self.haul.cases.push((symptom, self.past.presses.clone()));
        }
        let since = self.ticks().saturating_sub(confinement.ticks);
        self.discoveries.retain(|(foothold, _)| foothold.merit.ticks < since);
        true
    }

    fn look(&mut self) {
        self.sight = self.player.look();
        let (body, ticks, merit) = (self.body, self.ticks(), self.merit());
        self.past.story.follow(&self.sight.switches, body.at, ticks);
        let in_contact = self.sight.things.iter().filter(|it| it.is_in_contact).map(|it| it.id);
        self.haul.solid_ids.extend(in_contact.filter(|id| !self.known.solid_ids.contains(id)));
        let (sight, story, velocity) = (&self.sight, &self.past.story, self.hands.velocity());
        let moment = Moment { body, velocity, sight, story, ticks };
        let is_stalled = self.known.frontier.is_stalled(&self.past);
        let mut facts = moment.facts(&self.known.solid_ids, is_stalled);
        let mut is_progress = false;
        facts.retain(|&fact| {
            let best = self.best.get(&fact.key).copied().or(self.known.archive.best_merit(fact));
            let Some(gain) = merit.gain(fact, best) else { return false };
            is_progress |= match fact.novelty {
                Novelty::Place | Novelty::Change => true,
                Novelty::Situation => !body.is_airborne && gain != Gain::Sooner,
                Novelty::Behaviour | Novelty::Scene | Novelty::Wait => false,
            };
            true
        });
        if is_progress {
            (self.dull_ticks, self.has_move_paid_off) = (0, true);
        }
        let latest = self.discoveries.last().map(|(foothold, _)| foothold);
        let has_landed = latest.is_none_or(|it| it.body.is_airborne && !body.is_airborne);
        if has_landed || latest.is_some_and(|it| ticks >= it.merit.ticks + FOOTHOLD_GAP_TICKS) {
            facts.extend(self.take_new_code());
            self.keep(facts);
        } else if let Some((_, its_facts)) = self.discoveries.last_mut() {
            // That foothold leads here, so it can stand for this moment too.
            self.best.extend(facts.iter().map(|fact| (fact.key, merit)));
            its_facts.extend(facts);
        }
    }

    fn take_new_code(&mut self) -> Option<Fact> {
        let coverage = self.player.coverage().filter(|it| it.len() > self.covered_instructions)?;
        self.covered_instructions = coverage.len();
        let addresses: Vec<u32> = coverage.difference(&self.known.coverage).collect();
        Some(Fact::new(Novelty::Behaviour, addresses))
    }

    fn keep(&mut self, facts: Vec<Fact>) {
        let Some(novelty) = facts.iter().map(|fact| fact.novelty).max() else { return };
        let merit = self.merit();
        self.best.extend(facts.iter().map(|fact| (fact.key, merit)));
        let foothold = Foothold {
            player: self.player.clone(),
            past: self.past.clone(),
            body: self.body,
            heading: self.hands.heading(),
            merit,
            novelty,
            tries: 0,
        };
        self.discoveries.push((foothold, facts));
    }

    fn ticks(&self) -> u32 {
        self.past.presses.ticks() as u32
    }

    fn merit(&self) -> Merit {
        // Saving up would only delay the first win.
        let savings = if self.known.has_won() { self.sight.savings } else { 0 };
        let supplies = self.sight.supplies.saturating_add(savings).clamp(0, TWIN_SUPPLIES - 1)
            + TWIN_SUPPLIES * i64::from(self.player.has_twin());
        Merit { supplies: supplies as i32, ticks: self.ticks() }
    }
}
