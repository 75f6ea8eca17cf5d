//! Sonic 1 against the traces in `tests/reference`, which were recorded on Genesis Plus GX.

use std::fs;
use std::path::{Path, PathBuf};

use mdspiral_formats::Rom;
use mdspiral_game::Game;
use mdspiral_patcher::{Mod, link};
use mdspiral_roms_test::sweep::Sweep;
use mdspiral_roms_test::{Comparison, Shard, Trace, Workers};
use mdspiral_run::{Clock, PadScript, Playback, Setting, Setup};

const REV00: u32 = 0xF939_4E97;
const REV01: u32 = 0xAFE0_5EEE;
const REVXB: u32 = 0x6382_B2C5;
const SCRIPTS: [(&str, &str); 2] =
    [("near", "68-248:Right 249-252:A 255-284:A"), ("early", "68-239:Right 240-249:A 252-281:A")];

fn sonic1(crc32: u32) -> Option<Game> {
    Some(Game::identify(&Rom::read(&mdspiral_needs::rom(crc32)?).unwrap(), None, None))
}

fn reference(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reference").join(name)
}

#[track_caller]
fn assert_mod_reproduces(crc32: u32, name: &str, turn: Option<&str>) {
    let Some(game) = sonic1(crc32) else { return };
    let mut attack = Mod::bundled(name).unwrap();
    turn.into_iter().for_each(|turn| attack.set("turn", turn).unwrap());
    let patched = Game::identify(link(&game, &[attack]).unwrap().rom(), None, None);
    let variant = turn.map_or(name.into(), |turn| format!("{name}-turn{turn}"));
    for (run, script) in SCRIPTS {
        assert_reproduces(&format!("{variant}-{run}.csv"), &patched, None, script);
    }
}

/// Runs a sweep of Sonic 1, and holds its rows against those of these variants in `sweep.csv`.
fn assert_sweep_reproduces(scenario: &str, variants: &[(&str, &str)]) {
    let Some(rom) = mdspiral_needs::rom(REV01) else { return };
    let folder = tempfile::tempdir().unwrap();
    let [path, output] = ["sweep.toml", "sweep.csv"].map(|name| folder.path().join(name));
    fs::write(&path, scenario).unwrap();
    let sweep = Sweep::load(&path, &[("SONIC1".into(), rom.to_str().unwrap().into())]).unwrap();
    sweep.run(Shard::default(), &output, &Workers::new(None).unwrap(), false, |_| ()).unwrap();

    let recorded = fs::read_to_string(reference("sweep.csv")).unwrap();
    let recorded: Vec<Vec<&str>> = recorded.lines().map(|line| line.split(',').collect()).collect();
    let expected = variants.iter().flat_map(|(value, variant)| {
        recorded.iter().filter(move |row| row[0] == *variant).map(move |row| {
            let [_, jump, delay, _, tick] = row[..] else { panic!("{row:?}") };
            format!("{value},{jump},{delay},{},{tick}", u8::from(!tick.is_empty()))
        })
    });
    let actual = fs::read_to_string(output).unwrap();
    assert_eq!(Vec::from_iter(actual.lines().skip(1)), Vec::from_iter(expected));
}

#[track_caller]
fn assert_reproduces(name: &str, game: &Game, start: Option<&str>, script: &str) {
    let expected = Trace::read(&reference(name)).unwrap();
    let setup = Setup::new(game.clone(), Clock::Ticks).with_each(Setting::Start, start);
    let controls = script.parse::<PadScript>().unwrap().into();
    let actual = Trace::of(&mut Playback::start(&setup, &controls, expected.len() as u32).unwrap());
    assert_eq!(actual.columns(), expected.columns());
    let comparison = Comparison::of(&expected, &actual, &[]).unwrap();
    assert!(comparison.is_equal(), "{name}: {comparison}");
}

#[test]
fn the_stock_game_jumps_as_recorded() {
    let Some(game) = sonic1(REV01) else { return };
    for (name, script) in SCRIPTS {
        assert_reproduces(&format!("stock-{name}.csv"), &game, None, script);
    }
}

#[test]
fn the_first_attract_demo_plays_as_recorded() {
    let Some(game) = sonic1(REV01) else { return };
    assert_reproduces("stock-demo.csv", &game, Some("mode == 8"), "");
}

#[test]
fn direct_chases_as_recorded() {
    assert_mod_reproduces(REV01, "direct", None);
}

#[test]
fn distance_chases_as_recorded() {
    assert_mod_reproduces(REV01, "distance", None);
}

#[test]
fn spiral_chases_as_recorded() {
    assert_mod_reproduces(REV01, "spiral", None);
}

#[test]
fn a_tighter_spiral_chases_as_recorded_in_every_revision() {
    for revision in [REV00, REV01, REVXB] {
        assert_mod_reproduces(revision, "spiral", Some("56"));
    }
}

const SWEEP: &str = include_str!("../../scenarios/sonic1/sweep.toml");

#[test]
fn the_sweep_of_turn_scores_as_recorded() {
    assert_sweep_reproduces(
        SWEEP,
        &[("56", "spiral-turn56"), ("60", "spiral-turn60"), ("64", "spiral")],
    );
}

#[test]
fn a_sweep_of_the_other_attacks_scores_as_recorded() {
    let scenario = SWEEP
        .replace(r#"{ name = "spiral", turn = "{turn}" }"#, r#""{attack}""#)
        .replace("turn = [56, 60, 64]", r#"attack = ["direct", "distance"]"#);
    assert_sweep_reproduces(&scenario, &[("direct", "direct"), ("distance", "distance")]);
}
