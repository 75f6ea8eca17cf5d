use fastrand::Rng;

use super::library::Library;
use super::workbench::SCRATCH;
use crate::model::height::Shape;
use crate::model::terrain::{CELL_BYTES, Step, Terrain, WALL};
use crate::model::{FIXED_ONE, pixel, real};

const MAP: u32 = SCRATCH;
const LAYERS: [u32; 3] = [SCRATCH + 0x1000, SCRATCH + 0x2000, SCRATCH + 0x3000];
/// Only kind 5, with its fifteenths, has heights that 16.16 cannot hold.
const ONE_BIT: f64 = 1.0 / FIXED_ONE as f64;

fn library() -> Library {
    Library::new("movement/terrain.asm", "")
}

fn load(library: &mut Library, terrain: &Terrain) {
    let mut header = terrain.size.map(|it| (it as u16).to_be_bytes()).concat();
    for (layer, address) in terrain.layers.iter().zip(LAYERS) {
        header.extend(layer.as_ref().map_or(0, |_| address).to_be_bytes());
        library.bench.write(address, layer.as_deref().unwrap_or_default());
    }
    library.bench.write(MAP, &header);
    library.call("TerrainLoad", &[], &[MAP], 0);
}

fn one_cell(shape: Shape, code: u8) -> Terrain {
    let [s0, s1, s2] = shape.samples.map(i8::cast_unsigned);
    Terrain {
        size: [1, 1],
        layers: [Some(vec![shape.kind, s0, s1, s2, code, 0, 0, 0]), None, None],
    }
}

fn random_terrain(random: &mut Rng) -> Terrain {
    let size = [random.i32(1..12), random.i32(1..12)];
    let layers = [(); 3].map(|()| {
        let length = (size[0] * size[1]) as usize * CELL_BYTES;
        let mut bytes: Vec<_> = (0..length).map(|_| random.u8(..)).collect();
        bytes.chunks_mut(CELL_BYTES).step_by(3).for_each(|cell| cell[4] = WALL);
        (random.u8(..5) > 0).then_some(bytes)
    });
    Terrain { size, layers }
}

fn word(register: i32) -> i32 {
    (register as i16).into()
}

#[test]
fn every_kind_is_right_at_every_pixel() {
    let (mut library, mut random) = (library(), Rng::with_seed(1));
    let extremes =
        (0..8).map(|bits| [1, 2, 4].map(|bit| if bits & bit == 0 { i8::MIN } else { i8::MAX }));
    let seeded: Vec<_> = (0..8).map(|_| [(); 3].map(|()| random.i8(..))).collect();
    let all_samples = extremes.chain([[0, 1, 2], [-1, 0, -1], [0, -1, 0]]).chain(seeded);
    for shape in all_samples.flat_map(|samples| (0..16).map(move |kind| Shape { kind, samples })) {
        load(&mut library, &one_cell(shape, 0));
        for (x, y) in (0..16).flat_map(|y| (0..16).map(move |x| (x, y))) {
            let [height, ..] = library.call("TerrainCellHeight", &[x, y], &[LAYERS[0]], 1);
            let error = shape.height(x, y) - real(height);
            let allowed = if shape.kind == 5 { ONE_BIT } else { 0.0 };
            assert!(error.abs() <= allowed, "{shape:?} at {x}, {y} is off by {error}");
        }
    }
}

#[test]
fn the_model_has_the_published_landmarks() {
    let at = |kind, x, y| Shape { kind, samples: [-2, 4, 6] }.height(x, y);
    assert_eq!([at(1, 0, 9), at(1, 8, 9), at(2, 9, 15)], [-16.0, 8.0, 29.0]);
    assert_eq!([at(3, 7, 7), at(3, 7, 8), at(4, 8, 7), at(4, 7, 7)], [-16.0, 32.0, -16.0, 32.0]);
    assert_eq!([at(5, 0, 0), at(5, 15, 0), at(5, 15, 15)], [-16.0, 32.0, 48.0]);
    assert_eq!([at(6, 15, 0), at(6, 3, 3), at(6, 0, 15)], [-16.0, 32.0, 47.0]);
    assert_eq!([at(7, 0, 0), at(7, 8, 0), at(8, 7, 9), at(9, 0, 8)], [-16.0, 32.0, -16.0, 32.0]);
    assert_eq!([at(10, 8, 0), at(10, 12, 0), at(11, 5, 0)], [32.0, 40.0, 254.0 * 8.0]);
    assert_eq!([at(12, 0, 0), at(13, 15, 0), at(13, 0, 15)], [-16.0, -16.0, 48.0]);
}

#[test]
fn every_query_is_right_in_and_around_a_map() {
    let (mut library, mut random) = (library(), Rng::with_seed(2));
    for _ in 0..20 {
        let terrain = random_terrain(&mut random);
        load(&mut library, &terrain);
        for _ in 0..300 {
            let [x, y] =
                terrain.size.map(|it| random.i32(-8 * FIXED_ONE..(it * 16 + 8) * FIXED_ONE));
            let (point, layer) = ([x, y].map(pixel), random.usize(..4));
            let height = random.i32(-40 * FIXED_ONE..40 * FIXED_ONE);
            let mut query =
                |name, changed| library.call(name, &[x, y, layer as i32, height], &[], changed);
            let cell = terrain.cell(layer, point);
            assert_eq!(word(query("TerrainKind", 1)[0]), i32::from(cell.shape.kind));
            assert_eq!(word(query("TerrainFlags", 1)[0]), i32::from(cell.flags));
            assert_eq!(word(query("TerrainCode", 1)[0]), i32::from(cell.code));
            assert!(
                (real(query("TerrainHeight", 1)[0]) - terrain.height(layer, point)).abs()
                    <= ONE_BIT
            );
            assert_eq!(
                word(query("TerrainStep", 2)[0]),
                terrain.step(layer, point, real(height)) as i32
            );
            for (actual, expected) in
                query("TerrainSlope", 2).into_iter().zip(terrain.slope(layer, point))
            {
                assert!((real(actual) - expected).abs() <= ONE_BIT, "{cell:?} at {point:?}");
            }
            let overhead = terrain.cell(2, [x, y - height].map(pixel));
            assert_eq!(word(query("TerrainOverheadWall", 1)[0]), i32::from(overhead.code == WALL));
        }
    }
}

#[test]
fn the_step_check_turns_just_past_its_thresholds() {
    let mut library = library();
    for (kind, level) in [(0, -128), (0, 0), (0, 3), (5, 127)] {
        let ground = i32::from(level) * 8 * FIXED_ONE;
        let mut step = |code, rise: i32| {
            load(&mut library, &one_cell(Shape { kind, samples: [level; 3] }, code));
            let [step, height, ..] =
                library.call("TerrainStep", &[15 << 16, 15 << 16, 0, ground - rise], &[], 2);
            assert_eq!(height, ground);
            word(step)
        };
        let around = |pixels: i32| [-1, 0, 1].map(|bit| pixels * FIXED_ONE + bit);
        assert_eq!(around(8).map(|rise| step(0, rise)), [0, 0, Step::Rise as i32]);
        assert_eq!(around(-12).map(|rise| step(0xFE, rise)), [Step::Drop as i32, 0, 0]);
        assert_eq!([-99, 0, 99].map(|rise| step(WALL, rise * FIXED_ONE)), [Step::Wall as i32; 3]);
    }
}

#[test]
fn setting_a_code_changes_one_byte_of_a_loaded_map_and_otherwise_nothing() {
    let (mut library, mut random) = (library(), Rng::with_seed(3));
    let data = |library: &Library| library.bench.machine.work_ram()[..0x8000].to_vec();
    let set_code = |library: &mut Library, [x, y]: [i32; 2], layer: usize| {
        library.call("TerrainSetCode", &[x * FIXED_ONE, y * FIXED_ONE, layer as i32, 0x5A], &[], 0);
        assert_eq!(library.bench.machine.take_events().len(), 0);
    };
    let untouched = data(&library);
    set_code(&mut library, [3, 3], 0);
    assert!(data(&library) == untouched, "there is no map yet");
    assert_eq!(word(library.call("TerrainCode", &[0, 0, 0], &[], 1)[0]), 0);

    for _ in 0..40 {
        let terrain = random_terrain(&mut random);
        load(&mut library, &terrain);
        let (point, layer) =
            (terrain.size.map(|it| random.i32(-8..it * 16 + 8)), random.usize(..3));
        let mut expected = data(&library);
        if let Some(offset) = terrain.layers[layer].as_ref().and(terrain.offset(point)) {
            expected[(LAYERS[layer] - SCRATCH) as usize + offset + 4] = 0x5A;
        }
        set_code(&mut library, point, layer);
        assert!(data(&library) == expected, "{point:?} of layer {layer}");
    }
}

#[test]
fn the_dearest_kind_keeps_to_the_stated_cycles() {
    let mut library = library();
    for samples in [[-128, 127, -128], [127, -128, 127], [85, -86, 42], [-128; 3]] {
        let terrain = one_cell(Shape { kind: 5, samples }, 0);
        load(&mut library, &terrain);
        for point in (0..16).flat_map(|y| (0..16).map(move |x| [x, y])) {
            let [x, y] = point.map(|it| it * FIXED_ONE);
            let [height, ..] = library.call("TerrainHeight", &[x, y, 0], &[], 1);
            assert_eq!(library.call("TerrainStep", &[x, y, 0, height], &[], 2)[..2], [0, height]);
            library.call("TerrainSlope", &[x, y, 0], &[], 2);
        }
    }
}
