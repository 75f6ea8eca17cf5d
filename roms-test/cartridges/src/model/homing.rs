//! The three homing attacks. Positions are whole pixels and velocities 8.8 pixels per tick.

use super::angles::{angle_of, direction};

/// A target this far behind the player no longer counts as in front.
const BEHIND_PIXELS: i32 = 8;
const DISTANCE_GAIN: i32 = 16;

/// How a chase sets the velocity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Steering {
    /// Straight at the target.
    Direct {
        /// Pixels per tick.
        speed: i32,
    },
    /// A sixteenth of the way to the target on each tick.
    Distance,
    /// Round a circle through the player and the target.
    Spiral {
        /// Pixels per tick.
        speed: i32,
        /// The angle away from the circle's centre.
        turn: i32,
    },
}

/// A homing mod with its settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attack {
    /// The kind of attack.
    pub steering: Steering,
    /// How near a target must be.
    pub range: i32,
    /// How long a chase may last.
    pub ticks: i32,
}

/// An attack that has locked on.
#[derive(Clone, Copy, Debug)]
pub struct Chase {
    steering: Steering,
    target: [i32; 2],
    centre: [i32; 2],
    /// Which way from the centre the spiral turns: 1 or -1.
    side: i32,
}

impl Attack {
    /// `direct` with its default settings.
    pub const DIRECT: Self = Self::new(Steering::Direct { speed: 12 }, 29);
    /// `distance` with its default settings.
    pub const DISTANCE: Self = Self::new(Steering::Distance, 120);

    /// `spiral` with this turn, and otherwise its default settings.
    pub const fn spiral(turn: i32) -> Self {
        Self::new(Steering::Spiral { speed: 12, turn }, 511)
    }

    const fn new(steering: Steering, ticks: i32) -> Self {
        Self { steering, range: 128, ticks }
    }

    /// The name of the bundled mod.
    pub fn mod_name(&self) -> &'static str {
        match self.steering {
            Steering::Direct { .. } => "direct",
            Steering::Distance => "distance",
            Steering::Spiral { .. } => "spiral",
        }
    }

    /// The mod's settings that give this attack.
    pub fn settings(&self) -> Vec<(&'static str, i32)> {
        let own = match self.steering {
            Steering::Direct { speed } => vec![("speed", speed)],
            Steering::Distance => vec![],
            Steering::Spiral { speed, turn } => vec![("speed", speed), ("turn", turn)],
        };
        [vec![("range", self.range), ("ticks", self.ticks)], own].concat()
    }

    /// Chases the first of `targets` that is in front and in range.
    pub fn lock_on(
        &self,
        player: [i32; 2],
        faces_left: bool,
        targets: &[[i32; 2]],
    ) -> Option<Chase> {
        let &target = targets.iter().find(|&&target| {
            let [dx, dy] = way(player, target);
            let ahead = if faces_left { -dx } else { dx };
            ahead > -BEHIND_PIXELS && dx * dx + dy * dy < self.range * self.range
        })?;
        let half_way = way(player, target).map(|distance| distance >> 1);
        let centre = [player[0] + half_way[0], player[1] + half_way[1]];
        let centre_is_left = (angle_of(half_way) - 64).rem_euclid(256) <= 128;
        let side = if centre_is_left { 1 } else { -1 };
        Some(Chase { steering: self.steering, target, centre, side })
    }
}

impl Chase {
    /// The velocity that the mod gives a player at this position.
    pub fn velocity(&self, player: [i32; 2]) -> [i32; 2] {
        let along = |angle, speed: i32| direction(angle).map(|part| part * speed);
        match self.steering {
            Steering::Direct { speed } => along(angle_of(way(player, self.target)), speed),
            Steering::Distance => way(player, self.target).map(|part| part * DISTANCE_GAIN),
            Steering::Spiral { speed, turn } => {
                along(angle_of(way(player, self.centre)) + self.side * turn, speed)
            }
        }
    }
}

fn way(from: [i32; 2], to: [i32; 2]) -> [i32; 2] {
    [to[0] - from[0], to[1] - from[1]]
}
