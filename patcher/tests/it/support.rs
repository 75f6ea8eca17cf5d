//! A tiny game to patch.

use mdspiral_asm::assemble_text;
use mdspiral_formats::Rom;
use mdspiral_game::{Game, Profile};
use mdspiral_patcher::{Mod, Patched, link};

pub(crate) const ROM_BYTES: usize = 0x1000;

const SOURCE: &str = r#"
    dc.l    $FFFE00,Main
    org     $100
    dc.b    "SEGA MEGA DRIVE "
    org     $1A4
    dc.l    $FFF
    org     $200
Main:
    addq.w  #1,($FFFFF000).w        ; $200
    bsr.w   Leaf                    ; $204
    jsr     (Leaf).l                ; $208
    moveq   #3,d0                   ; $20E
.spin:
    dbf     d0,.spin                ; $210
    bra.s   Main                    ; $214
Leaf:
    moveq   #0,d0                   ; $216
    rts
    move.w  Table(pc,d0.w),d1       ; $21A
    move.w  d1,($FFFFF104).w        ; $21E
    rts
Table:
    dc.w    1,2
    org     $800
    dcb.b   $800,$55
"#;

pub(crate) const PROFILE: &str = r#"
name = "Tiny"
free_ram = ["$FFF100-$FFF10F"]
[names]
MainLoop = { find = "5278 ???? call call", symbols = "Main" }
counter = { at = "MainLoop", find = "5278 <ram>" }
Leaf = { at = "MainLoop+4", find = "<call>" }
Sound = { find = "11C0 F00A" }
"#;

pub(crate) fn rom() -> Rom {
    Rom::from_image(assemble_text(SOURCE).unwrap().image().to_vec()).unwrap()
}

pub(crate) fn game_of(rom: &Rom, profile: &str) -> Game {
    Game::identify(rom, Some(Profile::parse("tiny.toml", profile).unwrap()), None)
}

pub(crate) fn game() -> Game {
    game_of(&rom(), PROFILE)
}

/// The game with more code assembled over it.
pub(crate) fn game_with(source: &str) -> Game {
    let mut rom = rom();
    for chunk in assemble_text(source).unwrap().chunks() {
        rom.write(chunk.address, &chunk.bytes).unwrap();
    }
    game_of(&rom, PROFILE)
}

/// Mods named `a`, `b` and so on.
fn mods(sources: &[&str]) -> Vec<Mod> {
    let named = sources.iter().zip('a'..);
    named.map(|(source, name)| Mod::from_source(&name.to_string(), source).unwrap()).collect()
}

#[track_caller]
pub(crate) fn patch(game: &Game, sources: &[&str]) -> Patched {
    link(game, &mods(sources)).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
pub(crate) fn refusal(game: &Game, sources: &[&str]) -> String {
    link(game, &mods(sources)).err().expect("linking should fail").to_string()
}

#[track_caller]
pub(crate) fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}
