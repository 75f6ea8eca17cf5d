//! Our cartridges are real ones: Genesis Plus GX plays them as we do.

use mdspiral_cartridges::Cartridge;
use mdspiral_peers::Checks;

use crate::support::{ARENA, agreed_trace, patched, scoring_tick};

const SECOND_JUMP: &str = "1-62:Right 63-72:A 76-110:A";
const ARENA_TOUR: &str = "1-400:Right 63-72:A 150-170:A 260-280:A 401-560:Left 450-470:A";
const FIELD_TOUR: &str = "10-120:Right 60-200:Down 130-140:A 201-330:Left 260-400:Up 300-360:B";

/// Every picture, and all of work RAM below the stack.
fn everything() -> Checks {
    Checks { memory: vec![0xFF_0000..=0xFF_FBFF], screens: true }
}

#[test]
fn arena_plays_and_looks_the_same() {
    agreed_trace(&ARENA, ARENA_TOUR, 600, &everything());
}

#[test]
fn each_homing_attack_hits_where_a_plain_jump_misses() {
    let scoring_tick =
        |rom| agreed_trace(&rom, SECOND_JUMP, 130, &everything()).map(|trace| scoring_tick(&trace));
    let Some(plain) = scoring_tick(ARENA.clone()) else { return };
    assert_eq!(plain, None);
    for (name, settings) in [("direct", &[][..]), ("distance", &[]), ("spiral", &[("turn", "60")])]
    {
        assert!(scoring_tick(patched(&ARENA, name, settings)).flatten().is_some(), "{name}");
    }
}

#[test]
fn the_spiral_circles_alike_at_its_default_turn() {
    agreed_trace(&patched(&ARENA, "spiral", &[]), SECOND_JUMP, 300, &everything());
}

#[test]
fn field_plays_and_looks_the_same() {
    agreed_trace(&Cartridge::FIELD.rom(), FIELD_TOUR, 420, &everything());
}

#[test]
fn the_walk_mod_moves_alike() {
    let trace = |rom| agreed_trace(rom, ARENA_TOUR, 200, &everything());
    let walking = patched(&ARENA, "walk", &[]);
    let (Some(plain), Some(walking)) = (trace(&ARENA), trace(&walking)) else { return };
    assert!(!plain.rows().eq(walking.rows()));
}
