use std::cell::RefCell;

use proptest::prelude::*;

use super::library::Library;
use super::seeded;
use super::workbench::SCRATCH;
use crate::model::FIXED_ONE;
use crate::model::tile_collision::{Body, TileMap, Touches};

const BODY: u32 = SCRATCH;
const MAP: u32 = SCRATCH + 0x10;
const TILES: u32 = SCRATCH + 0x20;
const TOP_SPEED: i32 = 16 << 8;

struct Routine(Library);

impl Routine {
    fn new() -> Self {
        Self(Library::new("movement/tile_collision.asm", ""))
    }

    fn load(&mut self, map: &TileMap) {
        let size = [map.columns, map.solid.len() / map.columns].map(|it| (it as u16).to_be_bytes());
        self.0.bench.write(MAP, &[size.as_flattened(), &TILES.to_be_bytes()].concat());
        let tiles: Vec<_> =
            map.solid.iter().map(|&solid| if solid { 0x80 } else { 0x7F }).collect();
        self.0.bench.write(TILES, &tiles);
    }

    fn advance(&mut self, body: &mut Body) -> Touches {
        let position = body.position.map(i32::to_be_bytes);
        let velocity = body.velocity.map(|it| (it as i16).to_be_bytes());
        self.0.bench.write(BODY, &[position.as_flattened(), velocity.as_flattened()].concat());
        let [bits, ..] = self.0.call("TileCollide", &body.half_size, &[BODY, MAP], 1);
        body.position = [0, 4].map(|offset| i32::from_be_bytes(self.0.bench.bytes(BODY + offset)));
        body.velocity = [8, 10].map(|offset| self.0.bench.word(BODY + offset).into());
        let [left, right, ceiling, ground] = [1, 2, 4, 8].map(|bit| bits & bit != 0);
        Touches { left, right, ceiling, ground }
    }

    fn on(rows: &[&str]) -> Self {
        let mut routine = Self::new();
        routine.load(&map_of(rows));
        routine
    }
}

fn map_of(rows: &[&str]) -> TileMap {
    TileMap { columns: rows[0].len(), solid: rows.concat().bytes().map(|it| it == b'#').collect() }
}

fn body(centre: [i32; 2], pixels_per_tick: [i32; 2], half_size: [i32; 2]) -> Body {
    let (position, velocity) = (centre.map(|it| it * FIXED_ONE), pixels_per_tick.map(|it| it << 8));
    Body { position, velocity, half_size }
}

/// Whether the box, without its corners, reaches into a solid tile.
fn is_buried(body: &Body, map: &TileMap) -> bool {
    let ([x, y], [width, height]) = (body.centre(), body.half_core());
    (x - width..=x + width).any(|x| (y - height..=y + height).any(|y| map.is_solid_at([x, y])))
}

fn any_map() -> impl Strategy<Value = TileMap> {
    prop::collection::vec(prop::bool::weighted(0.2), 6 * 5)
        .prop_map(|solid| TileMap { columns: 6, solid })
}

fn any_velocities() -> impl Strategy<Value = Vec<[i32; 2]>> {
    let part = prop_oneof![4 => -TOP_SPEED..=TOP_SPEED, 1 => Just(0), 1 => Just(TOP_SPEED), 1 => Just(-TOP_SPEED)];
    prop::collection::vec([part.clone(), part], 1..20)
}

#[test]
fn any_box_moves_as_the_model_does_and_is_never_buried() {
    let routine = RefCell::new(Routine::new());
    let coordinate = || -30 * FIXED_ONE..110 * FIXED_ONE;
    proptest!(seeded(600), |(
        map in any_map(),
        position in [coordinate(), coordinate()],
        half_size in [1..=16, 1..=16],
        velocities in any_velocities(),
    )| {
        let mut routine = routine.borrow_mut();
        routine.load(&map);
        let mut actual = Body { position, velocity: [0; 2], half_size };
        let starts_free = !is_buried(&actual, &map);
        for velocity in velocities {
            actual.velocity = velocity;
            let mut expected = actual;
            prop_assert_eq!(routine.advance(&mut actual), expected.advance(&map));
            prop_assert_eq!(actual, expected);
            prop_assert!(!starts_free || !is_buried(&actual, &map), "{:?}", actual);
        }
    });
}

#[test]
fn nothing_leaves_a_closed_room() {
    let room = ["######", "#....#", "#.#..#", "#....#", "#....#", "#....#", "######"];
    let routine = RefCell::new(Routine::on(&room));
    proptest!(seeded(200), |(half_size in [1..=16, 1..=16], velocities in any_velocities())| {
        let mut body = body([48, 72], [0, 0], half_size);
        for velocity in velocities.iter().flat_map(|&velocity| [velocity; 4]) {
            body.velocity = velocity;
            routine.borrow_mut().advance(&mut body);
            let [x, y] = body.centre();
            prop_assert!((16..80).contains(&x) && (16..96).contains(&y), "{:?}", body);
        }
    });
}

#[test]
fn walking_along_a_floor_meets_no_wall() {
    let mut routine = Routine::on(&["......", "......", "######"]);
    let mut walker = body([8, 21], [3, 0], [7, 11]);
    for _ in 0..25 {
        let touches = routine.advance(&mut walker);
        assert_eq!(touches, Touches { left: false, right: false, ceiling: false, ground: true });
    }
    assert_eq!(walker, body([83, 21], [3, 0], [7, 11]));
}

#[test]
fn a_fall_onto_a_corner_either_lands_or_slips_past() {
    let mut routine = Routine::on(&["....", "....", "..##", "....", "...."]);
    for overlap in 1..=14 {
        let x = 32 - 7 + overlap;
        let mut faller = body([x, 10], [0, 7], [7, 11]);
        let has_landed = (0..6).any(|_| routine.advance(&mut faller).ground);
        let expected = if overlap >= 4 {
            body([x, 21], [0, 0], [7, 11])
        } else {
            body([25, 52], [0, 7], [7, 11])
        };
        assert_eq!((has_landed, faller), (overlap >= 4, expected), "overlap {overlap}");
    }
}

#[test]
fn nothing_outside_the_map_is_solid() {
    let mut routine = Routine::on(&["##", "##"]);
    for centre in [[-40, 16], [16, -40], [72, 16], [16, 72], [-4080, -4080], [4112, 16]] {
        for step in [16, -16] {
            let mut flyer = body(centre, [step, step], [16, 16]);
            routine.advance(&mut flyer);
            assert_eq!(flyer, body(centre.map(|it| it + step), [step, step], [16, 16]));
        }
    }
}

#[test]
fn the_dearest_moves_keep_to_the_stated_cycles() {
    // Each side is sampled in full, and meets a tile only at its last sample.
    let mut routine = Routine::on(&["......", "......", "......", "....#.", "...#..", "......"]);
    for centre in (24..56).flat_map(|x| (24..56).map(move |y| [x, y])) {
        for velocity in [[0, 0], [16, 16], [16, 0], [0, 16]] {
            routine.advance(&mut body(centre, velocity, [16, 16]));
        }
    }
    let mut boxed_in = Routine::on(&["..#.", "....", "#..#", "..#."]);
    assert!(boxed_in.advance(&mut body([32, 32], [0, 0], [16, 16])).ground);
}
