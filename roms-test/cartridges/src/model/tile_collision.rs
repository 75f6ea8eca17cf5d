//! A box among solid tiles, moved a pixel at a time.

use super::{FIXED_ONE, pixel};

pub(crate) const TILE_PIXELS: i32 = 16;
const CORNER_PIXELS: i32 = 4;
const SAMPLE_SPACING_PIXELS: usize = 8;
const X: usize = 0;
const Y: usize = 1;

/// Which tiles are solid, row by row.
#[derive(Clone, Debug)]
pub struct TileMap {
    pub(crate) columns: usize,
    pub(crate) solid: Vec<bool>,
}

/// A moving box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Body {
    /// The centre, in 16.16 pixels.
    pub position: [i32; 2],
    /// In 8.8 pixels per tick.
    pub velocity: [i32; 2],
    /// Half the width and half the height, in pixels.
    pub half_size: [i32; 2],
}

/// The sides of a box that a move left against a solid tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Touches {
    pub(crate) left: bool,
    pub(crate) right: bool,
    pub(crate) ceiling: bool,
    pub(crate) ground: bool,
}

impl TileMap {
    pub(crate) fn is_solid_at(&self, point: [i32; 2]) -> bool {
        let [Ok(column), Ok(row)] = point.map(|it| usize::try_from(it.div_euclid(TILE_PIXELS)))
        else {
            return false;
        };
        column < self.columns && self.solid.get(row * self.columns + column) == Some(&true)
    }
}

impl Body {
    pub(crate) fn centre(&self) -> [i32; 2] {
        self.position.map(pixel)
    }

    /// How far from the centre the box is sampled: all of it but its corners.
    pub(crate) fn half_core(&self) -> [i32; 2] {
        self.half_size.map(|half| (half - CORNER_PIXELS).max(0))
    }

    /// One tick's move.
    pub(crate) fn advance(&mut self, map: &TileMap) -> Touches {
        let [left, right] = self.advance_along(X, map);
        let [ceiling, ground] = self.advance_along(Y, map);
        Touches { left, right, ceiling, ground }
    }

    fn advance_along(&mut self, axis: usize, map: &TileMap) -> [bool; 2] {
        let heading = self.velocity[axis].signum();
        [-1, 1].map(|side| heading != -side && self.advance_side(axis, side, map))
    }

    fn advance_side(&mut self, axis: usize, side: i32, map: &TileMap) -> bool {
        let half = self.half_size[axis];
        let outside = if side < 0 { -half - 1 } else { half };
        let destination = self.position[axis] + self.velocity[axis] * (FIXED_ONE >> 8);
        let start = self.centre()[axis];
        let mut way = (0..=(pixel(destination) - start).abs()).map(|step| start + side * step);
        let Some(centre) = way.find(|centre| self.is_blocked(axis, centre + outside, map)) else {
            self.position[axis] = destination;
            return false;
        };
        let tile_start = (centre + outside).div_euclid(TILE_PIXELS) * TILE_PIXELS;
        let stop = if side < 0 { tile_start + TILE_PIXELS + half } else { tile_start - half };
        let is_wedged = self.is_blocked(axis, stop - side * self.half_core()[axis], map);
        if !is_wedged {
            self.position[axis] = stop * FIXED_ONE;
        }
        self.velocity[axis] = 0;
        true
    }

    /// Whether a side that lies across `axis`, at `along`, has a sample in a solid tile.
    fn is_blocked(&self, axis: usize, along: i32, map: &TileMap) -> bool {
        let (centre, reach) = (self.centre()[1 - axis], self.half_core()[1 - axis]);
        let samples = (centre - reach..centre + reach).step_by(SAMPLE_SPACING_PIXELS);
        samples.chain([centre + reach]).any(|across| {
            map.is_solid_at(if axis == X { [along, across] } else { [across, along] })
        })
    }
}
