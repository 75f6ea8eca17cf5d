use std::collections::BTreeSet;

use fastrand::Rng;

use super::library::Library;
use super::workbench::SCRATCH;
use crate::model::world_map::{Block, WorldMap};
use crate::model::{FIXED_ONE, pixel};

const SIZE: [usize; 2] = [19, 17];

fn random_world(random: &mut Rng) -> WorldMap {
    let mut block =
        || Block { upper_tile: random.u8(..), lower_tile: random.u8(..), kind: random.u8(..) };
    let rows = (0..SIZE[1]).map(|_| (0..SIZE[0]).map(|_| block()).collect()).collect();
    let mut value = || if random.bool() { 0 } else { random.u8(..16) };
    let tiles = (0..256).map(|_| [(); 16].map(|()| [(); 16].map(|()| value()))).collect();
    let behaviours = (0..256).map(|_| [(); 16].map(|()| random.u8(..))).collect();
    WorldMap { rows, tiles, behaviours }
}

/// The header, followed by the five tables that it points to.
fn encode(world: &WorldMap) -> Vec<u8> {
    let grid = |field: fn(&Block) -> u8| world.rows.iter().flatten().map(field).collect();
    let pixels = world.tiles.as_flattened().as_flattened();
    let tables: [Vec<u8>; 5] = [
        grid(|block| block.upper_tile),
        grid(|block| block.lower_tile),
        grid(|block| block.kind),
        pixels.chunks(2).map(|pair| pair[0] << 4 | pair[1]).collect(),
        world.behaviours.concat(),
    ];
    let mut bytes = SIZE.map(|it| (it as u16).to_be_bytes()).concat();
    let mut address = SCRATCH + (bytes.len() + 4 * tables.len()) as u32;
    for table in &tables {
        bytes.extend(address.to_be_bytes());
        address += table.len() as u32;
    }
    [bytes, tables.concat()].concat()
}

#[test]
fn values_walkability_and_behaviours_are_right_in_and_around_a_world() {
    let (mut library, mut random) = (Library::new("movement/terrain.asm", ""), Rng::with_seed(1));
    let world = random_world(&mut random);
    library.bench.write(SCRATCH, &encode(&world));
    let mut values = BTreeSet::new();
    for _ in 0..5000 {
        let position = SIZE.map(|it| random.i32(-8 * FIXED_ONE..(it as i32 * 16 + 8) * FIXED_ONE));
        let point = position.map(pixel);
        let mut query = |name| library.call(name, &position, &[SCRATCH], 1)[0] as u16;
        assert_eq!(query("WorldValue"), u16::from(world.value(point)), "{point:?}");
        assert_eq!(query("WorldWalkable"), u16::from(world.is_walkable(point)), "{point:?}");
        assert_eq!(query("WorldBehaviour"), u16::from(world.behaviour(point)), "{point:?}");
        values.insert(world.value(point));
    }
    assert_eq!(values.len(), 16);
}
