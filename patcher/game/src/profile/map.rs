//! What a profile says about flying the camera over a whole level.

use serde::Deserialize;

use super::unless_empty;

/// How to make a game show all of a level. The camera is led by moving the player.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MapSetup {
    /// Expressions for the level's width and height in pixels, or more.
    pub size: Option<[String; 2]>,
    /// Where to hold the player: so far right of the camera that it follows, and as far below its
    /// top as it likes him to be.
    pub lead: Option<[i16; 2]>,
    /// Whether plane B is part of the level, and no distant background.
    pub has_ground_on_plane_b: bool,
    /// Routines that are to return at once, such as those that start bosses.
    pub skip: Vec<String>,
    /// Writes to RAM before each frame, in which `width` and `height` are the level's.
    pub poke: Vec<String>,
}

impl MapSetup {
    /// Fills in from `base` whatever is not given here.
    pub(super) fn or(self, base: &Self) -> Self {
        Self {
            size: self.size.or_else(|| base.size.clone()),
            lead: self.lead.or(base.lead),
            has_ground_on_plane_b: self.has_ground_on_plane_b || base.has_ground_on_plane_b,
            skip: unless_empty(self.skip, &base.skip),
            poke: unless_empty(self.poke, &base.poke),
        }
    }
}
