use mdspiral_cartridges::Cartridge;
use mdspiral_game::{Game, Profile};
use mdspiral_run::{Clock, Setup};

use super::{SONIC_1, SONIC_2, SONIC_3, at, ours, played, real, value};

#[test]
fn a_kind_is_a_class_a_name_or_an_id() {
    let mut act = played(&at(&ours(Cartridge::ARENA), "act:40,181"), 1);
    let counts = ["badnik", "Urchin", "7", "$07", "platform", "boss", "0x63"];
    let counts = counts.map(|kind| value(&mut act, &format!("count({kind})")));
    assert_eq!(counts, [3, 1, 1, 1, 2, 0, 0]);
}

#[test]
fn the_nearest_object_changes_with_the_players_place() {
    let urchin = 13 * 16 + 8;
    for (position, id) in [("act:40,181", 7), ("act:700,181", 3), ("act:790,100", 2)] {
        let mut act = played(&at(&ours(Cartridge::ARENA), position), 1);
        assert_eq!(value(&mut act, "nearest(badnik).id"), id);
        assert_eq!(value(&mut act, "nearest(urchin).x"), urchin << 16);
    }
}

#[test]
fn a_comparison_with_a_missing_object_is_false() {
    let mut yard = played(&ours(Cartridge::ARENA), 1);
    for (text, expected) in [
        ("nearest(goal).x - x < 80", 0),
        ("nearest(goal).x != 5", 0),
        ("prev(nearest(goal).x) == 0", 0),
        ("!(nearest(goal).x == 0)", 1),
        ("nearest(goal).x == 0 || nearest(wasp).x > 0", 1),
    ] {
        assert_eq!(value(&mut yard, text), expected, "{text}");
    }
}

#[test]
fn mistakes_are_named() {
    let mut yard = played(&ours(Cartridge::ARENA), 0);
    for (text, expected) in [
        ("count(wsap)", "did you mean `wasp`?"),
        ("count(xyzzy)", "unknown kind of object `xyzzy`"),
        ("nearest(wasp).hieght", "did you mean `height`?"),
    ] {
        let message = yard.condition(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_field_that_is_defined_by_itself_is_refused() {
    let text = "base = 'arena'\n[objects.tables.main.fields]\nloop = 'loop + loop'";
    let profile = Profile::parse("loop.toml", text).unwrap();
    let game = Game::identify(&Cartridge::ARENA.rom(), Some(profile), None);
    let message = played(&Setup::new(game, Clock::Ticks), 0).condition("nearest(wasp).loop");
    assert!(message.unwrap_err().to_string().contains("defined by itself"));
}

#[test]
fn rows_list_the_objects_once_asked() {
    let mut field = played(&ours(Cartridge::FIELD), 2);
    assert_eq!(field.list_objects().unwrap(), ["x", "y", "height", "facing"]);
    (0..2).for_each(|_| field.play_tick(Default::default()));
    let row = field.row().unwrap();
    let objects = Vec::from_iter(row.objects().map(|it| (it.slot, it.name.unwrap())));
    assert_eq!(objects, [(0, "sheep"), (1, "block"), (2, "stomper")]);
}

#[test]
fn the_sonic_games_show_their_badniks_monitors_and_rings() {
    for (crc32, position, badnik) in [
        (SONIC_1, "ghz1:700,900", "motobug"),
        (SONIC_2, "ehz1:700,640", "buzzer"),
        (SONIC_3, "aiz1:7100,1000", "rhinobot"),
    ] {
        let Some(setup) = real(crc32) else { continue };
        let mut level = played(&at(&setup, position), 5);
        let text = format!("count({badnik}) && count(badnik) && count(ring) && !count(boss)");
        assert_eq!(value(&mut level, &text), 1, "{position}");
    }
}
