//! What cannot be linked, and what the user is told.

use mdspiral_asm::{Assembly, assemble_text};
use mdspiral_formats::{Rom, Symbols};
use mdspiral_game::{Game, Profile};
use mdspiral_patcher::{Mod, link};

use crate::support::{PROFILE, assert_contains, game, game_of, game_with, patch, refusal, rom};

#[track_caller]
fn assert_refused(sources: &[&str], message: &str) {
    assert_contains(&refusal(&game(), sources), message);
}

fn hook_at(place: &str) -> String {
    format!(" hook {place}, Mine\nMine: rts")
}

#[test]
fn conflicts_show_both_places() {
    assert_refused(
        &[" org $300\n dc.l 1", "\n org $302\n dc.l 2"],
        "a (a.asm:2) and b (b.asm:3) both write $000302-$000303",
    );
    assert_refused(
        &["x ram 4, $FFF200", "y ram 2, $FFFFF203"],
        "a (a.asm:1) and b (b.asm:1) both claim the RAM at $FFF203",
    );
    assert_refused(
        &[" org $204\n nop\n nop", &hook_at("MainLoop")],
        "a (a.asm:2) and the hook of b (b.asm:1) both write $000204-$000205",
    );
    let replacement = " replace MainLoop, Mine\nMine: rts";
    assert_refused(&[replacement; 2], "a (a.asm:1) and b (b.asm:1) both replace $000200");
}

#[test]
fn a_mod_that_is_already_in_the_rom_counts_in_conflicts() {
    let patched = game().with_rom(patch(&game(), &["x ram 2\n org $300\n nop"]).rom());
    let second = |source| link(&patched, &[Mod::from_source("b", source).unwrap()]).err().unwrap();
    assert_contains(
        &second(" org $300\n rts").to_string(),
        "a (a.asm:3), already in the ROM, and b",
    );
    assert_contains(&second("y ram 1, $FFF101").to_string(), "both claim the RAM at $FFF101");
    assert_contains(&refusal(&patched, &[" nop"]), "already has the mod a");
}

#[test]
fn a_failed_guard_shows_the_bytes_that_are_there() {
    assert_refused(
        &[" org $20E\n expect \"7004 51??\"\n nop"],
        "expected 7004 51?? at $00020E, but this ROM (Tiny) has 7003 51C8",
    );
    assert_refused(&[" expect $5000, \"4E75\""], "but this ROM (Tiny) ends before that");
}

#[test]
fn places_that_a_hook_would_break() {
    for (place, message) in [
        ("$20E", "the instruction at $000210 refers to $000210"),
        ("Leaf", "the code ends after 4 with `rts`"),
        ("$201", "$000201 is odd"),
        ("$100", "the vectors and the header are no code"),
        ("$400", "the ROM has no instruction at $000400"),
        ("$8000", "the ROM has no instruction at $008000"),
    ] {
        assert_refused(&[&hook_at(place)], message);
    }
    assert_refused(&[" hook $200, Odd\n dc.b 1\nOdd: dc.b 2"], "`Odd` is at an odd address");
    assert_refused(&[&hook_at("$21A")], "works only near its table");
    assert_refused(&[&hook_at("$200"), &hook_at("$202")], "in the middle of an instruction");
}

#[test]
fn a_hook_on_an_operand_that_passes_for_code_is_refused() {
    let game = game_with(" org $5FC\n nop\n nop\n move.l #$70017002,d0\n nop\n nop\n rts");
    assert_contains(&refusal(&game, &[&hook_at("$602")]), "in the middle of `move.l #$70017002");
    let named = Game::identify(game.rom(), None, Some(Symbols::from_iter([("Real", 0x602)])));
    patch(&named, &[&hook_at("Real")]);
}

#[test]
fn a_hook_never_covers_a_label() {
    let labelled = Game::identify(&rom(), None, Some(Symbols::from_iter([("Second", 0x204)])));
    let in_profile = game_of(&rom(), "names.Second = 0x204");
    for game in [labelled, in_profile] {
        let message = refusal(&game, &[&hook_at("$200")]);
        assert_contains(&message, "the label `Second` is at $000204, in the middle of the 8 bytes");
    }
    patch(&game_of(&rom(), "names.Place.find = '5278 ???? <here>'"), &[&hook_at("$200")]);
}

#[test]
fn code_that_leads_nowhere() {
    for (source, message) in [
        (" hook MainLoop, Mine\nMine:", "a (a.asm:1) names a routine with no code"),
        (" replace MainLoop, Mine\n rts\nMine:", "names a routine with no code"),
        (" hook MainLoop, $8000", "names the routine $008000, where the ROM has no code"),
        (" hook MainLoop, Mine\nMine: nop", "a (a.asm:2) runs on past the end of the mod's code"),
        (" hook MainLoop, Mine\nMine: beq.w Out\n rts\nOut:", "a (a.asm:2) jumps to a label with"),
        (" org $208\n jsr (Mine).l\n freespace\nMine:", "jumps to a label with nothing after it"),
        (" org $300\n dc.l Mine\n freespace\nMine:", "refers to a label with nothing after it"),
    ] {
        assert_refused(&[source], message);
    }
    patch(&game(), &[" hook MainLoop, Leaf"]);
}

#[test]
fn symbols_of_another_build_are_refused_with_both_addresses() {
    let with_symbols = |symbols: &[(&str, u32)]| {
        let symbols = Symbols::from_iter(symbols.iter().copied());
        Game::identify(&rom(), Some(Profile::parse("tiny", PROFILE).unwrap()), Some(symbols))
    };
    let message = refusal(&with_symbols(&[("Main", 0x20E)]), &[" org $300\n nop"]);
    assert_contains(&message, "they have `Main` at $00020E, but the ROM has it at $000200");
    assert!(with_symbols(&[("counter", 0xFF_F002)]).check_symbols().is_err());
    let neighbour = [("counter", 0xFF_F002), ("other", 0xFF_F000)];
    assert_eq!(with_symbols(&neighbour).check_symbols(), Ok(()));
    assert_eq!(with_symbols(&[("Main", 0x200), ("counter", 0xFFFF_F000)]).check_symbols(), Ok(()));
}

#[test]
fn a_signature_that_takes_another_routine_does_not_condemn_the_symbols() {
    let profile = Profile::parse("jump", "names.Sound.find = '7007 <call>'").unwrap();
    let source = " org $200\n moveq #7,d0\n bsr.w Sample\n bsr.w Sound\n bsr.w Sound\n\
        Sound: rts\nSample: rts";
    let rom = Rom::from_image(assemble_text(source).unwrap().image().to_vec()).unwrap();
    let check = |sound| {
        let symbols = Symbols::from_iter([("Sound", sound)]);
        Game::identify(&rom, Some(profile.clone()), Some(symbols)).check_symbols()
    };
    assert!(check(0x20E).is_ok() && check(0x20C).is_err());
}

#[test]
fn stale_symbols_are_seen_in_a_game_without_a_profile() {
    let build = |first: &str| {
        let calls: String = (0..10).map(|n| format!(" jsr (R{n}).l\n bsr.w R{n}\n")).collect();
        let routines: String =
            (0..10).map(|n| format!("R{n}: dcb.w {n}+1,$4E71\n rts\n")).collect();
        assemble_text(&format!(" org $200\n{first}\n{calls}{routines}")).unwrap()
    };
    let (old, new) = (build(""), build(" nop"));
    let check = |symbols: &Assembly| {
        let symbols = Symbols::from_iter(symbols.symbols().iter().map(|it| (&it.name, it.value)));
        let rom = Rom::from_image(new.image().to_vec()).unwrap();
        Game::identify(&rom, None, Some(symbols)).check_symbols()
    };
    assert_eq!(check(&new), Ok(()));
    assert_contains(
        &check(&old).unwrap_err().to_string(),
        "`R0` at $000264, but the ROM has it at $000266",
    );
}

#[test]
fn a_branch_between_the_game_and_free_space_is_given_no_distance() {
    for source in [" bsr.s Leaf", " bsr.w Leaf", " org $300\n bsr.w Mine\n freespace\nMine: rts"] {
        assert_refused(&[source], "out of reach, as free space may be anywhere");
        assert_refused(&[source], "use `jsr`");
    }
}

/// In so small a ROM the `jsr` turns short, and would leave half an instruction behind it.
#[test]
fn a_write_in_place_may_not_change_its_length() {
    let source = " cpu 68000\n org $208\n jsr Mine\n freespace\nMine: rts";
    assert_refused(&[source], "give each address its size");
}

#[test]
fn every_far_way_into_a_hook_is_seen() {
    for (source, way) in [
        (" org $600\n jmp ($204).l", "instruction at $000600"),
        (" org $600\n jsr ($204).w", "instruction at $000600"),
        (" org $600\n bra.w $204", "instruction at $000600"),
        (" org $600\n move.l #$204,(a0)", "instruction at $000600"),
        (" org $78\n dc.l $204", "vector at $000078"),
        (
            " org $600\n move.w T(pc,d0.w),d1\n jmp T(pc,d1.w)\nT: dc.w 4,$204-T",
            "jump table at $00060A",
        ),
    ] {
        let message = refusal(&game_with(source), &[&hook_at("$200")]);
        assert_contains(&message, &format!("the {way} refers to $000204"));
    }
}

#[test]
fn a_mod_that_would_do_nothing() {
    assert_refused(&["; to do"], "a (a.asm) has no code and no data");
    assert_contains(&patch(&game(), &["Mine: rts"]).warnings()[0], "the game never runs it");
}

#[test]
fn claims_outside_rom_and_ram() {
    assert_refused(&[" org $FF0000\n ds.b 2"], "writes $FF0000-$FF0001, but this ROM must end");
    assert_refused(&["x ram 2, $8000"], "lie within $FF0000-$FFFFFF");
    assert_refused(&["x ram 0"], "at least one byte");
    assert_refused(&["x ram 17"], "needs 17 bytes of RAM for `x`, but in Tiny no more than 16");
}

#[test]
fn malformed_directives_show_their_form() {
    for (source, form) in [
        (" hook MainLoop", "write `hook PLACE, ROUTINE`"),
        ("M: hook MainLoop, M, d8", "not a list of registers"),
        (" ram 2", "write `NAME ram BYTES`"),
        (" summary words", "must be in quotes"),
        (" expect \"4E75\"", "write `expect PLACE"),
    ] {
        assert_refused(&[source], form);
    }
    let error = Mod::from_source("m", "\nx setting 9, 1..8").unwrap_err();
    assert_eq!(error.to_string(), "m.asm:2: the default must be a whole number from 1 to 8");
}

#[test]
fn a_name_that_is_not_found_blames_the_game_and_a_typo_the_source() {
    assert_refused(&[" jsr Sound"], "a does not fit this ROM, which is Tiny");
    assert_refused(&[&hook_at("Sound")], "a line `Sound = $VALUE`");
    assert_refused(&[" jsr Laef"], "a.asm:1");
    assert_refused(&[" jsr MainLop"], "did you mean `MainLoop`?");
}

#[test]
fn a_bundled_mod_says_what_a_game_lacks() {
    let refusal = |game| link(&game, &[Mod::bundled("spiral").unwrap()]).err().unwrap().to_string();
    assert_contains(&refusal(Game::identify(&rom(), None, None)), "no profile recognises it");
    assert_contains(
        &refusal(game()),
        "spiral does not fit this ROM, which is Tiny: its profile has no",
    );
}
