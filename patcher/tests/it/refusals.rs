//! What cannot be linked, and what the user is told.

use mdspiral_game::Game;
use mdspiral_patcher::{Mod, link};

use crate::support::{assert_contains, game, patch, refusal, rom};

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
        ("$8000", "the ROM has no instruction at $008000"),
    ] {
        assert_refused(&[&hook_at(place)], message);
    }
    assert_refused(&[" hook $200, Odd\n dc.b 1\nOdd: dc.b 2"], "`Odd` is at an odd address");
    assert_refused(&[&hook_at("$21A")], "works only near its table");
    assert_refused(&[&hook_at("$200"), &hook_at("$202")], "in the middle of an instruction");
}

#[test]
fn a_hook_on_an_operand_that_passes_for_code_is_warned_of() {
    let warnings = |place| patch(&game(), &[&hook_at(place)]).warnings().to_vec();
    assert_contains(&warnings("$20A")[0], "seems to be in the middle of `jsr");
    assert!(warnings("$208").is_empty());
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
fn a_far_jump_into_a_hook_is_seen() {
    for jump in ["jmp ($204).l", "bra.w $204"] {
        let game = game().with_rom(patch(&game(), &[&format!(" org $600\n {jump}")]).rom());
        let error = link(&game, &[Mod::from_source("b", &hook_at("$200")).unwrap()]).err().unwrap();
        assert_contains(&error.to_string(), "the instruction at $000600 refers to $000204");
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
