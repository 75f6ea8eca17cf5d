use mdspiral_emu::Buttons;
use proptest::prelude::*;

use super::seeded;
use super::workbench::Workbench;
use crate::Cartridge;
use crate::model::FIXED_ONE;
use crate::model::angles::direction;
use crate::model::flight::{Ending, Flight, PLAYER_HALF_SIZE};
use crate::model::homing::{Attack, Steering};
use crate::model::tile_collision::Body;

/// So far above the map that no chase reaches the ground.
const OPEN_SKY: [i32; 2] = [512, -12_000];
const GRAVITY: i32 = 56;

/// A press of the button among wasps.
#[derive(Clone, Debug)]
struct Press {
    fraction: [i32; 2],
    velocity: [i32; 2],
    faces_left: bool,
    ways_to_wasps: Vec<[i32; 2]>,
}

/// Plays the press, and holds every tick against the model. `None` means that nothing was chased.
fn check(arena: &Workbench, attack: &Attack, press: &Press) -> Option<Ending> {
    let position = [0, 1].map(|axis| OPEN_SKY[axis] * FIXED_ONE + press.fraction[axis]);
    let player = Body { position, velocity: press.velocity, half_size: PLAYER_HALF_SIZE };
    let wasps: Vec<_> =
        press.ways_to_wasps.iter().map(|[dx, dy]| [OPEN_SKY[0] + dx, OPEN_SKY[1] + dy]).collect();
    let mut arena = arena.clone();
    arena.set_wasps(&wasps);
    arena.throw_player(&player, press.faces_left);

    let flight = Flight::predict(attack, player, press.faces_left, &arena.level());
    for (tick, expected) in flight.iter().flat_map(|flight| &flight.ticks).enumerate() {
        arena.tick(Buttons::A);
        assert_eq!(arena.player(), *expected, "tick {tick} of {attack:?} after {press:?}");
    }
    let ending = flight.map(|flight| flight.ending);
    let score = |arena: &Workbench| u32::from_be_bytes(arena.bytes(arena.symbol("Score")));
    assert_eq!(score(&arena) > 0, ending == Some(Ending::Hit));
    if ending != Some(Ending::Hit) {
        let [x_vel, y_vel] = arena.player().velocity;
        arena.tick(Buttons::A);
        let is_disturbed = score(&arena) > 0 || arena.player().velocity[0] == 0 || y_vel > 16 << 8;
        let is_free = arena.player().velocity == [x_vel, y_vel + GRAVITY];
        assert!(is_free || is_disturbed, "{attack:?} still steers after {press:?}");
    }
    ending
}

/// How the attack ends for a wasp in each of the 256 directions, at a seeded distance.
fn endings_in_every_direction(attack: Attack) -> Vec<Option<Ending>> {
    let arena = Workbench::playing(Cartridge::ARENA, &[attack.to_mod()]);
    let mut random = fastrand::Rng::with_seed(1);
    let press = |angle| {
        let distance = random.i32(30..128);
        let way = direction(angle).map(|part| part * distance / 256);
        let fraction = [random.i32(0..FIXED_ONE), random.i32(0..FIXED_ONE)];
        Press {
            fraction,
            velocity: [0x180, -0x200],
            faces_left: way[0] < 0,
            ways_to_wasps: vec![way],
        }
    };
    (0..256).map(press).map(|press| check(&arena, &attack, &press)).collect()
}

#[test]
fn direct_and_distance_hit_in_every_direction() {
    for attack in [Attack::DIRECT, Attack::DISTANCE] {
        assert_eq!(endings_in_every_direction(attack), [Some(Ending::Hit); 256]);
    }
}

#[test]
fn the_spiral_follows_its_model_in_every_direction_and_misses_less_at_60() {
    let hits = |turn| {
        let endings = endings_in_every_direction(Attack { ticks: 60, ..Attack::spiral(turn) });
        assert!(endings.iter().all(Option::is_some));
        endings.into_iter().filter(|&ending| ending == Some(Ending::Hit)).count()
    };
    let (at_64, at_60) = (hits(64), hits(60));
    assert!(at_64 < at_60, "{at_64} hits at 64 and {at_60} at 60");
}

#[test]
fn a_target_must_be_in_front_and_in_range() {
    let arena = Workbench::playing(Cartridge::ARENA, &[Attack::DIRECT.to_mod()]);
    let is_chased = |way, faces_left| {
        let press =
            Press { fraction: [0; 2], velocity: [0x80, 0], faces_left, ways_to_wasps: vec![way] };
        check(&arena, &Attack::DIRECT, &press).is_some()
    };
    let chased = |ways: [[i32; 2]; 4], faces_left| ways.map(|way| is_chased(way, faces_left));
    assert_eq!(chased([[-7, 60], [-8, 60], [127, 0], [128, 0]], false), [true, false, true, false]);
    assert_eq!(
        chased([[7, 60], [8, 60], [-90, -91], [-91, -91]], true),
        [true, false, true, false]
    );
}

fn any_attack() -> impl Strategy<Value = Attack> {
    let steering = prop_oneof![
        (1..=16).prop_map(|speed| Steering::Direct { speed }),
        Just(Steering::Distance),
        (1..=16, 0..=127).prop_map(|(speed, turn)| Steering::Spiral { speed, turn }),
    ];
    (steering, 1..=255, 1..=90).prop_map(|(steering, range, ticks)| Attack {
        steering,
        range,
        ticks,
    })
}

fn any_press() -> impl Strategy<Value = Press> {
    let ways = prop::collection::vec([-200..=200, -200..=200], 1..4);
    ([0..FIXED_ONE, 0..FIXED_ONE], [-0x600..=0x600, -0x400..=0x800], any::<bool>(), ways).prop_map(
        |(fraction, velocity, faces_left, ways_to_wasps)| Press {
            fraction,
            velocity,
            faces_left,
            ways_to_wasps,
        },
    )
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn any_settings_follow_the_model(
        attack in any_attack(),
        presses in prop::collection::vec(any_press(), 20),
    ) {
        let arena = Workbench::playing(Cartridge::ARENA, &[attack.to_mod()]);
        for press in &presses {
            check(&arena, &attack, press);
        }
    }
}

/// The `distance` attack, five ticks into a chase to the right that would last much longer.
fn arena_in_a_chase() -> Workbench {
    let mut arena = Workbench::playing(Cartridge::ARENA, &[Attack::DISTANCE.to_mod()]);
    let position = OPEN_SKY.map(|it| it * FIXED_ONE);
    arena.set_wasps(&[[OPEN_SKY[0] + 120, OPEN_SKY[1]]]);
    arena.throw_player(&Body { position, velocity: [0; 2], half_size: PLAYER_HALF_SIZE }, false);
    (0..5).for_each(|_| arena.tick(Buttons::A));
    arena
}

#[test]
fn a_chase_ends_with_a_spring_a_gap_in_the_flight_or_the_target() {
    let still_steers = |disturb: fn(&mut Workbench)| {
        let mut arena = arena_in_a_chase();
        disturb(&mut arena);
        let before = arena.player().velocity[0];
        arena.tick(Buttons::A);
        arena.player().velocity[0] != before
    };
    assert!(still_steers(|_| {}));
    assert!(!still_steers(|arena| {
        let sprung = arena.symbol("ANIMATION_SPRUNG") as u8;
        arena.write(arena.player_field("OBJECT_ANIMATION"), &[sprung]);
    }));
    assert!(!still_steers(|arena| {
        let unrolled = 1 << arena.symbol("STATUS_AIRBORNE");
        arena.write(arena.player_field("OBJECT_STATUS"), &[unrolled]);
        arena.tick(Buttons::A);
        arena.throw_player(&arena.player(), false);
    }));
    assert!(!still_steers(|arena| arena.set_wasps(&[])));
}
