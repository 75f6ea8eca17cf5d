use std::ops::ControlFlow;

use mdspiral_cartridges::Cartridge;
use mdspiral_emu::Buttons;
use mdspiral_run::{Input, Observers, Session, Setting, Setup};

use super::{
    SONIC_1, SONIC_2, SONIC_3, SONIC_3_KNUCKLES, SONIC_KNUCKLES, at, ours, played, real, value,
};

fn refusal(setup: &Setup) -> String {
    Session::start(setup).err().unwrap().to_string()
}

#[test]
fn our_cartridges_start_anywhere() {
    for (cartridge, text, position) in [
        (Cartridge::ARENA, "act: 640, 181", [640, 181]),
        (Cartridge::FIELD, "$100,200", [256, 200]),
    ] {
        let mut session = played(&at(&ours(cartridge), text), 1);
        assert_eq!(session.position(), Some(position));
        assert!(value(&mut session, "camera_x") > 0);
    }
}

#[test]
fn a_stepped_boot_gives_the_same_start() {
    let setup = at(&ours(Cartridge::ARENA), "640,100");
    let mut stepped = Session::start(&setup).unwrap();
    while stepped.time() == 0 {
        let steps = &mut |_: &_, _: &_| ControlFlow::Continue(());
        stepped.observe_frame(
            &Input::default(),
            Observers { steps: Some(steps), ..Observers::default() },
        );
    }
    assert_eq!(stepped.console().work_ram(), played(&setup, 1).console().work_ram());
}

#[test]
fn mistakes_are_named() {
    let arena = ours(Cartridge::ARENA);
    for (setup, expected) in [
        (at(&arena, "1024,100"), "outside the level, which near there has x from 1 to 1023"),
        (at(&arena, "100,224"), "y from 0 to 223"),
        (at(&arena, "-5,100"), "in pixels from 0 to 32767"),
        (at(&arena, "100"), "expected X,Y in pixels"),
        (at(&arena, "atc:100,100"), "did you mean `act`?"),
        (at(&arena, "act:100,100").with(Setting::Level, "yard"), "the level is given twice"),
        (arena.clone().with(Setting::Rings, "5"), "no profile says how to set that in Arena"),
    ] {
        assert!(refusal(&setup).contains(expected), "{}", refusal(&setup));
    }
}

/// Each of these places has a checkpoint.
#[test]
fn the_sonic_games_start_with_the_limits_and_the_water_of_that_place() {
    for (crc32, position, condition) in [
        (SONIC_1, "mz1:2688,1356", "camera_bottom == 0x500"),
        (SONIC_1, "lz1:3896,1388", "underwater"),
        (SONIC_1, "lz3:6224,1260", "water_level == 0x508"),
        (SONIC_2, "htz2:11328,1264", "count(starpost)"),
        (SONIC_3, "aiz1:10104,604", "count(starpost) && !count(plane)"),
        (SONIC_3, "cnz1:11456,680", "count(starpost)"),
    ] {
        let Some(setup) = real(crc32) else { continue };
        let mut level = played(&at(&setup, position), 60);
        let x = position.split([':', ',']).nth(1).unwrap();
        let text = format!("{condition} && x >> 16 == {x} && !airborne && !dead && !held");
        assert_eq!(value(&mut level, &text), 1, "{position}");
    }
}

#[test]
fn a_signpost_finishes_an_act_and_a_death_does_not() {
    let Some(setup) = real(SONIC_1) else { return };
    for (position, deaths, finishes) in
        [("ghz1:9400,1150", false, true), ("ghz1:1180,980", true, false)]
    {
        let mut level = played(&at(&setup, position), 0);
        let conditions = ["dead", "finished"].map(|text| level.condition(text).unwrap());
        let mut seen = [false; 2];
        for _ in 0..300 {
            level.play_tick([Buttons::RIGHT, Buttons::NONE]);
            for (seen, condition) in seen.iter_mut().zip(&conditions) {
                *seen |= level.latest_row().is_some_and(|row| condition.holds(row));
            }
        }
        assert_eq!(seen, [deaths, finishes], "{position}");
    }
}

#[test]
fn tails_starts_with_rings_emeralds_and_a_shield() {
    for (crc32, shield, powers) in [(SONIC_2, "basic", 1), (SONIC_3, "Bubble", 0x41)] {
        let Some(setup) = real(crc32) else { continue };
        let setup = setup.with(Setting::Level, "cnz2").with(Setting::Character, "tails");
        let setup = setup.with(Setting::Rings, "50").with(Setting::Emeralds, "7");
        assert!(refusal(&setup.clone().with(Setting::Rings, "1000")).contains("from 0 to 999"));
        let mut level = played(&setup.with(Setting::Shield, shield), 2);
        let values = ["rings", "emeralds", "height", "u8[player+obj_powers]"];
        assert_eq!(values.map(|text| value(&mut level, text)), [50, 7, 15, powers]);
    }
}

#[test]
fn knuckles_glides_in_sonic_and_knuckles_alone_and_locked_on() {
    for (crc32, level) in [(SONIC_KNUCKLES, "soz2"), (SONIC_3_KNUCKLES, "mgz2")] {
        let Some(setup) = real(crc32) else { continue };
        let missing = Vec::from_iter(setup.game.names().filter(|(_, value)| value.is_err()));
        assert!(missing.is_empty(), "{missing:?}");
        let setup = setup.with(Setting::Level, level).with(Setting::Character, "knuckles");
        let mut level = played(&setup, 120);
        for (buttons, ticks) in [(Buttons::A, 12), (Buttons::NONE, 2), (Buttons::A, 4)] {
            (0..ticks).for_each(|_| level.play_tick([buttons, Buttons::NONE]));
        }
        assert_eq!(value(&mut level, "airborne && x_vel >= 0x400"), 1);
    }
}
