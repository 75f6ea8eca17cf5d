//! Where code, variables and settings end up.

use mdspiral_formats::{ChecksumRule, Rom};
use mdspiral_game::Game;
use mdspiral_patcher::{Mod, link, link_with_cheats};

use crate::support::{
    PROFILE, ROM_BYTES, assert_contains, game, game_of, game_with, patch, refusal, rom,
};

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
fn no_code_goes_where_save_memory_hides_it() {
    const HEADER: &[u8] = b"RA\xF8\x20\x00\x20\x00\x01\x00\x20\x3F\xFF";
    let with_data_up_to = |header_address, end: usize| {
        let mut rom = rom();
        rom.grow_to(end, 0x55).unwrap();
        rom.grow_to(3 << 20, 0xFF).unwrap();
        rom.write(header_address, HEADER).unwrap();
        game_of(&rom, PROFILE)
    };
    for header_address in [0x1B0, 0x20_01B0] {
        let game = with_data_up_to(header_address, 2 << 20);
        assert_contains(&refusal(&game, &[HOOK]), "there is no room");
        assert_contains(&refusal(&game, &[" org $208000\n nop"]), "the game's save memory hides");
    }
    // Such a game switches its save memory off to read its own data.
    let game = with_data_up_to(0x1B0, 0x28_0000);
    assert_eq!(address_in(&game, patch(&game, &[HOOK]).rom(), "Count"), 0x28_0400);

    let mut undeclared = game_with(" org $600\n lea ($200001).l,a0").rom().clone();
    undeclared.grow_to(2 << 20, 0x55).unwrap();
    assert_contains(&refusal(&game_of(&undeclared, PROFILE), &[HOOK]), "cannot grow past 2048 KiB");

    let mut full = rom();
    full.grow_to(2 << 20, 0x55).unwrap();
    let declares = " org $1B0\n dc.l $5241F820,$200001,$203FFF";
    assert_contains(&refusal(&game_of(&full, PROFILE), &[declares, HOOK]), "would hide their code");
}

#[test]
fn a_new_rom_end_is_round_even_if_the_code_fits_in_free_space() {
    let mut rom = rom();
    rom.write(ROM_BYTES as u32, b"appended").unwrap();
    let game = game_of(&rom, &format!("free_space = ['$300-$7FF']\n{PROFILE}"));
    assert_eq!(patch(&game, &[HOOK]).rom().header().rom_end(), 0x3FFF);
}

#[test]
fn ram_that_any_mod_names_is_not_handed_out() {
    let total = |rom: &Rom| address_in(&game(), rom, "total");
    for (code, first_free) in [
        ("clr.w ($FFFFF100).w", 0xFF_F102),
        ("move.l d0,($FFF0FE).l", 0xFF_F102),
        ("move.l #1,($FFFFF100).w", 0xFF_F104),
        ("move.w #-$F00,d0", 0xFF_F100),
    ] {
        let direct = format!(" hook $208, Mine\nMine: {code}\n rts");
        assert_eq!(total(patch(&game(), &[HOOK, &direct]).rom()), first_free, "{code}");
        let earlier = game().with_rom(patch(&game(), &[&direct]).rom());
        let later = link(&earlier, &[Mod::from_source("b", HOOK).unwrap()]).unwrap();
        assert_eq!(total(later.rom()), first_free, "{code}");
    }
    for table in ["lea ($FFFFF100).w,a1", "movea.w #$F100,a1", "movea.l #$FFF100,a1"] {
        let direct = format!(" hook $208, Mine\nMine: {table}\n rts");
        assert_contains(&refusal(&game(), &[HOOK, &direct]), "no more than 0 in a row");
    }
}

#[test]
fn in_a_hack_variables_keep_clear_of_the_stack() {
    let mut rom = rom();
    rom.write(0, &0xFFFF_F108_u32.to_be_bytes()).unwrap();
    let hack = game_of(&rom, &format!("{PROFILE}[revisions]\nREV00 = {{ crc32 = 1 }}"));
    assert_eq!(address_in(&hack, patch(&hack, &[HOOK]).rom(), "total"), 0xFF_F108);
}

#[test]
fn a_later_mod_reaches_an_earlier_ones_variable_only_by_name() {
    let earlier = game().with_rom(patch(&game(), &[HOOK]).rom());
    let add = |operand| {
        let source = format!(" hook $208, Mine\nMine: clr.w ({operand}).w\n rts");
        link(&earlier, &[Mod::from_source("b", &source).unwrap()]).map(drop)
    };
    add("total").unwrap();
    assert_contains(&add("$FFFFF100").unwrap_err().to_string(), "b (b.asm:2) both use the RAM at");
}

#[test]
fn a_mod_lists_the_files_that_it_reads() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("m.asm", " include \"part.asm\"\n include \"mdspiral/c_runtime.asm\"");
    write("Part.asm", " nop");
    let inputs = || Mod::load(folder.path().join("m.asm")).unwrap().inputs(&game());
    let before = inputs();
    let on_disk: Vec<_> = before.iter().filter_map(|input| input.path.as_ref()).collect();
    assert_eq!((before.len(), on_disk.len()), (3, 2));
    assert!(on_disk.iter().all(|path| path.is_file()));
    write("Part.asm", " rts");
    assert_ne!(inputs(), before);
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
    assert_eq!(address_in(&hack, patch(&hack, &["table ram 6"]).rom(), "table"), 0xFF_F106);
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
