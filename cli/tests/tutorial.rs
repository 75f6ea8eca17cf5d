//! Follows `docs/ci-tutorial.md`: types its commands, and looks for the output that it shows.

use crate::sandbox::{Sandbox, assert_contains};

const PAGE: &str = include_str!("../../docs/ci-tutorial.md");

/// Does what the words before a block say, with the file that they name last.
fn edit(sandbox: &Sandbox, words: &str, language: &str, block: &str) {
    let file = words.rsplit('`').nth(1).unwrap();
    if language == "toml" {
        return sandbox.write(file, block);
    }
    let side = |sign| block.lines().find_map(|line| line.strip_prefix(sign)).unwrap();
    let source = sandbox.read_text(file);
    assert_contains(&source, side('-'));
    sandbox.write(file, source.replacen(side('-'), side('+'), 1));
}

#[test]
fn the_tutorial_goes_green_and_then_red() {
    let (sandbox, mut statuses) = (Sandbox::new(), Vec::new());
    for [words, block] in PAGE.split("```").collect::<Vec<_>>().as_chunks().0 {
        let (language, block) = block.split_once('\n').unwrap();
        if language != "console" {
            edit(&sandbox, words, language, block);
            continue;
        }
        for session in block.split("$ mdspiral ").skip(1) {
            let (arguments, shown) = session.split_once('\n').unwrap();
            let run = sandbox.run(arguments);
            shown.lines().for_each(|line| assert_contains(&run.stdout, line));
            statuses.push(run.status.unwrap());
        }
    }
    assert_eq!(statuses, [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0]);
}

#[test]
fn the_attacks_test_survives_other_top_speeds_which_its_tick_numbers_would_not() {
    let scenario = PAGE.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    let (start, _) = scenario.split_once("[[step]]").unwrap();
    let sandbox = Sandbox::new();
    sandbox.succeeds("cartridge arena -o game.bin --source src");
    sandbox.write("tests/attack.toml", scenario);
    sandbox.succeeds("trace tests/attack.toml --save-input tests/played.txt");
    let by_ticks = "input_file = 'played.txt'\nticks = 80\nexpect = [{ eventually = 'score > 0' }]";
    sandbox.write("tests/by-ticks.toml", format!("{start}{by_ticks}"));
    sandbox.write("tests/no-mod.toml", scenario.replace("mods =", "ticks = 150 #"));
    sandbox.succeeds("test tests/by-ticks.toml");
    sandbox.fails_check("test tests/no-mod.toml");

    let source = sandbox.read_text("src/arena/player.asm");
    for speed in ["$A00", "$300", "$180"] {
        let changed = source.replace("TOP_SPEED\t\tequ\t$600", &format!("TOP_SPEED equ {speed}"));
        sandbox.write("src/arena/player.asm", changed);
        sandbox.succeeds("test tests/attack.toml");
    }
    sandbox.fails_check("test tests/by-ticks.toml");
}

#[test]
fn the_documented_commands_make_the_readmes_pictures() {
    let sandbox = Sandbox::new();
    sandbox.write("spiral.toml", include_str!("../../docs/pictures/spiral.toml"));
    let lines = include_str!("../../docs/reports.md").lines();
    for arguments in lines.filter_map(|line| line.strip_prefix("$ mdspiral ")) {
        sandbox.succeeds(arguments);
    }
    sandbox.succeeds("test");
    assert!(sandbox.read("spiral.gif").starts_with(b"GIF89a"));
    assert_contains(&sandbox.read_text("spiral-velocity.svg"), "y_vel");
}
