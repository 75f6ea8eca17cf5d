//! The homing attacks in the real Sonic games, beyond the reference traces.

use std::path::Path;

use mdspiral_formats::Rom;
use mdspiral_game::Game;
use mdspiral_patcher::{Mod, link};
use mdspiral_roms_test::{Comparison, Trace};
use mdspiral_run::{Clock, PadScript, Playback, Setting, Setup};

const REV00: u32 = 0xF939_4E97;
const REV01: u32 = 0xAFE0_5EEE;
const REVXB: u32 = 0x6382_B2C5;
const SONIC_2: u32 = 0x7B90_5383;
const SONIC_3: u32 = 0x9BC1_92CE;

const AT_THE_FIRST_BADNIK: &str = "1-1317:Right 1318-1335:A 1346-1400:A";

fn real(crc32: u32) -> Option<Game> {
    Some(Game::identify(&Rom::read(&mdspiral_needs::rom(crc32)?).unwrap(), None, None))
}

fn patched(game: &Game, name: &str, settings: &[(&str, &str)]) -> Game {
    let mut attack = Mod::bundled(name).unwrap();
    settings.iter().for_each(|(key, value)| attack.set(key, value).unwrap());
    let patched = link(game, &[attack]).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(patched.warnings(), [""; 0]);
    Game::identify(patched.rom(), None, None)
}

fn trace(game: &Game, script: &str, ticks: usize, settings: &[(Setting, &str)]) -> Trace {
    let settings = settings.iter().map(|&(setting, text)| (setting, text.into())).collect();
    let setup = Setup { settings, ..Setup::new(game.clone(), Clock::Ticks) };
    let controls = script.parse::<PadScript>().unwrap().into();
    Trace::of(&mut Playback::start(&setup, &controls, ticks as u32).unwrap())
}

fn reference(name: &str) -> Trace {
    Trace::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reference").join(name)).unwrap()
}

#[track_caller]
fn assert_same(expected: &Trace, actual: &Trace) {
    let comparison = Comparison::of(expected, actual, &[]).unwrap();
    assert!(comparison.is_equal(), "{comparison}");
}

#[test]
fn every_name_is_found_in_every_released_game() {
    for game in [REV00, REV01, REVXB, SONIC_2, SONIC_3].into_iter().filter_map(real) {
        for (name, value) in game.names() {
            assert!(value.is_ok(), "{name} in {}: {value:?}", game.description());
        }
    }
}

#[test]
fn the_attract_demo_plays_as_without_the_mod() {
    let Some(game) = real(REV01) else { return };
    let expected = reference("stock-demo.csv");
    let game = patched(&game, "direct", &[("dash", "8")]);
    assert_same(&expected, &trace(&game, "", expected.len(), &[(Setting::Start, "mode == 8")]));
}

fn first_score(trace: &Trace) -> Option<usize> {
    Some(trace.column("score").unwrap().position(|score| score > 0)? + 1)
}

/// `hits` are the ticks on which direct, distance and spiral score on Genesis Plus GX.
fn assert_attacks_hit(game: &Game, script: &str, ticks: usize, hits: [usize; 3]) {
    assert_eq!(first_score(&trace(game, script, ticks, &[])), None);
    let attacks = [("direct", &[][..]), ("distance", &[]), ("spiral", &[("turn", "60")])];
    let scores = attacks.map(|(name, settings)| {
        first_score(&trace(&patched(game, name, settings), script, ticks, &[]))
    });
    assert_eq!(scores, hits.map(Some));
}

#[test]
fn sonic_2_hits_the_first_badnik() {
    let Some(game) = real(SONIC_2) else { return };
    assert_attacks_hit(&game, "1-129:Right 130-133:A 142-180:A", 175, [148, 165, 153]);
}

#[test]
fn sonic_3_hits_the_first_badnik() {
    let Some(game) = real(SONIC_3) else { return };
    assert_attacks_hit(&game, AT_THE_FIRST_BADNIK, 1390, [1354, 1375, 1360]);
}

#[test]
fn in_sonic_3_shield_moves_give_way_only_to_a_lock_on() {
    let Some(stock) = real(SONIC_3) else { return };
    let modded = patched(&stock, "direct", &[]);
    let watch = &["shield_move=player+$2F:u8", "x=player+obj_x:u32", "y=player+obj_y:u32"]
        .map(|column| (Setting::Column, column));
    let has_shield_move = |trace: &Trace| trace.column("shield_move").unwrap().any(|m| m != 0);
    assert!(has_shield_move(&trace(&stock, AT_THE_FIRST_BADNIK, 1360, watch)));
    assert!(!has_shield_move(&trace(&modded, AT_THE_FIRST_BADNIK, 1360, watch)));

    let too_soon = "1-1319:Right 1320-1329:A 1336-1400:A";
    let expected = trace(&stock, too_soon, 1360, watch);
    assert!(has_shield_move(&expected));
    assert_same(&expected, &trace(&modded, too_soon, 1360, watch));
}
