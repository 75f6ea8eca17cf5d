//! Arena's level, as the models need it.

use super::tile_collision::TileMap;
use crate::Cartridge;

/// The solid tiles and the wasps of a running `arena`.
#[derive(Clone, Debug)]
pub struct Level {
    /// The tiles.
    pub map: TileMap,
    /// Where the wasps hover, in the order of their slots.
    pub wasps: Vec<[i32; 2]>,
}

impl Level {
    /// Reads the level through `peek`, which gives the byte at an address.
    pub fn read(peek: impl Fn(u32) -> u8) -> Self {
        let symbol = |name| Cartridge::ARENA.symbol(name);
        let [tiles, columns, rows, solid_bit] =
            ["Tiles", "MAP_COLUMNS", "MAP_ROWS", "TILE_SOLID"].map(symbol);
        let is_solid = |index| u32::from(peek(tiles + index)) & solid_bit != 0;
        let solid = (0..columns * rows).map(is_solid).collect();

        let [first, count, size] = ["Objects", "OBJECT_SLOTS", "OBJECT_BYTES"].map(symbol);
        let word = |address| i16::from_be_bytes([peek(address), peek(address + 1)]).into();
        let wasps = (0..count)
            .map(|slot| first + slot * size)
            .filter(|&object| u32::from(peek(object)) == symbol("ID_WASP"))
            .map(|object| ["OBJECT_X", "OBJECT_Y"].map(|field| word(object + symbol(field))));
        Self { map: TileMap { columns: columns as usize, solid }, wasps: wasps.collect() }
    }
}
