//! What a profile says about starting somewhere else, as someone else or with something.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{BootStep, merge, unless_empty};

/// How to carry out each of a run's settings. One that is left out is refused.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GameSettings {
    /// Where the player starts.
    pub position: PositionSetup,
    /// Who the player is.
    pub character: Choice,
    /// How many rings he has.
    pub rings: Choice,
    /// How many emeralds he has.
    pub emeralds: Choice,
    /// Which shield he has.
    pub shield: Choice,
}

/// A setting that comes down to one number, which its expressions know as `value`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Choice {
    /// The values by name.
    pub names: BTreeMap<String, u32>,
    /// The highest value that may be given as a number.
    pub max: Option<u32>,
    /// Further rules for the boot script.
    pub boot: Vec<BootStep>,
    /// Writes to RAM when play begins.
    pub poke: Vec<String>,
}

/// How to move a level's start. The watches `x` and `y` hold the new place throughout.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PositionSetup {
    /// The rule at whose `at` the game has just read the start.
    pub place: Option<BootStep>,
    /// Values for data registers there, such as `d1 = "x >> 16"`.
    pub registers: BTreeMap<String, String>,
    /// Left, top, right and bottom of where the player can be, in pixels.
    pub bounds: Option<[String; 4]>,
    /// The level's width and height once it has loaded, if the bounds can be wider.
    pub size: Option<[String; 2]>,
    /// Writes that bring the camera to the player.
    pub follow: Vec<String>,
    /// The routine that moves the bounds and starts bosses as the camera advances.
    pub level_events: Option<Routine>,
    /// The routine that moves the water.
    pub water_events: Option<Routine>,
    /// Further rules for the boot script.
    pub boot: Vec<BootStep>,
    /// Writes to RAM when play begins.
    pub poke: Vec<String>,
}

/// One of the game's routines, to be called from outside.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Routine {
    /// Its address.
    pub call: String,
    /// The condition under which the game calls it; without one it always does.
    pub when: Option<String>,
    /// Writes to RAM after each call.
    #[serde(default)]
    pub poke: Vec<String>,
}

impl GameSettings {
    /// Fills in from `base` whatever is not given here.
    pub(super) fn or(self, base: &Self) -> Self {
        Self {
            position: self.position.or(&base.position),
            character: self.character.or(&base.character),
            rings: self.rings.or(&base.rings),
            emeralds: self.emeralds.or(&base.emeralds),
            shield: self.shield.or(&base.shield),
        }
    }
}

impl Choice {
    fn or(self, base: &Self) -> Self {
        Self {
            names: merge(self.names, &base.names),
            max: self.max.or(base.max),
            boot: unless_empty(self.boot, &base.boot),
            poke: unless_empty(self.poke, &base.poke),
        }
    }
}

impl PositionSetup {
    fn or(self, base: &Self) -> Self {
        let base = base.clone();
        Self {
            place: self.place.or(base.place),
            registers: merge(self.registers, &base.registers),
            bounds: self.bounds.or(base.bounds),
            size: self.size.or(base.size),
            follow: unless_empty(self.follow, &base.follow),
            level_events: self.level_events.or(base.level_events),
            water_events: self.water_events.or(base.water_events),
            boot: unless_empty(self.boot, &base.boot),
            poke: unless_empty(self.poke, &base.poke),
        }
    }
}
