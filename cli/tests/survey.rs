//! Games that no signature fits, and games that never start.

use serde_json::Value;

use crate::sandbox::{Sandbox, assert_contains};

const ATTACK: &str = "--frames 180 --input '20-180:Right 80-90:A 94-110:A' \
    --watch x --watch y --watch chased=chased:u16";

/// `arena.bin`, and `other.bin`, which lacks the title by which that is recognised.
fn disguised_arena() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.succeeds("cartridge arena -o arena.bin");
    let mut rom = sandbox.read("arena.bin");
    rom[0x120..0x180].fill(b' ');
    // Only mods call these in the arena.
    for name in ["CalcSine", "CalcAngle"] {
        let address = names(&sandbox, "arena.bin")[name].as_u64().unwrap() as u32;
        rom.extend([&[0x4E, 0xB9][..], &address.to_be_bytes()].concat());
    }
    sandbox.write("other.bin", rom);
    sandbox
}

fn names(sandbox: &Sandbox, arguments: &str) -> Value {
    let facts = sandbox.succeeds(&format!("info {arguments} --json")).stdout;
    serde_json::from_str::<Value>(&facts).unwrap()["names"].take()
}

#[test]
fn playing_a_game_finds_what_its_own_profile_says() {
    let sandbox = disguised_arena();
    sandbox.succeeds("info other.bin --write-profile other.toml");
    let (found, known) =
        (names(&sandbox, "other.bin --profile other.toml"), names(&sandbox, "arena.bin"));
    let expected = "player obj_x obj_y obj_x_vel obj_y_vel obj_status obj_collision objects \
        object_count object_size tick_counter pad_held animation_ball CalcSine CalcAngle AfterAirControl";
    for name in expected.split(' ') {
        assert!(found[name].is_u64() && found[name] == known[name], "{name} = {}", found[name]);
    }
    assert_contains(&sandbox.refuses("info other.bin --write-profile other.toml"), "exists");
}

#[test]
fn a_hack_is_played_once_and_its_patched_rom_remembers() {
    let sandbox = disguised_arena();
    let [(known, _), (found, messages)] = ["arena", "other"].map(|rom| {
        let patch = sandbox.succeeds(&format!("patch {rom}.bin --mod spiral -o out.bin"));
        let trace = sandbox.succeeds(&format!("trace out.bin {ATTACK}"));
        assert!(!trace.stderr.contains("played"));
        (trace.stdout, patch.stderr)
    });
    assert_contains(&messages, "so it was played to find them");
    assert!(known.lines().skip(1).any(|row| !row.ends_with(",0")), "it never locks on");
    assert_eq!(found, known);
}

#[test]
fn a_game_that_never_starts_is_shown() {
    let sandbox = Sandbox::new();
    let source = " dc.l $FFFE00,Start\n org $100\n dc.b 'SEGA'\n org $200
Start: lea ($200).w,a0\nSum: rept 8\n add.w (a0)+,d0\n endr\n cmpa.w #Last,a0\n blo.s Sum
Stuck: bra.s Stuck\nLast:";
    sandbox.write("sum.asm", source);
    sandbox.succeeds("asm sum.asm -o sum.bin --fix-checksum");
    let run = "trace sum.bin --ticks 1 --tick 0xFF0000:u16 --start 'u8[0xFF0002] == 1'";
    let message = sandbox.fails_check(run).stderr;
    assert_contains(&message, "the game reads past the ROM's end at $0002");
    assert_contains(&message, "the 68000 loops here:\n  $00021A  bra.s");
    let (_, picture) = message.trim_end().split_once("its screen is in ").unwrap();
    assert!(std::fs::read(picture).unwrap().starts_with(b"\x89PNG"));
    std::fs::remove_file(picture).unwrap();
}
