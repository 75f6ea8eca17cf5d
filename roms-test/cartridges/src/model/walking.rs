//! One tick of the walking model, in real numbers. A full turn is 65,536.

use std::f64::consts::TAU;

use super::speed::{self, FULL_STICK, PIXELS_PER_UNIT};
use super::terrain::Step;

const TURN_LIMIT: i16 = 0x800;
const OPPOSITE: u16 = 0x471C;
const DEEP_SAND: f64 = 10.0;
const DEADLY_SAND: f64 = 40.0;
const CHAIN_TICKS: u16 = 10;

/// In the order of the action byte's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Action {
    Stand,
    Walk,
    Push,
    Fall,
    LedgeGrab,
    Plunge,
    Bounce,
    Crushed,
    Death,
    Slide,
    Jump,
    DoubleJump,
    TripleJump,
    SandJump,
    SteepJump,
    Dive,
    Punch,
    Brake,
    SlowDown,
    TurnAround,
    CrouchSlide,
}

impl Action {
    #[rustfmt::skip]
    pub(crate) const ALL: [Self; 21] = [
        Self::Stand, Self::Walk, Self::Push, Self::Fall, Self::LedgeGrab, Self::Plunge,
        Self::Bounce, Self::Crushed, Self::Death, Self::Slide, Self::Jump, Self::DoubleJump,
        Self::TripleJump, Self::SandJump, Self::SteepJump, Self::Dive, Self::Punch, Self::Brake,
        Self::SlowDown, Self::TurnAround, Self::CrouchSlide,
    ];

    fn upward_speed(self) -> Option<f64> {
        match self {
            Self::Bounce => Some(36.0),
            Self::Jump => Some(42.0),
            Self::DoubleJump => Some(52.0),
            Self::TripleJump => Some(69.0),
            Self::SandJump => Some(21.0),
            Self::SteepJump => Some(30.0),
            Self::Dive => Some(20.0),
            _ => None,
        }
    }
}

/// How a kind of floor behaves on a slope. The angles are in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Grip {
    pull: f64,
    pulls_from: f64,
    slides_from: f64,
    steep_from: f64,
}

impl Grip {
    pub(crate) const ORDINARY: Self = Self::new(1.7, 15.0, 38.0, 30.0);
    pub(crate) const NOT_SLIPPERY: Self = Self::new(0.0, 20.0, f64::INFINITY, 30.0);
    pub(crate) const SLIPPERY: Self = Self::new(2.7, 10.0, 20.0, 20.0);
    pub(crate) const VERY_SLIPPERY: Self = Self::new(5.3, 5.0, 10.0, 15.0);

    const fn new(pull: f64, pulls_from: f64, slides_from: f64, steep_from: f64) -> Self {
        Self { pull, pulls_from, slides_from, steep_from }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Floor {
    pub(crate) grip: Grip,
    pub(crate) is_slow: bool,
    pub(crate) is_quicksand: bool,
    pub(crate) is_deep_water: bool,
    /// The direction and the speed of moving sand.
    pub(crate) sand: (u16, f64),
    pub(crate) wind: Option<u16>,
    /// The rise per pixel along x and along y.
    pub(crate) slope: [f64; 2],
}

impl Floor {
    fn radians(&self) -> f64 {
        self.slope[0].hypot(self.slope[1]).atan()
    }

    fn degrees(&self) -> f64 {
        self.radians().to_degrees()
    }

    fn is_downhill(&self, facing: u16) -> bool {
        // Exactly across the slope is not downhill, whatever the rounding.
        const ROUNDING: f64 = 1e-9;
        let [x, y] = unit_vector(facing);
        x * self.slope[0] + y * self.slope[1] < -ROUNDING
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Input {
    pub(crate) tick: u16,
    pub(crate) stick: f64,
    pub(crate) heading: u16,
    pub(crate) jump: bool,
    pub(crate) attack: bool,
    pub(crate) crouch: bool,
    pub(crate) shockwave: bool,
    pub(crate) crush: bool,
    pub(crate) health: u8,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Walker {
    pub(crate) position: [f64; 2],
    pub(crate) height: f64,
    pub(crate) speed: f64,
    pub(crate) upward_speed: f64,
    pub(crate) velocity: [f64; 2],
    pub(crate) facing: u16,
    pub(crate) depth: f64,
    pub(crate) action: Action,
    pub(crate) raises_dust: bool,
    /// The action that the last landing ended, and its tick.
    pub(crate) landing: (Action, u16),
}

/// What lies at a position for a walker at a height, and the height of the ground there.
pub(crate) trait Ground: FnMut([f64; 2], f64) -> (Step, f64) {}

impl<F: FnMut([f64; 2], f64) -> (Step, f64)> Ground for F {}

impl Walker {
    pub(crate) fn enter(&mut self, input: &Input, floor: &Floor) {
        if floor.grip != Grip::VERY_SLIPPERY {
            self.speed = speed::enter(self.speed, input.stick);
        }
        self.action = Action::Walk;
    }

    pub(crate) fn walk(&mut self, input: &Input, floor: &Floor, ground: impl Ground) {
        if let Some(action) = self.reason_to_leave(input, floor) {
            self.action = action;
            self.upward_speed = action.upward_speed().unwrap_or(self.upward_speed);
            return;
        }
        self.accelerate(input, floor);
        self.sink(floor);
        let turn = input.heading.wrapping_sub(self.facing).cast_signed();
        self.facing = self.facing.wrapping_add_signed(turn.clamp(-TURN_LIMIT, TURN_LIMIT));
        if floor.degrees() >= floor.grip.pulls_from {
            let pull = floor.grip.pull * floor.radians().sin();
            self.speed += if floor.is_downhill(self.facing) { pull } else { -pull };
        }
        self.velocity = self.velocity_on(floor, |wind| {
            let strength = if self.speed > 0.0 { self.speed / 2.0 } else { 8.0 };
            strength * unit_vector(self.facing.wrapping_sub(wind))[0].abs()
        });
        self.take_ground_step(input, ground);
    }

    pub(crate) fn stand(&mut self, input: &Input, floor: &Floor, ground: impl Ground) {
        self.speed = 0.0;
        self.sink(floor);
        self.velocity = self.velocity_on(floor, |_| 3.2 + f64::from(input.tick % 4));
        match self.try_moving(ground) {
            Some((position, Step::Drop, _)) => {
                (self.position, self.action) = (position, Action::Fall)
            }
            Some((position, _, height)) => (self.position, self.height) = (position, height),
            None => {}
        }
    }

    fn reason_to_leave(&self, input: &Input, floor: &Floor) -> Option<Action> {
        let slips = floor.degrees() >= floor.grip.slides_from
            && (floor.is_downhill(self.facing) || self.speed <= -1.0);
        let turn = input.heading.wrapping_sub(self.facing).cast_signed().unsigned_abs();
        let (is_fast, has_let_go) = (self.speed >= 16.0, input.stick == 0.0);
        let reasons = [
            (floor.is_deep_water, Action::Plunge),
            (input.shockwave, Action::Bounce),
            (input.crush, Action::Crushed),
            (input.health == 0 || self.depth >= DEADLY_SAND, Action::Death),
            (slips, Action::Slide),
            (input.jump, self.jump(input, floor)),
            (input.attack && self.speed >= 29.0 && input.stick >= FULL_STICK, Action::Dive),
            (input.attack, Action::Punch),
            (has_let_go && is_fast && floor.degrees() < 80.0, Action::Brake),
            (has_let_go, Action::SlowDown),
            (turn > OPPOSITE && is_fast, Action::TurnAround),
            (input.crouch, Action::CrouchSlide),
        ];
        reasons.into_iter().find_map(|(applies, action)| applies.then_some(action))
    }

    fn jump(&self, input: &Input, floor: &Floor) -> Action {
        let (landed_from, landed_tick) = self.landing;
        let is_steep = floor.degrees() >= floor.grip.steep_from && !floor.is_downhill(self.facing);
        match landed_from {
            _ if self.depth > DEEP_SAND => Action::SandJump,
            _ if is_steep => Action::SteepJump,
            _ if input.tick.wrapping_sub(landed_tick) > CHAIN_TICKS => Action::Jump,
            Action::Jump => Action::DoubleJump,
            Action::DoubleJump if self.speed > 20.0 => Action::TripleJump,
            _ => Action::Jump,
        }
    }

    fn accelerate(&mut self, input: &Input, floor: &Floor) {
        let mut target = input.stick.min(if floor.is_slow { 24.0 } else { FULL_STICK });
        if self.depth > DEEP_SAND {
            target *= 6.25 / self.depth;
        }
        self.speed = speed::approach(self.speed, target, floor.radians().cos() >= 0.95);
    }

    fn sink(&mut self, floor: &Floor) {
        self.depth = if floor.is_quicksand { self.depth + 0.25 } else { 0.0 };
    }

    /// `gust` gives the push of a wind from its direction.
    fn velocity_on(&self, floor: &Floor, gust: impl Fn(u16) -> f64) -> [f64; 2] {
        let wind = floor.wind.map(|direction| (direction, gust(direction)));
        let parts = [(self.facing, self.speed), floor.sand].into_iter().chain(wind);
        [0, 1].map(|axis| parts.clone().map(|(angle, size)| size * unit_vector(angle)[axis]).sum())
    }

    fn take_ground_step(&mut self, input: &Input, ground: impl Ground) {
        match self.try_moving(ground) {
            None => (self.speed, self.action) = (self.speed.min(6.0), Action::Push),
            Some((_, Step::Drop, _)) if self.speed < 18.0 => {
                (self.speed, self.action) = (0.0, Action::LedgeGrab);
            }
            Some((position, Step::Drop, _)) => {
                (self.position, self.action) = (position, Action::Fall)
            }
            Some((position, _, height)) => {
                (self.position, self.height, self.action) = (position, height, Action::Walk);
                self.raises_dust = input.stick - self.speed > 16.0;
            }
        }
    }

    /// The first move that meets no wall: the whole one, or a large part of it along one axis.
    fn try_moving(&self, mut ground: impl Ground) -> Option<([f64; 2], Step, f64)> {
        let [dx, dy] = self.velocity.map(|part| part * PIXELS_PER_UNIT);
        let moves = [
            Some([dx, dy]),
            (2.0 * dx.abs() >= dy.abs()).then_some([dx, 0.0]),
            (2.0 * dy.abs() >= dx.abs()).then_some([0.0, dy]),
        ];
        moves.into_iter().flatten().find_map(|[dx, dy]| {
            let position = [self.position[0] + dx, self.position[1] + dy];
            let (step, height) = ground(position, self.height);
            matches!(step, Step::Free | Step::Drop).then_some((position, step, height))
        })
    }
}

fn unit_vector(angle: u16) -> [f64; 2] {
    let radians = f64::from(angle) / 65_536.0 * TAU;
    [radians.cos(), radians.sin()]
}
