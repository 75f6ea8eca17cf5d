//! Reading profiles, and finding their names.

use mdspiral_formats::Symbols;
use mdspiral_game::{Game, NameError, Profile, known_rom};

use crate::support::{PROFILE, assert_contains, game, game_of, game_with, rom};

#[test]
fn names_come_from_code_and_add_up() {
    assert_eq!(game().address("counter"), Ok(0xFF_F000));
    assert_eq!(game().address("leaf + $10 - 2"), Ok(0x224));
    assert_contains(&game().address("countre").unwrap_err().to_string(), "did you mean `counter`?");
    assert!(matches!(game().address("counter+"), Err(NameError::Malformed(_))));
}

#[test]
fn several_matches_are_an_error_that_names_what_to_supply() {
    let mut rom = rom();
    let copy = rom.bytes()[0x200..0x20E].to_vec();
    rom.write(0x600, &copy).unwrap();
    let error = game_of(&rom, PROFILE).address("counter").unwrap_err().to_string();
    assert_contains(&error, "`counter` is not found: the signature of `MainLoop`, on which it");
    assert_contains(&error, "could mean $200 or $600; supply it with --symbols");

    let profile = Profile::parse("tiny.toml", PROFILE).unwrap();
    let game = Game::identify(&rom, Some(profile), Some(Symbols::from_iter([("Main", 0x600)])));
    assert_eq!(game.address("MainLoop"), Ok(0x600));
    assert_eq!(game.address("counter"), Ok(0xFF_F000));
}

#[test]
fn the_first_alternative_with_one_result_counts() {
    let game = game_of(&rom(), r#"names.x.find = ["1234", "4E75", "7003 <word>", "7000"]"#);
    assert_eq!(game.address("x"), Ok(0x51C8));
}

#[test]
fn circular_and_endless_definitions_are_errors() {
    let circle = game_of(&rom(), "names = { a = 'b+1', b = 'a' }");
    assert!(matches!(circle.address("b"), Err(NameError::Circular(_))));
    let chain: String = (0..5000).map(|n| format!("names.n{n} = 'n{}'\n", n + 1)).collect();
    assert!(matches!(game_of(&rom(), &chain).address("n0"), Err(NameError::Circular(_))));
}

#[test]
fn a_profile_can_change_one_name_of_its_base() {
    let game = game_of(&rom(), "base = 'sonic1'\nnames.pad_held = '$FFF700'");
    assert_eq!(game.address("pad_pressed"), Ok(0xFF_F701));
    assert_eq!(game.profile().unwrap().trace().start.as_deref(), Some("mode == level_mode"));
}

#[test]
fn mistakes_name_the_file_and_the_cause() {
    for (text, cause) in [
        ("nmae = 'x'", "unknown field `nmae`"),
        ("[names]\nx = { find = '4E7' }", "line 2"),
        ("names.x = { fnid = '4E75' }", "unknown field `fnid`"),
        ("names.x.find = 'call 4E75'", "must start with four hexadecimal digits"),
        ("names.x = 1.5", "expected a number or an expression"),
        ("free_ram = ['$FF0010-$FF0000']", "is not a range"),
        ("free_ram = ['$0-$10']", "is not in RAM"),
        ("base = 'sonic9'", "choose from sonic, sonic1"),
    ] {
        let error = Profile::parse("mine.toml", text).unwrap_err().to_string();
        assert_contains(&error, "mine.toml: ");
        assert_contains(&error, cause);
    }
}

#[test]
fn released_games_are_known_by_their_crc_and_others_get_no_profile() {
    assert_eq!(known_rom(0xAFE0_5EEE).as_deref(), Some("Sonic the Hedgehog REV01"));
    assert_eq!(known_rom(0), None);
    assert!(Game::identify(&rom(), None, None).profile().is_none());
}

#[test]
fn an_action_replay_code_goes_by_the_size_of_its_variable() {
    let profile = "watches = { lives = '$FFFE12:u8', rings = '$FFFE20:u16' }";
    let profile = Profile::parse("tiny.toml", profile).unwrap();
    let symbols = Symbols::from_iter([("zone", 0xFF_FE10), ("act", 0xFF_FE11)]);
    let game = Game::identify(&rom(), Some(profile), Some(symbols));
    let settle = |code: &str| game.settle_cheat(&code.parse().unwrap());
    for (code, address) in [
        ("FFFE12:0009", 0xFF_FE12),
        ("FFFE20:00C8", 0xFF_FE21),
        ("FFFE21:00C8", 0xFF_FE21),
        ("FFFE20:C8", 0xFF_FE20),
        ("FFFE10:0002", 0xFF_FE10),
    ] {
        assert_eq!((settle(code).cheat.address(), settle(code).doubt), (address, None), "{code}");
    }
    let unknown = settle("FFFE30:0001");
    assert_eq!(unknown.cheat.address(), 0xFF_FE30);
    assert_contains(&unknown.doubt.unwrap(), "taken as FFFE30:01. Write that, or FFFE31:01");
}

#[test]
fn the_table_inside_a_rom_names_addresses_and_stands_in_for_a_routines_signature() {
    let code = b"\0\0\x01\0\0\x02\x02a\0\x03\x02b\xFF\xFF";
    let block = b"\0\x0A\x02\x08\0\0\x02\x0E\0\x01\x80\xC0";
    let mut rom = rom();
    rom.write(0x600, &[b"\xDE\xB2\0\x06\0\0\0\x12", &code[..], block].concat()).unwrap();
    let plain = Game::identify(&rom, None, None);
    assert_eq!(plain.symbols().describe(0x20A).as_deref(), Some("a+$2"));
    let game =
        game_of(&rom, "names = { Mine = { find = '1234', symbols = 'a' }, b.find = '1234' }");
    assert_eq!(game.address("Mine"), Ok(0x208));
    assert!(game.address("b").is_err());
}

#[test]
fn a_name_has_its_other_value_only_if_no_signature_has_one() {
    let name = |find| format!("names.x = {{ find = '{find}', otherwise = 'y+1' }}\nnames.y = 6");
    assert_eq!(game_of(&rom(), &name("1234")).address("x"), Ok(7));
    assert_eq!(game_of(&rom(), &name("7003 <word>")).address("x"), Ok(0x51C8));
}

#[test]
fn the_sonic_profile_knows_the_loops_of_hacks() {
    let find = |code: &str, name| {
        game_of(game_with(&format!(" org $600\n{code}")).rom(), "base = 'sonic'").address(name)
    };
    for wait in ["", " move #$2300,sr\n"] {
        let level = format!(
            " move.b #8,($FFFFF62A).w\n{wait}Wait: tst.b ($FFFFF62A).w\n bne.s Wait
 addq.w #1,($FFFFFE04).w"
        );
        assert_eq!(find(&level, "tick_counter"), Ok(0xFF_FE04));
    }
    for mask in
        ["moveq #$7C,d0\n and.b ($FFFFF600).w,d0", "move.b ($FFFFF600).w,d0\n andi.b #$1C,d0"]
    {
        let main = format!("Main: {mask}\n jsr Modes(pc,d0.w)\n bra.w Main\nModes: bra.w Main");
        assert_eq!(find(&main, "game_mode"), Ok(0xFF_F600));
    }
}
