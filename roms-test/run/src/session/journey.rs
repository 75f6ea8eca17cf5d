//! Starting a level somewhere else.
//!
//! A checkpoint keeps what the level's events did on the way to it: the camera's limits, the water,
//! how far a boss's entrance has got. To work that out for any place, a copy of the game has its
//! player carried there while only those events run. The real game then gets the copy's RAM.

use std::collections::{HashSet, VecDeque};

use mdspiral_game::address::WORK_RAM;

use super::Session;
use crate::boot::{Placement, Rule};
use crate::console::Console;
use crate::halt::Halt;

/// As far as a camera moves in one tick.
const STEP_PIXELS: usize = 16;
/// A route may turn round after each stretch of this length.
const STRETCH_PIXELS: i32 = 128;
const MAX_STRETCHES: usize = 2000;
/// A place under a ceiling may be open only to a player who has come this much lower.
const BELOW_PIXELS: i32 = 128;
const WATER_STEP_PIXELS: usize = 64;
/// Further back than this, the player is taken to have been at every height.
const RECENT_PIXELS: i32 = 512;
/// Events that take longer wait for an interrupt, which cannot come.
const MAX_EVENT_CYCLES: u64 = 2_000_000;

/// Left, top, right and bottom, in pixels.
type Bounds = [i32; 4];

impl<C: Console> Session<C> {
    /// Call this where the game has just read the level's start.
    pub(super) fn place_player(&mut self, placement: &Placement) -> Result<(), Halt> {
        let Some(machine) = self.console.machine().map(|it| Box::new(it.clone())) else {
            return Ok(());
        };
        let origin = self.with_console(machine);
        let [start_x, _] = origin.position().unwrap_or_default();
        let [_, y] = placement.target;
        let mut arrived = origin.clone().find_route(start_x, y, placement).or_else(|halt| {
            origin.find_route(start_x, y + BELOW_PIXELS, placement).map_err(|_| halt)
        })?;
        arrived.move_water(start_x, placement)?;
        arrived.carry_player(placement.target, placement)?;
        arrived.assign(&placement.place.assignments)?;

        let Some(machine) = self.console.machine() else { return Ok(()) };
        for (address, &byte) in WORK_RAM.zip(arrived.console.work_ram()) {
            if machine.peek(address) != byte {
                machine.poke(address, byte);
            }
        }
        let mut registers = machine.registers();
        for (index, value) in &placement.registers {
            registers.d[*index] = arrived.value_of(value)? as u32;
        }
        machine.set_registers(&registers);
        Ok(())
    }

    /// Call this when play begins.
    pub(super) fn check_placed(&self, placement: &Placement) -> Result<(), Halt> {
        if !placement.place.at.is_some_and(|at| self.progress.passed_code.contains(&at)) {
            let cause = "play began without a level being loaded, so the position was not set";
            return Err(Halt::Position(cause.into()));
        }
        // A boss may have closed in the player while the level faded in.
        let bounds @ [left, _, right, _] = self.bounds(placement)?;
        if !(left..right).contains(&placement.target[0]) {
            return Err(outside(placement.target, bounds));
        }
        let Some([width, height]) = &placement.size else { return Ok(()) };
        let bounds = [0, 0, self.value_of(width)? as i32, self.value_of(height)? as i32];
        let position = placement.target;
        if contains(bounds, position) { Ok(()) } else { Err(outside(position, bounds)) }
    }

    fn bounds(&self, placement: &Placement) -> Result<Bounds, Halt> {
        let [left, top, right, bottom] = placement.bounds.each_ref().map(|it| self.value_of(it));
        Ok([left?, top?, right?, bottom?].map(|pixels| pixels.clamp(0, i16::MAX.into()) as i32))
    }
}

impl Session {
    /// The shortest way to and fro at height `y` after which the target is within the level's bounds. Mostly that
    /// is the straight one, but Marble Zone 1 opens its depths only to a player who doubles back.
    fn find_route(mut self, start_x: i32, y: i32, placement: &Placement) -> Result<Self, Halt> {
        let [target_x, _] = placement.target;
        // From here, whole stretches end at the target.
        let first_x = start_x + (target_x - start_x) % STRETCH_PIXELS;
        self.walk(start_x, first_x, y, placement)?;
        let mut closest = (u32::MAX, self.bounds(placement)?);
        let (mut seen, mut routes) = (HashSet::new(), VecDeque::from([(first_x, self)]));
        while let Some((x, session)) = routes.pop_front().filter(|_| seen.len() < MAX_STRETCHES) {
            let bounds @ [left, _, right, _] = session.bounds(placement)?;
            if x == target_x && contains(bounds, placement.target) {
                return Ok(session);
            }
            if x.abs_diff(target_x) < closest.0 {
                closest = (x.abs_diff(target_x), bounds);
            }
            if !seen.insert((x, bounds)) {
                continue;
            }
            let ways = [(x < right, x + STRETCH_PIXELS), (x > left, x - STRETCH_PIXELS)];
            for (_, next_x) in ways.into_iter().filter(|&(is_open, next_x)| is_open && next_x >= 0)
            {
                let mut next = session.clone();
                next.walk(x, next_x, y, placement)?;
                routes.push_back((next_x, next));
            }
        }
        Err(outside(placement.target, closest.1))
    }

    fn walk(&mut self, from_x: i32, to_x: i32, y: i32, placement: &Placement) -> Result<(), Halt> {
        for x in way(from_x, to_x, STEP_PIXELS) {
            self.carry_player([x, y], placement)?;
            self.run_events(placement.level_events.as_ref())?;
        }
        Ok(())
    }

    /// Labyrinth Zone floods when the player passes certain heights, which no straight way does.
    fn move_water(&mut self, start_x: i32, placement: &Placement) -> Result<(), Halt> {
        let Some(events) = &placement.water_events else { return Ok(()) };
        if !self.holds(events.when.as_ref())? {
            return Ok(());
        }
        let ([target_x, target_y], [_, top, _, bottom]) =
            (placement.target, self.bounds(placement)?);
        for x in way(start_x, target_x, WATER_STEP_PIXELS) {
            let is_long_ago = (target_x - x).abs() > RECENT_PIXELS;
            let heights = way(top.max(0), bottom, WATER_STEP_PIXELS).filter(|_| is_long_ago);
            for y in heights.chain([target_y]) {
                self.carry_player([x, y], placement)?;
                self.run_events(Some(events))?;
            }
        }
        Ok(())
    }

    fn carry_player(&mut self, position: [i32; 2], placement: &Placement) -> Result<(), Halt> {
        self.set_position(position);
        self.assign(&placement.follow)
    }

    fn run_events(&mut self, events: Option<&Rule>) -> Result<(), Halt> {
        let Some(Rule { at: Some(routine), when, assignments, .. }) = events else { return Ok(()) };
        if self.holds(when.as_ref())? {
            let call = self.console.call(*routine, MAX_EVENT_CYCLES);
            call.map_err(|error| {
                Halt::Position(format!(
                    "the level's events fail on the way to the position: {error}"
                ))
            })?;
            self.assign(assignments)?;
        }
        Ok(())
    }
}

/// From one place to another in steps, both ends included.
fn way(from: i32, to: i32, step: usize) -> impl Iterator<Item = i32> {
    let sign = (to - from).signum();
    (0..(to - from).abs()).step_by(step).map(move |gone| from + sign * gone).chain([to])
}

fn contains([left, top, right, bottom]: Bounds, [x, y]: [i32; 2]) -> bool {
    (left..right).contains(&x) && (top..bottom).contains(&y)
}

fn outside([x, y]: [i32; 2], [left, top, right, bottom]: Bounds) -> Halt {
    let (right, bottom) = (right - 1, bottom - 1);
    Halt::Position(format!(
        "the position {x},{y} is outside the level, \
         which near there has x from {left} to {right} and y from {top} to {bottom}"
    ))
}
