//! A world map of 4-bit collision pixels. Positions are whole pixels.

const BLOCK_PIXELS: i32 = 16;
const OPEN_GROUND: u8 = 7;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    pub(crate) upper_tile: u8,
    pub(crate) lower_tile: u8,
    pub(crate) kind: u8,
}

#[derive(Clone, Debug)]
pub(crate) struct WorldMap {
    pub(crate) rows: Vec<Vec<Block>>,
    /// The value of each pixel of each tile, row by row.
    pub(crate) tiles: Vec<[[u8; 16]; 16]>,
    /// For each kind, the behaviour of each value.
    pub(crate) behaviours: Vec<[u8; 16]>,
}

impl WorldMap {
    fn block(&self, point: [i32; 2]) -> Option<Block> {
        let [column, row] = point.map(|it| usize::try_from(it.div_euclid(BLOCK_PIXELS)).ok());
        self.rows.get(row?)?.get(column?).copied()
    }

    pub(crate) fn value(&self, point: [i32; 2]) -> u8 {
        let Some(block) = self.block(point) else { return 0 };
        let [x, y] = point.map(|it| it.rem_euclid(BLOCK_PIXELS) as usize);
        let values =
            [block.upper_tile, block.lower_tile].map(|it| self.tiles[usize::from(it)][y][x]);
        values.into_iter().find(|&value| value != 0).unwrap_or(OPEN_GROUND)
    }

    pub(crate) fn is_walkable(&self, point: [i32; 2]) -> bool {
        (5..=12).contains(&self.value(point))
    }

    pub(crate) fn behaviour(&self, point: [i32; 2]) -> u8 {
        let value = usize::from(self.value(point));
        self.block(point).map_or(0, |block| self.behaviours[usize::from(block.kind)][value])
    }
}
