//! A picture of a level with the places reached, the deaths, the best run and the findings.

use mdspiral_debug::LevelMap;
use mdspiral_emu::Picture;
use mdspiral_roms_test::Screenshot;

use crate::outcome::Outcome;
use crate::place::{PLACE_PIXELS, Point};
use crate::scenery::{Scenery, shrink_for};

/// A player who is flung out of the level must not make the map huge.
const MAX_LEVEL_PIXELS: [i32; 2] = [1 << 15, 1 << 13];
const MARGIN_PIXELS: i32 = 128;
const BLANK: u32 = 0x56_7490;

pub(crate) const LEGEND: &str = "Lit: the places reached. Yellow line: the winning or furthest \
    run. Red crosses: deaths. Numbers: findings.";

pub(crate) fn draw(outcome: &Outcome) -> Screenshot {
    let scenery = outcome.scenery.as_ref().and_then(Scenery::map);
    let mut map = scenery.unwrap_or_else(|| blank_map(outcome));
    map.dim_unless(|at| outcome.places.contains(&Point::from(at).square(PLACE_PIXELS)));
    for run in outcome.win.iter().chain(&outcome.attempt) {
        map.draw_path(&Vec::from_iter(run.path.iter().copied().map(Into::into)));
    }
    for place in outcome.deaths.keys() {
        map.draw_cross([place.x, place.y].map(|pixels| pixels + PLACE_PIXELS / 2));
    }
    for (number, finding) in (1..).zip(&outcome.findings) {
        map.draw_label(finding.run.end().into(), &format!("{number}"));
    }
    Screenshot::from(&map.finish())
}

/// Just large enough for the places reached.
fn blank_map(outcome: &Outcome) -> LevelMap {
    let size = [0, 1].map(|axis| {
        let furthest = outcome.places.iter().map(|&place| <[i32; 2]>::from(place)[axis]).max();
        furthest.unwrap_or(0).clamp(0, MAX_LEVEL_PIXELS[axis]) + MARGIN_PIXELS
    });
    let shrink = shrink_for(size);
    let [width, height] = size.map(|pixels| (pixels.cast_unsigned() / shrink) as usize);
    LevelMap::over(&Picture::from_rows(width, vec![BLANK; width * height]), shrink)
}
