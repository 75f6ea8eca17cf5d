//! The `walk` mod in arena.

use mdspiral_emu::Buttons;
use mdspiral_patcher::Mod;

use super::workbench::Workbench;
use crate::Cartridge;
use crate::model::FIXED_ONE;
use crate::model::homing::Attack;
use crate::model::speed::{self, FULL_STICK};

const DEFAULT_SCALE: f64 = 48.0;

fn walk(scale: Option<&str>) -> Mod {
    let mut walk = Mod::bundled("walk").unwrap();
    scale.into_iter().for_each(|scale| walk.set("scale", scale).unwrap());
    walk
}

/// The ground speed after a tick, on a treadmill: the player is kept clear of walls.
fn speed_after(arena: &mut Workbench, buttons: Buttons) -> f64 {
    arena.write(arena.player_field("OBJECT_X"), &(160 * FIXED_ONE).to_be_bytes());
    arena.tick(buttons);
    arena.word(arena.player_field("OBJECT_GROUND_SPEED")).into()
}

fn set_speed(arena: &mut Workbench, speed: i16) {
    arena.write(arena.player_field("OBJECT_GROUND_SPEED"), &speed.to_be_bytes());
}

/// The game's speed is the model's, rounded down. The model's 16.16 form is a little off itself.
#[track_caller]
fn assert_rounds(actual: f64, exact: f64) {
    let slack = exact * 2e-5;
    assert!(
        (-slack..1.0 + slack).contains(&(exact - actual)),
        "{actual} is not {exact} rounded down"
    );
}

#[test]
fn holding_either_direction_gives_the_curve_at_any_scale() {
    for (setting, scale) in [(None, DEFAULT_SCALE), (Some("1"), 1.0), (Some("255"), 255.0)] {
        let start = Workbench::playing(Cartridge::ARENA, &[walk(setting)]);
        for (buttons, sign) in [(Buttons::RIGHT, 1.0), (Buttons::LEFT, -1.0)] {
            let mut arena = start.clone();
            for expected in speed::curve().take(45) {
                assert_rounds(sign * speed_after(&mut arena, buttons), expected * scale);
            }
        }
    }
}

#[test]
fn braking_and_friction_stay_the_games() {
    let [mut stock, mut patched] =
        [&[][..], &[walk(None)]].map(|mods| Workbench::playing(Cartridge::ARENA, mods));
    for buttons in [Buttons::NONE, Buttons::LEFT, Buttons::LEFT | Buttons::RIGHT] {
        set_speed(&mut stock, 0x500);
        set_speed(&mut patched, 0x500);
        for _ in 0..9 {
            assert_eq!(speed_after(&mut patched, buttons), speed_after(&mut stock, buttons));
        }
    }
}

#[test]
fn the_entry_speed_comes_only_on_entering() {
    let mut arena = Workbench::playing(Cartridge::ARENA, &[walk(None)]);
    let entry = speed_after(&mut arena, Buttons::RIGHT);
    set_speed(&mut arena, 0);
    assert!(speed_after(&mut arena, Buttons::RIGHT) < 1.2 * DEFAULT_SCALE, "as after a wall");
    speed_after(&mut arena, Buttons::NONE);
    assert_eq!(speed_after(&mut arena, Buttons::RIGHT), entry);
}

#[test]
fn speed_over_the_target_is_capped_and_fades_only_on_level_ground() {
    let start = Workbench::playing(Cartridge::ARENA, &[walk(None)]);
    for (units, angle, is_level) in
        [(40, 0, true), (40, 12, true), (40, 13, false), (60, 243, false), (60, 0, true)]
    {
        let mut arena = start.clone();
        set_speed(&mut arena, units * DEFAULT_SCALE as i16);
        arena.write(arena.player_field("OBJECT_ANGLE"), &[angle]);
        let expected = speed::approach(units.into(), FULL_STICK, is_level);
        assert_eq!(speed_after(&mut arena, Buttons::RIGHT), expected * DEFAULT_SCALE);
    }
}

#[test]
fn it_combines_with_each_homing_attack() {
    for attack in [Attack::DIRECT, Attack::DISTANCE, Attack::spiral(60)] {
        let mut arena = Workbench::playing(Cartridge::ARENA, &[attack.to_mod(), walk(None)]);
        (0..20).for_each(|_| arena.tick(Buttons::RIGHT));
        let expected = speed::curve().nth(19).unwrap() * DEFAULT_SCALE;
        assert_rounds(arena.player().velocity[0].into(), expected);
        for (ticks, buttons) in [(6, Buttons::A), (1, Buttons::NONE), (45, Buttons::A)] {
            (0..ticks).for_each(|_| arena.tick(buttons));
        }
        assert_eq!(u32::from_be_bytes(arena.bytes(arena.symbol("Score"))), 100, "{attack:?}");
    }
}
