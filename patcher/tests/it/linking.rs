//! Where code, variables and settings end up.

use mdspiral_formats::{ChecksumRule, Rom};
use mdspiral_game::Game;
use mdspiral_patcher::{Mod, link, link_with_cheats};

use crate::support::{PROFILE, ROM_BYTES, assert_contains, game, game_of, patch, refusal, rom};

const HOOK: &str = "total ram 2\n hook MainLoop, Count\nCount: addq.w #1,(total).w\n rts";

fn address_in(game: &Game, rom: &Rom, name: &str) -> u32 {
    game.with_rom(rom).address(name).unwrap()
}

#[test]
fn a_full_rom_grows_and_its_header_follows() {
    let rom = patch(&game(), &[HOOK]).into_rom();
    assert_eq!(address_in(&game(), &rom, "Count"), ROM_BYTES as u32);
    assert_eq!(rom.bytes().len(), 0x4000);
    assert_eq!(rom.header().rom_end(), 0x3FFF);
    let sum = rom.bytes()[0x200..].chunks(2).map(|w| u16::from_be_bytes([w[0], w[1]]));
    assert_eq!(rom.header().checksum(), sum.fold(0, u16::wrapping_add));
}

#[test]
fn an_sgdk_checksum_stays_one() {
    let mut rom = rom();
    rom.fix_checksum(ChecksumRule::Sgdk);
    let checksum = patch(&game_of(&rom, PROFILE), &[HOOK]).rom().checksum();
    assert_eq!(checksum.stored(), checksum.by(ChecksumRule::Sgdk));
}

#[test]
fn code_after_a_rom_of_odd_length_starts_at_an_even_address() {
    let odd = Rom::from_image([rom().bytes(), &[1]].concat()).unwrap();
    let game = game_of(&odd, PROFILE);
    assert_eq!(address_in(&game, patch(&game, &[HOOK]).rom(), "Count"), 0x1002);
}

#[test]
fn free_space_is_used_only_while_it_is_still_padding() {
    let profile = format!("free_space = [\"$400-$7FF\"]\n{PROFILE}");
    let mut rom = rom();
    let patched = patch(&game_of(&rom, &profile), &[HOOK]).into_rom();
    assert_eq!(address_in(&game(), &patched, "Count"), 0x400);
    assert_eq!(patched.bytes().len(), ROM_BYTES);

    rom.write(0x700, &[1]).unwrap();
    let patched = patch(&game_of(&rom, &profile), &[HOOK]).into_rom();
    assert_eq!(address_in(&game(), &patched, "Count"), ROM_BYTES as u32);
}

#[test]
fn a_rom_never_grows_into_its_save_memory() {
    let mut rom = rom();
    rom.write(0x1B0, b"RA\xF8\x20\x00\x20\x00\x01\x00\x20\x3F\xFF").unwrap();
    rom.grow_to(2 << 20, 0x55).unwrap();
    assert_contains(&refusal(&game_of(&rom, PROFILE), &[HOOK]), "cannot grow past 2048 KiB");

    let without_code = patch(&game_of(&rom, PROFILE), &[" org $300\n nop"]);
    assert_contains(&without_code.warnings()[0], "no room for the mods' record");

    rom.write(0x1F_F000, &[0; 0x1000]).unwrap();
    let patched = patch(&game_of(&rom, PROFILE), &[HOOK]).into_rom();
    assert_eq!(address_in(&game(), &patched, "Count"), 0x1F_F400);
    assert_eq!(patched.bytes().len(), 2 << 20);
}

#[test]
fn org_writes_in_place_and_freespace_goes_back() {
    let source = "One: nop\n org $20E\n expect \"70 03\"\n moveq #9,d0\n freespace\nTwo: rts";
    let rom = patch(&game(), &[source]).into_rom();
    assert_eq!(rom.word(0x20E), Some(0x7009));
    assert_eq!(address_in(&game(), &rom, "Two"), 0x1002);
    assert_eq!(rom.long(0x1000), Some(0x4E71_4E75));
}

#[test]
fn placed_code_keeps_clear_of_what_a_later_mod_writes() {
    let rom = patch(&game(), &[HOOK, " org $1000\n dc.l $12345678"]).into_rom();
    assert_eq!(rom.long(0x1000), Some(0x1234_5678));
    assert_eq!(address_in(&game(), &rom, "a.Count"), 0x1004);
}

#[test]
fn code_whose_size_depends_on_its_address_gets_enough_room() {
    let odd_end = Rom::from_image([rom().bytes(), &[1, 2]].concat()).unwrap();
    let game = game_of(&odd_end, PROFILE);
    let rom = patch(&game, &[" cnop 0,$100\nAligned: dc.w $1234", "Next: rts"]).into_rom();
    assert_eq!(address_in(&game, &rom, "Aligned"), 0x1100);
    assert_eq!(address_in(&game, &rom, "Next"), 0x1102);
    assert_eq!(rom.word(0x1100), Some(0x1234));
}

#[test]
fn variables_are_aligned_and_keep_clear_of_fixed_claims() {
    let rom = patch(&game(), &["flag ram 1\nword ram 2\nbyte ram 1", "own ram 4, $FFFFF100"]);
    let addresses = ["own", "flag", "word", "byte"].map(|n| address_in(&game(), rom.rom(), n));
    assert_eq!(addresses, [0xFF_F100, 0xFF_F104, 0xFF_F106, 0xFF_F105]);
}

#[test]
fn in_a_hack_variables_keep_clear_of_ram_that_its_code_names() {
    let hack = game_of(&rom(), &format!("{PROFILE}[revisions]\nREV00 = {{ crc32 = 1 }}"));
    assert_eq!(address_in(&hack, patch(&hack, &["table ram 6"]).rom(), "table"), 0xFF_F108);
    assert_eq!(address_in(&hack, patch(&game(), &["table ram 6"]).rom(), "table"), 0xFF_F100);
}

#[test]
fn settings_of_each_kind_reach_the_code() {
    let source = "
size  setting 4, -8..8, \"How big, in pixels\"
side  setting left, left|right
loud  setting off, off|on
keys  setting ABC, buttons
      org $300
      dc.b size,side,side_right,loud,keys";
    let mut settable = Mod::from_source("m", source).unwrap();
    let bytes = |m: &Mod| {
        link(&game(), std::slice::from_ref(m)).unwrap().rom().bytes()[0x300..0x305].to_vec()
    };
    assert_eq!(settable.settings()[0].description(), "How big, in pixels");
    assert_eq!(bytes(&settable), [4, 0, 1, 0, 0x70]);
    for (key, value) in [("size", "-$8"), ("SIDE", "Right"), ("loud", "true"), ("keys", "b+start")]
    {
        settable.set(key, value).unwrap();
    }
    assert_eq!(bytes(&settable), [0xF8, 1, 1, 1, 0x90]);
}

#[test]
fn a_mod_with_a_cpu_line_is_in_the_dialect_of_as() {
    let source = format!(" cpu 68000\nbase setting 2, 1..4\n{HOOK}\n org $300\n dc.w base^3");
    let rom = patch(&game(), &[&source]).into_rom();
    assert_eq!(rom.word(0x300), Some(8));
    assert_eq!(rom.long(0x1000), Some(0x5278_F100));
}

#[test]
fn an_optional_name_warns_only_if_the_profile_should_have_found_it() {
    let source = |name| format!("has optional {name}, \"the beep\"\n org $300\n dc.b has");
    for (name, flag, warnings) in [("Leaf", 1, 0), ("Sound", 0, 1), ("Elsewhere", 0, 0)] {
        let patched = patch(&game(), &[&source(name)]);
        assert_eq!((patched.rom().bytes()[0x300], patched.warnings().len()), (flag, warnings));
    }
}

#[test]
fn a_cheat_changes_its_word_and_the_checksum_and_nothing_else() {
    let mut rom = rom();
    rom.grow_to(0x1_0000, 0).unwrap();
    let cheats = ["SCRA-BJX0".parse().unwrap()];
    let patched = link_with_cheats(&Game::identify(&rom, None, None), &[], &cheats).unwrap();
    rom.write(0x9C76, &[0x54, 0x78]).unwrap();
    rom.fix_checksum(ChecksumRule::Sega);
    assert!(patched.rom().bytes() == rom.bytes());
}
