//! A level's picture, which is kept with an outcome so that a merge needs no ROM.

use mdspiral_debug::{LevelMap, MAX_SHRINK};
use mdspiral_emu::Picture;
use mdspiral_roms_test::Screenshot;
use mdspiral_run::Setup;
use serde::{Deserialize, Serialize};

/// A long level is shrunk until it is about this wide.
const MAP_WIDTH_PIXELS: u32 = 2048;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Scenery {
    #[serde(with = "serde_bytes")]
    png: Vec<u8>,
    shrink: u32,
}

impl Scenery {
    /// There is none unless the profile says how to draw the level.
    pub(crate) fn of(setup: &Setup) -> Option<Self> {
        let map = LevelMap::survey(setup, shrink_for).ok()?;
        let shrink = map.shrink();
        Some(Self { png: Screenshot::from(&map.finish()).to_png(), shrink })
    }

    pub(crate) fn map(&self) -> Option<LevelMap> {
        let screenshot = Screenshot::from_png(&self.png).ok()?;
        Some(LevelMap::over(&Picture::from(&screenshot), self.shrink))
    }
}

pub(crate) fn shrink_for([width, height]: [i32; 2]) -> u32 {
    width.max(height).cast_unsigned().div_ceil(MAP_WIDTH_PIXELS).clamp(1, MAX_SHRINK)
}
