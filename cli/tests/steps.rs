//! Scenarios that need no tick numbers, and the commands that play them.

use crate::sandbox::{Sandbox, assert_contains};
use crate::toy::{TOY, TOY_KEYS, toy};

/// The toy walks 3 a tick, so this holds Right for 3 ticks, rests for 2, and walks for 1.
const STEPS: &str = "step = [
    { hold = 'Right', until = 'x >= 9' },
    { ticks = 2 },
    { hold = 'Right+Left', until = 'x > prev(x)' },
]\n";

fn toy_with(keys: &str) -> Sandbox {
    let sandbox = toy();
    sandbox.write("a.toml", format!("{TOY_KEYS}{keys}"));
    sandbox
}

fn failures(sandbox: &Sandbox) -> String {
    let output = sandbox.fails_check("test a.toml").stdout;
    output.split("failures:").nth(1).unwrap().trim().to_owned() + "\n"
}

#[test]
fn a_run_without_a_length_ends_a_tick_after_its_steps_and_its_input_replays_it() {
    let sandbox = toy_with(STEPS);
    let trace = sandbox.succeeds("trace a.toml --save-input played.txt").stdout;
    assert_eq!(trace, "tick,x\n1,3\n2,6\n3,9\n4,9\n5,9\n6,12\n7,12\n");
    assert_eq!(sandbox.read_text("played.txt"), "1-3:Right 6:Left+Right\n");
    for game in [TOY, "a.toml"] {
        let replay = sandbox.succeeds(&format!("trace {game} --ticks 7 --input-file played.txt"));
        assert_eq!(replay.stdout, trace);
    }
    assert_contains(&sandbox.succeeds("test").stdout, "1 passed");
}

#[test]
fn flags_add_to_a_scenario_and_its_files_are_no_outputs() {
    let sandbox = toy_with(&format!("{STEPS}golden = 'a.csv'"));
    let run = sandbox.succeeds("trace a.toml --ticks 8 --poke 7:x=1 --watch lag --watch x");
    assert!(run.stdout.ends_with("6,0,12\n7,0,1\n8,0,1\n"), "{}", run.stdout);
    for (flags, message) in [
        ("--frames 3", "it counts ticks"),
        ("--input 1:A", "it needs --ticks"),
        ("--symbols toy.nm", "names its own"),
        ("--with n=1", "unknown [vary] name"),
        ("-o a.csv", "is an input"),
        ("--save-input toy.nm", "is an input"),
    ] {
        assert_contains(&sandbox.refuses(&format!("trace a.toml {flags}")), message);
    }
}

#[test]
fn after_counts_the_rows_that_follow_its_first_true_one() {
    for (expectation, holds) in [
        ("always = 'x >= 9', after = 'x == 6'", true),
        ("always = 'x >= 9', after = 'x == 3'", false),
        ("eventually = 'x == 6', after = 'x == 6'", false),
        ("eventually = 'x == 9', after = 'x == 9'", true),
        ("eventually = 'x == 9', after = 'x == 3', within = [6, 7]", false),
        ("never = 'x == 3', after = 'x == 3'", true),
        ("never = '0', after = 'x == 4'", false),
        ("never = '0', after = 'tick == 7'", false),
        ("never = '0', after = 'x == 12', within = [1, 5]", false),
        ("never = '0', after = '1 / (x - 3)'", false),
    ] {
        let run =
            toy_with(&format!("{STEPS}ticks = 7\nexpect = [{{ {expectation} }}]")).run("test");
        assert_eq!(run.status, Some((!holds).into()), "{expectation}\n{}", run.stdout);
    }
}

#[test]
fn what_never_comes_true_shows_its_closest_row() {
    let scenarios = [
        format!("{STEPS}expect = [{{ eventually = 'x == 7', after = 'x > 0' }}]"),
        format!("{STEPS}expect = [{{ always = '1', after = 'x == 10' }}]"),
        format!("{STEPS}ticks = 4"),
        "ticks = 9\n[[step]]\nhold = 'Right'\nuntil = 'x == 16'".into(),
        "[[step]]\nuntil = 'x > 0'".into(),
    ];
    insta::assert_snapshot!(scenarios.map(|keys| failures(&toy_with(&keys))).join("\n"));
}

#[test]
fn a_step_that_the_run_has_no_time_for_is_named() {
    let sandbox =
        toy_with("ticks = 2\nstep = [{ ticks = 2 }, { ticks = 1 }]\nexpect = [{ never = 'x' }]");
    assert_contains(&sandbox.succeeds("test").stdout, "step 2 is never played");
    assert_contains(&sandbox.succeeds("trace a.toml").stderr, "step 2 is never played");
}

#[test]
fn mistakes_in_steps_and_screenshots_have_a_line() {
    let sandbox = toy();
    let mistakes = [
        "[[step]]\nhold = 'Rihgt'\nuntil = '1'",
        "[[step]]\nuntill = '1'",
        "[[step]]\nuntil = 'y'",
        "[step]\nuntil = '1'",
        "[[step]]\nuntil = '1'\n[[step]]\nhold = 'A'",
        "ticks = 9\n[[step]]\nhold = 'A'\n[[step]]\nuntil = '1'",
        "[[step]]\nuntil = '1'\nframes = 3",
        "[[step]]\nticks = 3",
        "[[step]]\nuntil = '1'\n[[expect]]\nalways = '1'\nat = 3",
        "ticks = 9\n[[screenshot]]\nfile = 'a.png'\nat = 10",
        "ticks = 9\n[[screenshot]]\nfile = 'a.png'\nat = 1\nwhen = '1'",
        "ticks = 9\n[[screenshot]]\nat = 1",
        "ticks = 9\nscreenshot = [{ file = 'a.png', at = 1 }, { file = 'a.png' }]",
        "ticks = 9\nsource = 'toy.asm'",
        "ticks = 9\nbuild.define = ['A']",
        "[[step]]\nhold = 'Reset'\nuntil = '1'",
    ];
    for (index, keys) in mistakes.iter().enumerate() {
        sandbox.write(&format!("{index:02}.toml"), format!("{TOY_KEYS}{keys}"));
    }
    insta::assert_snapshot!(sandbox.refuses("test"));
}

#[test]
fn a_sweep_varies_steps_and_one_of_its_runs_can_be_traced() {
    let sandbox = toy_with(
        "step = [{ hold = 'Right', until = 'x == {goal}', ticks = 9 }, { ticks = '{rest}' }, \
         { hold = 'Right', ticks = 1 }]\n\
         expect = [{ eventually = 'x > {goal}' }]\nvary = { goal = [3, 9, 10], rest = [1, 4] }",
    );
    sandbox.succeeds("sweep a.toml -o all.csv");
    assert_eq!(
        sandbox.read_text("all.csv"),
        "goal,rest,pass,tick\n3,1,1,3\n3,4,1,6\n9,1,1,5\n9,4,1,8\n10,1,0,4\n10,4,0,4\n"
    );
    assert_contains(&sandbox.refuses("trace a.toml --with goal=3"), "--with rest=VALUE");
    let run = sandbox.succeeds("trace a.toml --with goal=3 --with rest=1");
    assert_eq!(run.stdout, "tick,x\n1,3\n2,3\n3,6\n4,6\n");
}

#[test]
fn screenshots_are_pinned_at_a_tick_or_a_condition() {
    // The last step's Left turns the screen red.
    let shots = "screenshot = [{ file = 'at.png', at = 4 }, { file = 'when.png', when = 'x == 12' }, \
        { file = 'end.png' }]";
    let sandbox = toy_with(&format!("{STEPS}ticks = 9\n{shots}"));
    sandbox.succeeds("test --update");
    sandbox.succeeds("test");
    assert!(sandbox.read("when.png") == sandbox.read("end.png"));
    assert!(sandbox.read("at.png") != sandbox.read("end.png"));

    let scenario = sandbox.read_text("a.toml");
    sandbox.write("a.toml", scenario.replace("at = 4", "at = 7"));
    assert_eq!(failures(&sandbox).matches("pixels changed").count(), 1);
    sandbox.write("a.toml", scenario.replace("x == 12", "x == 13"));
    assert_contains(&sandbox.fails_check("test --update").stdout, "`x == 13` is never true");
}

#[test]
fn diverge_finds_the_first_picture_that_differs() {
    let sandbox = toy_with(STEPS);
    sandbox.write("blue.asm", sandbox.read_text("toy.asm").replace("#$00E,", "#$E00,"));
    assert_contains(&sandbox.succeeds("diverge a.toml blue.asm").stdout, "agree up to tick 7");
    sandbox.succeeds("diverge toy.asm a.toml --pictures");
    let run = sandbox.fails_check("diverge a.toml blue.asm --pictures --screenshot both.png");
    // The toy sets its colour at once in tick 6, while the screen shows what tick 5 worked out.
    assert_contains(&run.stdout, "the pictures part at tick 5: 57344 pixels changed");
    assert_eq!(sandbox.read("both.png")[16..24], [0, 0, 3, 0, 0, 0, 0, 224], "768 x 224");

    sandbox.write("slow.asm", sandbox.read_text("toy.asm").replace("#2,(x)", "#1,(x)"));
    sandbox.write("a.toml", sandbox.read_text("a.toml").replace("+Left", ""));
    let run = sandbox.fails_check("diverge a.toml slow.asm --pictures");
    assert_contains(&run.stdout, "only in the first ROM are the steps over at tick 7");
}

#[test]
fn an_animation_covers_a_range() {
    let sandbox = toy_with(STEPS);
    sandbox.succeeds("trace a.toml --gif late.gif --gif-range 2-4");
    sandbox.succeeds(&format!("trace {TOY} --ticks 9 --gif early.gif --gif-range 1-3"));
    sandbox.succeeds("trace a.toml --gif all.gif");
    assert!(sandbox.read("late.gif") == sandbox.read("early.gif"));
    assert!(sandbox.read("late.gif").len() < sandbox.read("all.gif").len());
    let outside = "trace a.toml --ticks 9 --gif none.gif --gif-range 10-20";
    assert_contains(&sandbox.refuses(outside), "outside the run");
}
