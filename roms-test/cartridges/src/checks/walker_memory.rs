//! A walker in the console's memory, in the model's terms.

use super::workbench::Workbench;
use crate::model::real;
use crate::model::walking::{Action, Floor, Grip, Input, Walker};

/// Speeds differ by the rounding of sines and of a slope's pull; positions by a sixteenth of that.
const SPEED_TOLERANCE: f64 = 0.002;
const VELOCITY_TOLERANCE: f64 = 0.02;
pub(super) const POSITION_TOLERANCE: f64 = VELOCITY_TOLERANCE / 16.0;

pub(super) struct WalkerMemory<'bench> {
    pub(super) bench: &'bench Workbench,
    pub(super) address: u32,
}

impl WalkerMemory<'_> {
    fn bytes<const N: usize>(&self, field: &str) -> [u8; N] {
        self.bench.bytes(self.address + self.bench.symbol(field))
    }

    fn byte(&self, field: &str) -> u8 {
        u8::from_be_bytes(self.bytes(field))
    }

    fn word(&self, field: &str) -> u16 {
        u16::from_be_bytes(self.bytes(field))
    }

    fn real(&self, field: &str) -> f64 {
        real(i32::from_be_bytes(self.bytes(field)))
    }

    fn has(&self, field: &str, bit: &str) -> bool {
        self.byte(field) >> self.bench.symbol(bit) & 1 != 0
    }

    /// `None` during an action that is the game's own.
    pub(super) fn walker(&self) -> Option<Walker> {
        let action = |field| Action::ALL.get(usize::from(self.byte(field))).copied();
        Some(Walker {
            position: [self.real("WALKER_X"), self.real("WALKER_Y")],
            height: self.real("WALKER_HEIGHT"),
            speed: self.real("WALKER_SPEED"),
            upward_speed: self.real("WALKER_RISE"),
            velocity: [self.real("WALKER_X_VEL"), self.real("WALKER_Y_VEL")],
            facing: self.word("WALKER_FACING"),
            depth: f64::from(self.word("WALKER_DEPTH")) / 4.0,
            action: action("WALKER_ACTION")?,
            raises_dust: self.byte("WALKER_DUST") != 0,
            landing: (action("WALKER_LANDED_FROM")?, self.word("WALKER_LANDED_TICK")),
        })
    }

    pub(super) fn input(&self) -> Input {
        let event = |bit| self.has("WALKER_EVENTS", bit);
        Input {
            tick: self.word("WALKER_TICK"),
            stick: self.word("WALKER_STICK").into(),
            heading: self.word("WALKER_HEADING"),
            jump: event("EVENT_JUMP"),
            attack: event("EVENT_ATTACK"),
            crouch: event("EVENT_CROUCH"),
            shockwave: event("EVENT_SHOCKWAVE"),
            crush: event("EVENT_CRUSH"),
            health: self.byte("WALKER_HEALTH"),
        }
    }

    pub(super) fn floor(&self, slope: [f64; 2]) -> Floor {
        let grips = [Grip::ORDINARY, Grip::NOT_SLIPPERY, Grip::SLIPPERY, Grip::VERY_SLIPPERY];
        let direction = |byte: u8| u16::from(byte & 0xF0) << 8;
        let (sand, wind) = (self.byte("WALKER_SAND"), self.byte("WALKER_WIND"));
        Floor {
            grip: grips[usize::from(self.byte("WALKER_FLOOR") % 4)],
            is_slow: self.has("WALKER_FLOOR", "FLOOR_SLOW"),
            is_quicksand: self.has("WALKER_FLOOR", "FLOOR_QUICKSAND"),
            is_deep_water: self.has("WALKER_FLOOR", "FLOOR_DEEP_WATER"),
            sand: (direction(sand), (sand % 16).into()),
            wind: (wind % 2 == 1).then_some(direction(wind)),
            slope,
        }
    }
}

/// Whether two walkers differ only by rounding.
pub(super) fn agree(one: &Walker, other: &Walker) -> bool {
    let exact = |it: &Walker| (it.action, it.facing, it.depth, it.upward_speed, it.raises_dust);
    let rounded = |it: &Walker| {
        let ([x, y], [x_vel, y_vel]) = (it.position, it.velocity);
        [
            x / POSITION_TOLERANCE,
            y / POSITION_TOLERANCE,
            it.height / POSITION_TOLERANCE,
            x_vel / VELOCITY_TOLERANCE,
            y_vel / VELOCITY_TOLERANCE,
            it.speed / SPEED_TOLERANCE,
        ]
    };
    exact(one) == exact(other)
        && rounded(one)
            .into_iter()
            .zip(rounded(other))
            .all(|(one, other)| (one - other).abs() <= 1.0)
}
