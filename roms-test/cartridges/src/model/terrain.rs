//! A map of terrain cells, and its queries. Positions are whole pixels.

use super::height::{CELL_PIXELS, Shape};

pub(crate) const CELL_BYTES: usize = 8;
pub(crate) const WALL: u8 = 0xFF;
const STEP_UP_PIXELS: f64 = 8.0;
const STEP_DOWN_PIXELS: f64 = 12.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cell {
    pub(crate) shape: Shape,
    pub(crate) flags: u8,
    pub(crate) code: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Drop = -1,
    Free = 0,
    Rise = 1,
    Wall = 2,
}

/// Up to three layers of cells, as the 68000 code stores them.
#[derive(Clone, Debug)]
pub(crate) struct Terrain {
    pub(crate) size: [i32; 2],
    pub(crate) layers: [Option<Vec<u8>>; 3],
}

impl Terrain {
    /// Where a point's cell starts among a layer's bytes.
    pub(crate) fn offset(&self, point: [i32; 2]) -> Option<usize> {
        let ([column, row], [columns, rows]) =
            (point.map(|it| it.div_euclid(CELL_PIXELS)), self.size);
        ((0..columns).contains(&column) && (0..rows).contains(&row))
            .then(|| (row * columns + column) as usize * CELL_BYTES)
    }

    pub(crate) fn cell(&self, layer: usize, point: [i32; 2]) -> Cell {
        let Some(Some(bytes)) = self.layers.get(layer) else { return Cell::default() };
        let Some(offset) = self.offset(point) else {
            return Cell { code: WALL, ..Cell::default() };
        };
        let &[first, s0, s1, s2, code] = bytes[offset..].first_chunk().unwrap();
        let shape = Shape { kind: first % 16, samples: [s0, s1, s2].map(u8::cast_signed) };
        Cell { shape, flags: first >> 6, code }
    }

    pub(crate) fn height(&self, layer: usize, point: [i32; 2]) -> f64 {
        let [x, y] = point.map(|it| it.rem_euclid(CELL_PIXELS));
        self.cell(layer, point).shape.height(x, y)
    }

    /// The rise per pixel along x and along y. Only ramps have any.
    pub(crate) fn slope(&self, layer: usize, point: [i32; 2]) -> [f64; 2] {
        let shape = self.cell(layer, point).shape;
        if !matches!(shape.kind, 1 | 2 | 5 | 6 | 10 | 11) {
            return [0.0; 2];
        }
        let [x, y] = point.map(|it| it.rem_euclid(CELL_PIXELS));
        let [left, top] = [x, y].map(|it| it.min(CELL_PIXELS - 2));
        [
            shape.height(left + 1, y) - shape.height(left, y),
            shape.height(x, top + 1) - shape.height(x, top),
        ]
    }

    pub(crate) fn step(&self, layer: usize, point: [i32; 2], height: f64) -> Step {
        match self.height(layer, point) - height {
            _ if self.cell(layer, point).code == WALL => Step::Wall,
            rise if rise > STEP_UP_PIXELS => Step::Rise,
            rise if rise < -STEP_DOWN_PIXELS => Step::Drop,
            _ => Step::Free,
        }
    }
}
