//! The explorer on the act of `arena`, with bugs that mods plant there.

use std::fs;

use mdspiral_cartridges::Cartridge;

use crate::sandbox::{Sandbox, assert_contains};

const EXPLORE: &str = "explore game.bin --level act --budget 60000 -o out";

/// The symbols of `arena` that the bugs use.
const SYMBOLS: [&str; 5] = ["DefeatEnemy", "HurtPlayer", "TouchGoal", "TouchSwitch", "MovePlayer"];

/// A sandbox with `arena.bin`, and with `game.bin`, which has this mod.
fn planted(source: &str) -> Sandbox {
    let sandbox = arena();
    let symbols = SYMBOLS.map(|name| format!("{name} equ ${:X}\n", Cartridge::ARENA.symbol(name)));
    sandbox.write("bug.asm", symbols.concat() + source + "\n");
    sandbox.succeeds("patch arena.bin --mod bug.asm -o game.bin");
    sandbox
}

fn arena() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["arena.bin", "game.bin"] {
        sandbox.write(name, Cartridge::ARENA.rom().bytes());
    }
    sandbox
}

/// Expects exactly one finding, which fails with the bug and passes without. Returns its summary.
#[track_caller]
fn only_finding(sandbox: &Sandbox, flags: &str) -> String {
    let run = sandbox.fails_check(&format!("{EXPLORE} {flags}"));
    assert_contains(&run.stdout, "; 1 finding in");
    sandbox.fails_check("test out/finding-1.toml");
    sandbox.write("game.bin", sandbox.read("arena.bin"));
    sandbox.succeeds("test out/finding-1.toml");
    run.stdout
}

fn files_in(sandbox: &Sandbox, folder: &str) -> Vec<(String, Vec<u8>)> {
    let entries = fs::read_dir(sandbox.path(folder)).unwrap().map(|entry| entry.unwrap().path());
    let file = |path: std::path::PathBuf| {
        (path.file_name().unwrap().to_string_lossy().into_owned(), fs::read(&path).unwrap())
    };
    let mut files: Vec<_> = entries.map(file).collect();
    files.sort();
    files
}

#[test]
fn the_act_is_won_by_the_pad_alone_and_threads_change_nothing() {
    let sandbox = arena();
    let run = sandbox.succeeds(&format!("{EXPLORE} --jobs 1"));
    assert_contains(&run.stdout, "act: goal reached");
    let scenario = sandbox.read_text("out/goal.toml");
    assert_contains(&scenario, "rom = \"../game.bin\"");
    assert!(!scenario.contains("poke") && !scenario.contains("position"), "{scenario}");
    sandbox.succeeds("test out/goal.toml");
    assert_contains(&sandbox.read_text("out/index.html"), "data:image/gif");

    let files = files_in(&sandbox, "out");
    assert_eq!(files.len(), 2);
    sandbox.succeeds(&format!("{EXPLORE} --jobs 3"));
    assert!(files == files_in(&sandbox, "out"));
}

#[test]
fn a_crash_is_one_finding_with_a_short_input() {
    let sandbox = planted(" hook DefeatEnemy,Bug\nBug: move.w 1(a1),d0\n rts");
    assert_contains(&only_finding(&sandbox, ""), "address error");
    let scenario: toml::Table = sandbox.read_text("out/finding-1.toml").parse().unwrap();
    assert!(scenario["ticks"].as_integer() < Some(250), "{scenario}");
    assert!(scenario["input"].as_str().unwrap().split_whitespace().count() <= 6, "{scenario}");
}

#[test]
fn a_game_that_crashes_before_play_has_no_furthest_place() {
    let sandbox = planted(" hook StartLevel,Bug\nBug: illegal\n rts");
    assert_contains(&only_finding(&sandbox, ""), "play never began");
    assert!(!sandbox.path("out/furthest.toml").exists());
}

#[test]
fn a_hang_is_found() {
    let sandbox = planted(" hook HurtPlayer,Bug\nBug: nop\n bra.s Bug");
    assert_contains(&only_finding(&sandbox, ""), "hang after tick");
}

#[test]
fn a_crash_that_needs_a_press_after_the_goal_is_found() {
    let sandbox = planted(
        " hook MovePlayer,Bug\n\
         Bug: tst.b checkpoint+5\n beq.s .fine\n tst.b pad_pressed\n beq.s .fine\n illegal\n.fine: rts",
    );
    assert_contains(&only_finding(&sandbox, ""), "illegal instruction");
}

#[test]
fn a_crash_that_needs_savings_is_found_once_the_profile_names_them() {
    // Each press of a button earns a coin, and the 150th is one too many.
    let sandbox = planted(
        "Coins equ $FFFFFFF0\n hook MovePlayer,Bug\n\
         Bug: tst.b pad_pressed\n beq.s .fine\n addq.w #1,Coins\n \
         cmpi.w #150,Coins\n blo.s .fine\n illegal\n.fine: rts",
    );
    sandbox.succeeds(EXPLORE);
    sandbox.write("coins.toml", "base = 'arena'\nexplore.savings = ['u16[$FFFFF0] / 4']");
    assert_contains(&only_finding(&sandbox, "--profile coins.toml"), "illegal instruction");
}

#[test]
fn a_hazard_is_found_and_does_not_spoil_the_win() {
    let sandbox = planted(" hook TouchSwitch,Bug\nBug: move.w d0,($400).w\n rts");
    sandbox.succeeds("explore game.bin --level act --skip rom-write --stop-at-goal -o skipped");
    assert_contains(&only_finding(&sandbox, ""), "goal reached");
    assert_contains(&sandbox.read_text("out/finding-1.toml"), "lint = \"rom-write\"");
}

#[test]
fn a_player_who_is_frozen_is_stuck() {
    // Once hurt he touches nothing either, or the enemy would free him by killing him.
    let sandbox = planted(
        " replace MovePlayer,Bug,Original\n\
         Bug: cmpi.w #3,player_health\n bne.s .frozen\n jmp Original\n.frozen: addq.l #4,sp\n rts",
    );
    assert_contains(&only_finding(&sandbox, ""), "the player is stuck");
}

#[test]
fn a_forbidden_condition_is_found() {
    let sandbox = planted(" hook TouchSwitch,Bug\nBug: move.w #9,player_health\n rts");
    let summary = only_finding(&sandbox, "--never 'health > 3' --never 'score < 0'");
    assert_contains(&summary, "`health > 3` is true at tick");
}

#[test]
fn a_difference_from_the_old_build_names_the_instruction() {
    let sandbox = planted(" hook DefeatEnemy,Bug\nBug: addq.l #5,game_score\n rts");
    assert_contains(&only_finding(&sandbox, "--against arena.bin"), "through `addq.l #5,");
    sandbox.succeeds(
        "explore game.bin --against arena.bin --level act --goal tick --budget 9000 -o out",
    );
}

#[test]
fn an_act_without_an_end_fails_and_an_earlier_win_is_removed() {
    let sandbox = planted(" replace TouchGoal,Bug\nBug: rts");
    sandbox.succeeds("explore arena.bin --level act --stop-at-goal -o out");
    assert_contains(&sandbox.fails_check(EXPLORE).stdout, "goal not reached, stopped at (");
    assert!(!sandbox.path("out/goal.toml").exists());
    sandbox.fails_check("test out/furthest.toml");
    assert_contains(&sandbox.read_text("out/index.html"), "Where the search was stopped");
}

#[test]
fn merged_shards_give_the_files_of_one_run() {
    let sandbox = arena();
    let explore = "explore game.bin --level all --goal 'x > 200 << 16' --budget 3000 --seeds 2";
    sandbox.succeeds(&format!("{explore} -o whole"));
    for number in 1..=3 {
        sandbox.succeeds(&format!("{explore} --shard {number}/3 -o part{number}"));
    }
    assert_contains(&sandbox.refuses("explore --merge part1 part3 -o merged"), "each of 3 shards");
    fs::remove_file(sandbox.path("game.bin")).unwrap();
    sandbox.succeeds("explore --merge part2 part1 part3 -o merged");
    for level in ["act", "yard"] {
        let [whole, merged] =
            ["whole", "merged"].map(|it| files_in(&sandbox, &format!("{it}/{level}")));
        assert!(whole == merged && whole.len() == 2, "{level}");
    }
    assert_contains(&sandbox.read_text("merged/index.html"), "act&#x2f;index.html");
}

#[test]
fn a_game_seen_from_above_is_explored_too() {
    let sandbox = Sandbox::new();
    sandbox.write("field.bin", Cartridge::FIELD.rom().bytes());
    sandbox.succeeds("explore field.bin --goal 'prev(block_x) != block_x' --stop-at-goal -o out");
    sandbox.succeeds("test out");
}

#[test]
fn mistakes_are_refused_before_any_search() {
    let sandbox = arena();
    assert_contains(&sandbox.refuses(&format!("{EXPLORE} --goal 'helth > 1'")), "did you mean");
    assert_contains(&sandbox.refuses("explore game.bin --level nowhere -o out"), "nowhere");
    sandbox.write("out/finding-2.toml", "mine");
    assert_contains(&sandbox.refuses(EXPLORE), "finding-2.toml was not written by the explorer");
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_what_was_found() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    let sandbox = arena();
    let mut command =
        sandbox.command("explore game.bin --never 'tick > 0' --budget 99000000000 -o out");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while !sandbox.path("out").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(2));
    sandbox.fails_check("test out/finding-1.toml");
}
