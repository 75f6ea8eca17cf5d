//! The hands on the pad: random moves of the kinds that a player would try.

use std::collections::VecDeque;

use fastrand::Rng;
use mdspiral_emu::Buttons;

use super::frontier::draw;
use crate::place::Point;
use crate::senses::{Body, Thing};

const JUMP_BUTTONS: [Buttons; 3] = [Buttons::A, Buttons::B, Buttons::C];
const DIRECTIONS: [Buttons; 4] = [Buttons::RIGHT, Buttons::LEFT, Buttons::UP, Buttons::DOWN];
/// About a screen's half: objects further away are no use as targets.
const REACH_PIXELS: i32 = 176;
/// A player who has not moved for so long is up against a wall. A pushed block moves sooner.
const BLOCKED_TICKS: u32 = 14;
const LONGEST_FLIGHT_TICKS: u32 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Move {
    Run,
    Jump,
    RunAndJump,
    /// Backs off first, for slopes and wide gaps.
    RunUp,
    /// Backs off, and holds Down at speed: rolls through walls and enemies.
    RunUpAndLean,
    Wait,
    /// Holds Down or Up: rolls, looks, enters a door.
    Lean,
    /// Taps a button while leaning, as for a spin dash.
    Charge,
    /// Walks to a target and stays: on a switch, at an air bubble.
    WalkTo,
    /// Lands on a target: a platform, a monitor, a boss.
    JumpTo,
}

/// Each move with how often it is chosen, before and after the goal has been reached.
const MOVES: [(Move, [u32; 2]); 10] = [
    (Move::Run, [22, 18]),
    (Move::Jump, [22, 18]),
    (Move::RunAndJump, [14, 12]),
    (Move::RunUp, [4, 4]),
    (Move::RunUpAndLean, [0, 8]),
    (Move::Wait, [9, 8]),
    (Move::Lean, [3, 6]),
    (Move::Charge, [4, 4]),
    (Move::WalkTo, [6, 6]),
    (Move::JumpTo, [16, 16]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Steering {
    Hold(Buttons),
    ToPoint(Point),
    /// To the object in this slot, and so many pixels to the right of it.
    ToObject(u32, i32),
}

const HANDS_OFF: Steering = Steering::Hold(Buttons::NONE);

/// What ends a stroke before its ticks are over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Until {
    Over,
    Landed,
    Blocked,
}

/// A part of a move.
#[derive(Clone, Copy, Debug)]
struct Stroke {
    steering: Steering,
    press: Buttons,
    ticks: u32,
    until: Until,
}

pub(super) struct Hands {
    random: Rng,
    is_top_down: bool,
    has_won: bool,
    heading: Buttons,
    latest_move: Option<Move>,
    strokes: VecDeque<Stroke>,
    stroke_ticks: u32,
    motionless_ticks: u32,
    body: Body,
    /// Pixels per tick.
    velocity: Point,
}

impl Hands {
    /// Mostly carries on in the direction in which the player was `heading`.
    pub(super) fn new(
        random: Rng,
        is_top_down: bool,
        has_won: bool,
        heading: Buttons,
        body: Body,
    ) -> Self {
        let mut hands = Self {
            random,
            is_top_down,
            has_won,
            heading,
            latest_move: None,
            strokes: VecDeque::new(),
            stroke_ticks: 0,
            motionless_ticks: 0,
            body,
            velocity: Point::default(),
        };
        if hands.chance(50) {
            hands.heading = hands.any_direction();
        }
        hands
    }

    pub(super) fn heading(&self) -> Buttons {
        self.heading
    }

    pub(super) fn velocity(&self) -> Point {
        self.velocity
    }

    pub(super) fn is_between_moves(&self) -> bool {
        self.strokes.is_empty()
    }

    pub(super) fn is_waiting(&self) -> bool {
        matches!(self.latest_move, Some(Move::Wait | Move::WalkTo))
    }

    /// Chooses the next move. One that has just paid off is often made again, which keeps the
    /// player on a moving platform or behind a block that he pushes.
    pub(super) fn plan(&mut self, has_paid_off: bool, things: &[Thing]) {
        let is_blocked = self.motionless_ticks >= BLOCKED_TICKS;
        let latest_move = self.latest_move;
        let chosen = match latest_move {
            Some(Move::Run) if is_blocked && self.chance(70) => Move::Jump,
            Some(latest @ (Move::Run | Move::Wait)) if has_paid_off && self.chance(55) => latest,
            latest => {
                if latest.is_some() && self.chance(if has_paid_off { 8 } else { 25 }) {
                    self.heading = opposite(self.heading);
                }
                self.any_move()
            }
        };
        (self.latest_move, self.motionless_ticks) = (Some(chosen), 0);
        let ahead = Steering::Hold(self.heading);
        match chosen {
            Move::Run => self.steer(ahead, 8, 120, Until::Blocked),
            Move::Jump => self.jump_ahead(),
            Move::RunAndJump => {
                self.steer(ahead, 4, 60, Until::Blocked);
                self.jump_ahead();
            }
            Move::RunUp => {
                self.steer(Steering::Hold(opposite(self.heading)), 25, 80, Until::Blocked);
                self.steer(ahead, 50, 160, Until::Blocked);
                self.jump_ahead();
            }
            Move::RunUpAndLean => {
                self.steer(Steering::Hold(opposite(self.heading)), 0, 140, Until::Blocked);
                self.steer(ahead, 40, 200, Until::Blocked);
                self.steer(Steering::Hold(Buttons::DOWN), 60, 120, Until::Blocked);
            }
            Move::Wait => {
                self.steer(Steering::ToPoint(self.body.at), 1, 20, Until::Over);
                self.steer(HANDS_OFF, 12, 240, Until::Over);
            }
            Move::Lean => {
                let lean = Steering::Hold(self.any_lean());
                self.steer(lean, 10, 90, Until::Over);
            }
            Move::Charge => {
                let (lean, button) = (Steering::Hold(self.any_lean()), self.any_button());
                self.add(ahead, Buttons::NONE, 1, Until::Over);
                for _ in 0..4 {
                    self.add(lean, Buttons::NONE, 2, Until::Over);
                    self.add(lean, button, 2, Until::Over);
                }
                self.steer(ahead, 30, 90, Until::Blocked);
            }
            Move::WalkTo => {
                let target = self.any_target(things);
                self.steer(target, 30, 200, Until::Over);
            }
            Move::JumpTo => {
                let target = self.any_target(things);
                self.steer(target, 1, 30, Until::Over);
                self.jump(target, target);
            }
        }
    }

    /// The buttons for the next tick of the move under way.
    pub(super) fn buttons(&self, things: &[Thing]) -> Buttons {
        let Some(stroke) = self.strokes.front() else { return Buttons::NONE };
        let direction = match stroke.steering {
            Steering::Hold(direction) => direction,
            Steering::ToPoint(point) => self.direction_to(point),
            Steering::ToObject(slot, offset) => match things.iter().find(|it| it.slot == slot) {
                Some(object) => self.direction_to(Point { x: object.at.x + offset, ..object.at }),
                None => Buttons::NONE,
            },
        };
        direction | stroke.press
    }

    /// Takes note of what the tick did to the player.
    pub(super) fn follow(&mut self, body: Body) {
        self.velocity = Point { x: body.at.x - self.body.at.x, y: body.at.y - self.body.at.y };
        self.motionless_ticks = if body.at == self.body.at { self.motionless_ticks + 1 } else { 0 };
        self.body = body;
        self.stroke_ticks += 1;
        let is_done = self.strokes.front().is_some_and(|stroke| match stroke.until {
            Until::Landed if !body.is_airborne => true,
            Until::Blocked if self.motionless_ticks >= BLOCKED_TICKS => true,
            _ => self.stroke_ticks >= stroke.ticks,
        });
        if is_done {
            self.strokes.pop_front();
            self.stroke_ticks = 0;
        }
    }

    fn jump_ahead(&mut self) {
        let (ahead, back) = (Steering::Hold(self.heading), Steering::Hold(opposite(self.heading)));
        let (rising, falling) = match self.random.u32(..10) {
            0 => (ahead, HANDS_OFF),
            1 => (ahead, back),
            2 => (HANDS_OFF, ahead),
            _ => (ahead, ahead),
        };
        self.jump(rising, falling);
    }

    fn jump(&mut self, rising: Steering, falling: Steering) {
        let button = self.any_button();
        // A jump needs a fresh press. Under water it rises for twice as long.
        self.add(rising, Buttons::NONE, 1, Until::Over);
        let held_ticks = if self.chance(70) { self.between(20, 60) } else { self.between(2, 16) };
        self.add(rising, button, held_ticks, Until::Landed);
        if self.chance(12) {
            // Many hacks have a move on a second press in the air.
            self.add(falling, Buttons::NONE, 1, Until::Over);
            self.add(falling, button, held_ticks, Until::Landed);
        }
        self.add(falling, Buttons::NONE, LONGEST_FLIGHT_TICKS, Until::Landed);
    }

    fn steer(&mut self, steering: Steering, min_ticks: u32, max_ticks: u32, until: Until) {
        let ticks = self.between(min_ticks, max_ticks);
        self.add(steering, Buttons::NONE, ticks, until);
    }

    fn add(&mut self, steering: Steering, press: Buttons, ticks: u32, until: Until) {
        self.strokes.push_back(Stroke { steering, press, ticks, until });
    }

    /// Brakes early enough not to shoot far past.
    fn direction_to(&self, target: Point) -> Buttons {
        let braking_ticks = if self.body.is_airborne { 12 } else { 5 };
        let along = |distance: i32, speed: i32, less, more| match distance - speed * braking_ticks {
            ..-6 => less,
            7.. => more,
            _ => Buttons::NONE,
        };
        let (at, velocity) = (self.body.at, self.velocity);
        let across = along(target.x - at.x, velocity.x, Buttons::LEFT, Buttons::RIGHT);
        let down = along(target.y - at.y, velocity.y, Buttons::UP, Buttons::DOWN);
        if self.is_top_down { across | down } else { across }
    }

    fn any_target(&mut self, things: &[Thing]) -> Steering {
        let at = self.body.at;
        let mut near: Vec<_> =
            things.iter().filter(|it| it.at.distance(at) < REACH_PIXELS).collect();
        if near.iter().any(|it| it.is_wanted) && self.chance(50) {
            near.retain(|it| it.is_wanted);
        }
        if near.is_empty() || self.chance(25) {
            let mut offset = || self.random.i32(-REACH_PIXELS..REACH_PIXELS);
            return Steering::ToPoint(Point { x: at.x + offset(), y: at.y + offset() });
        }
        // By kind first, or the links of one chain would outnumber all else.
        let mut kinds: Vec<_> = near.iter().map(|object| object.id).collect();
        kinds.sort_unstable();
        kinds.dedup();
        let kind = self.any_of(&kinds);
        let of_kind: Vec<_> = near.iter().filter(|object| object.id == kind).collect();
        let offset = if self.chance(70) { 0 } else { self.random.i32(-32..=32) };
        Steering::ToObject(self.any_of(&of_kind).slot, offset)
    }

    fn any_move(&mut self) -> Move {
        let shares = MOVES.iter().map(|(_, shares)| f64::from(shares[usize::from(self.has_won)]));
        MOVES[draw(shares, &mut self.random).unwrap_or(0)].0
    }

    fn any_direction(&mut self) -> Buttons {
        self.any_of(&DIRECTIONS[..if self.is_top_down { 4 } else { 2 }])
    }

    fn any_lean(&mut self) -> Buttons {
        if self.chance(85) { Buttons::DOWN } else { Buttons::UP }
    }

    fn any_button(&mut self) -> Buttons {
        self.any_of(&JUMP_BUTTONS)
    }

    fn any_of<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.random.u32(..items.len() as u32) as usize]
    }

    /// Low numbers come more often than high ones.
    fn between(&mut self, min: u32, max: u32) -> u32 {
        let limit = self.random.u32(min..=max);
        self.random.u32(min..=limit)
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }
}

fn opposite(direction: Buttons) -> Buttons {
    match direction {
        Buttons::LEFT => Buttons::RIGHT,
        Buttons::RIGHT => Buttons::LEFT,
        Buttons::UP => Buttons::DOWN,
        _ => Buttons::UP,
    }
}
