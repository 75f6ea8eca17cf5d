//! The `field` cartridge, played at random.

use std::collections::BTreeSet;

use fastrand::Rng;
use mdspiral_emu::{Buttons, PadKind};

use super::walker_memory::{POSITION_TOLERANCE, WalkerMemory, agree};
use super::workbench::Workbench;
use crate::Cartridge;
use crate::model::FIXED_ONE;
use crate::model::height::Shape;
use crate::model::terrain::{CELL_BYTES, Step, Terrain, WALL};
use crate::model::walking::{Action, Ground, Input, Walker};

const GROUND: usize = 0;
/// The corners of the player's body, which walls stop.
const CORNERS: [[i32; 2]; 4] = [[-5, -3], [5, -3], [-5, 3], [5, 3]];
const TICKS_FROM_EACH_CELL: usize = 24;
const MAX_TICKS_TO_REST: usize = 200;
/// Less than this is only the error of floating-point numbers.
const EXACT: f64 = 1e-9;

fn player(field: &Workbench) -> WalkerMemory<'_> {
    WalkerMemory { bench: field, address: field.symbol("Player") }
}

fn terrain(field: &Workbench) -> Terrain {
    let size = ["MAP_COLUMNS", "MAP_ROWS"].map(|name| field.symbol(name) as i32);
    let start = usize::from(field.symbol("Cells") as u16);
    let cells = &field.machine.work_ram()[start..][..(size[0] * size[1]) as usize * CELL_BYTES];
    Terrain { size, layers: [Some(cells.to_vec()), None, None] }
}

fn middles_of_cells(terrain: &Terrain) -> impl Iterator<Item = [i32; 2]> + use<> {
    let [columns, rows] = terrain.size;
    (0..rows).flat_map(move |row| (0..columns).map(move |column| [column * 16 + 8, row * 16 + 8]))
}

fn place_player(field: &mut Workbench, point: [i32; 2]) {
    let address = field.symbol("Player");
    field.call("PlacePlayer", |registers| {
        registers.a[0] = address;
        registers.d[..2].copy_from_slice(&point.map(|it| (it * FIXED_ONE).cast_unsigned()));
    });
    field.call("SenseFloor", |_| {});
    // The calls took some of the frame's time, which only an idle game can spare.
    field.tick(Buttons::NONE);
}

/// A direction that is held for a while, with a press of a button now and then.
fn random_play(random: &mut Rng, ticks: usize) -> Vec<Buttons> {
    let mut held = Buttons::NONE;
    let mut one_of =
        |choices: &[Buttons], odds| *choices.get(random.usize(..odds)).unwrap_or(&Buttons::NONE);
    let tick = |tick| {
        if tick % 12 == 0 {
            held = one_of(&[Buttons::LEFT, Buttons::RIGHT], 3)
                | one_of(&[Buttons::UP, Buttons::DOWN], 3);
            held |= one_of(&[Buttons::C], 6);
        }
        held | one_of(&[Buttons::A, Buttons::B, Buttons::X], 150)
    };
    (0..ticks).map(tick).collect()
}

/// The ground as the player's body meets it. Where a pixel's edge lies within the rounding of
/// where the cartridge `arrived`, the cartridge's side of that edge counts.
fn ground(terrain: &Terrain, arrived: [f64; 2]) -> impl Ground {
    move |position: [f64; 2], height| {
        let [x, y] = [0, 1].map(|axis| {
            let is_rounding = (position[axis] - arrived[axis]).abs() < POSITION_TOLERANCE;
            (if is_rounding { arrived[axis] } else { position[axis] + EXACT }).floor() as i32
        });
        let meets_wall =
            CORNERS.iter().any(|[dx, dy]| terrain.cell(GROUND, [x + dx, y + dy]).code == WALL);
        let step = if meets_wall { Step::Wall } else { terrain.step(GROUND, [x, y], height) };
        (step, terrain.height(GROUND, [x, y]))
    }
}

/// Plays a tick, and holds it against the model if it is one of walking. Returns its action then.
fn check_tick(field: &mut Workbench, buttons: Buttons) -> Option<Action> {
    let (before, terrain) = (player(field).walker(), terrain(field));
    let point = before.map_or([0; 2], |walker| walker.position.map(|it| it.floor() as i32));
    let (floor, health) =
        (player(field).floor(terrain.slope(GROUND, point)), player(field).input().health);
    field.tick(buttons);
    let (mut expected, actual) = (before?, player(field).walker()?);
    let input = Input { health, ..player(field).input() };
    match expected.action {
        Action::Stand if input.stick > 0.0 => {
            expected.facing = input.heading;
            expected.enter(&input, &floor);
        }
        Action::Walk | Action::Push => {}
        _ => return None,
    }
    expected.walk(&input, &floor, ground(&terrain, actual.position));
    // Wind makes a diagonal walk exactly as glancing as sliding along a wall allows.
    let [across, down] = expected.velocity.map(f64::abs);
    if (2.0 * across - down).abs() < EXACT && expected.action != actual.action {
        return None;
    }
    // The game has already drawn the dust and cleared its flag.
    let expected = Walker { raises_dust: false, ..expected };
    assert!(
        agree(&actual, &expected),
        "{input:?}\n{floor:?}\nbefore {before:?}\nmodel  {expected:?}\n68000  {actual:?}"
    );
    Some(actual.action)
}

/// Whether a player who lets go of the pad comes to stand, in the field or on the world map.
fn comes_to_rest(field: &mut Workbench) -> bool {
    (0..MAX_TICKS_TO_REST).any(|_| {
        field.tick(Buttons::NONE);
        player(field).walker().is_none_or(|walker| walker.action == Action::Stand)
    })
}

#[test]
fn walking_from_every_cell_follows_the_model_at_a_tick_a_frame() {
    let mut start = Workbench::playing(Cartridge::FIELD, &[]);
    start.machine.set_pads([PadKind::SixButton; 2]);
    let (terrain, mut random) = (terrain(&start), Rng::with_seed(1));
    let mut actions = BTreeSet::new();
    for point in
        middles_of_cells(&terrain).filter(|&point| terrain.cell(GROUND, point).code != WALL)
    {
        let mut field = start.clone();
        place_player(&mut field, point);
        for buttons in random_play(&mut random, TICKS_FROM_EACH_CELL) {
            let tick = field.word(field.symbol("Tick"));
            actions.extend(check_tick(&mut field, buttons));
            assert_eq!(
                field.word(field.symbol("Tick")),
                tick + 1,
                "a frame was dropped near {point:?}"
            );
        }
        assert!(comes_to_rest(&mut field), "an action never ends near {point:?}");
        assert_eq!(field.machine.take_events().len(), 0, "near {point:?}");
    }
    for action in
        [Action::Walk, Action::Push, Action::Fall, Action::LedgeGrab, Action::Plunge, Action::Slide]
    {
        assert!(actions.contains(&action), "{action:?} never came");
    }
}

#[test]
fn the_map_has_every_kind_and_floor_and_room_to_the_right_of_the_start() {
    let mut field = Workbench::playing(Cartridge::FIELD, &[]);
    let terrain = terrain(&field);
    let [x, y] = player(&field).walker().unwrap().position.map(|it| it as i32);
    let mut way = (x..x + 128 + 16).map(|x| terrain.cell(GROUND, [x, y]));
    assert!(way.all(|cell| cell.shape == Shape::default() && cell.code == 0));

    let kinds: BTreeSet<_> =
        middles_of_cells(&terrain).map(|it| terrain.cell(GROUND, it).shape.kind).collect();
    assert_eq!(kinds.len(), 16);
    let inputs = field.player_field("WALKER_FLOOR");
    let floors: BTreeSet<[u8; 3]> = middles_of_cells(&terrain)
        .map(|point| {
            let position = point.map(|it| (it * FIXED_ONE).to_be_bytes());
            field.write(field.symbol("Player"), position.as_flattened());
            field.call("SenseFloor", |_| {});
            field.bytes(inputs)
        })
        .collect();
    let plain = [0, 1, 2, 3, 4, 8, 16].map(|floor| [floor, 0, 0]);
    let moving = [[0, 4, 0], [0, 8, 0], [0, 12, 0], [0, 0, 1]];
    assert_eq!(floors, plain.into_iter().chain(moving).collect());
}

#[test]
fn the_sheep_wanders_only_where_the_step_check_lets_it() {
    let mut field = Workbench::playing(Cartridge::FIELD, &[]);
    let (terrain, sheep) = (terrain(&field), field.symbol("Sheep"));
    let position = |field: &Workbench| [0, 4].map(|offset| i32::from(field.word(sheep + offset)));
    let mut cells = BTreeSet::new();
    for _ in 0..10_000 {
        let height = terrain.height(GROUND, position(&field));
        field.tick(Buttons::NONE);
        assert_eq!(terrain.step(GROUND, position(&field), height), Step::Free);
        assert_eq!(terrain.cell(GROUND, position(&field)).flags, 0);
        cells.insert(terrain.offset(position(&field)));
    }
    assert!(cells.len() > 20, "it saw only {} cells", cells.len());
}
