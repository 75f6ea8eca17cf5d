//! What a patched ROM remembers.

use mdspiral_formats::Rom;
use mdspiral_game::Game;
use mdspiral_patcher::{Mod, link};

use crate::support::{assert_contains, game, patch, refusal};

const SOURCE: &str = "step setting 2, 1..8
total ram 2
 hook MainLoop, Count
Count: addq.w #step,(total).w
 rts";

#[test]
fn settings_labels_and_lines_are_there_without_a_profile() {
    let game = Game::identify(patch(&game(), &[SOURCE]).rom(), None, None);
    assert_eq!(game.mods()[0].to_string(), "a (step=2)");
    assert_eq!(game.address("total"), Ok(0xFF_F100));
    assert_eq!(game.address("a.Count+4"), Ok(0x1004));
    let line = |address| game.source_line(address).map(|line| line.to_string());
    assert_eq!(
        [0x1003, 0x1004, 0x1006].map(line),
        [Some("a.asm:4".into()), Some("a.asm:5".into()), None]
    );
}

#[test]
fn signatures_still_match_under_hooks_and_short_writes() {
    let rom = patch(&game(), &[SOURCE, " org $208\n nop\n nop\n nop"]).into_rom();
    assert_eq!(rom.word(0x200), Some(0x4EF9));
    assert_eq!(game().with_rom(&rom).address("counter"), Ok(0xFF_F000));
}

#[test]
fn adding_a_mod_later_gives_the_same_rom_as_linking_both() {
    let first = game().with_rom(patch(&game(), &[SOURCE]).rom());
    let later = link(&first, &[Mod::from_source("b", SOURCE).unwrap()]).unwrap();
    assert!(later.rom().bytes() == patch(&game(), &[SOURCE, SOURCE]).rom().bytes());
}

#[test]
fn a_damaged_record_is_never_believed() {
    let patched = patch(&game(), &[SOURCE]);
    let record =
        patched.changes().iter().find(|c| c.to_string().contains("record")).unwrap().range();
    let after_magic = record.start as usize + "mdspiral mods\0".len()..record.end as usize;
    for offset in after_magic {
        let mut flipped = patched.rom().bytes().to_vec();
        flipped[offset] ^= 0x81;
        for bytes in [flipped, patched.rom().bytes()[..offset].to_vec()] {
            let game = Game::identify(&Rom::from_image(bytes).unwrap(), None, None);
            assert!(game.mods().is_empty());
            assert_contains(&refusal(&game, &[" nop"]), "is damaged or from a newer mdspiral");
        }
    }
}

#[test]
fn another_tools_change_to_a_hook_is_not_undone() {
    let mut rom = patch(&game(), &[SOURCE]).into_rom();
    rom.write(0x206, &[0x70, 0x01]).unwrap();
    assert_contains(&refusal(&game().with_rom(&rom), &[]), "at $000200 has since been overwritten");
}

/// Patched ROMs are out in the world, so this record must stay readable.
#[test]
fn a_record_of_version_1_is_read() {
    let mut rom = crate::support::rom();
    rom.write(0x1100, include_bytes!("record_version_1.bin")).unwrap();
    let game = game().with_rom(&rom);
    assert_eq!(game.mods()[0].to_string(), "a (step=2)");
    assert_eq!(game.source_line(0x1004).unwrap().to_string(), "a.asm:5");
}
