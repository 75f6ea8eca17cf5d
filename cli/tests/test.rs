use std::fs;

use crate::sandbox::{Run, Sandbox, assert_contains};
use crate::toy::{TOY_KEYS, right_on_frame_3, toy};

const WALK: &str = "ticks = 6\ninput = '2-3:Right'\n";

fn toy_with(keys: &str) -> Sandbox {
    let sandbox = toy();
    sandbox.write("a.toml", format!("{TOY_KEYS}{keys}"));
    sandbox
}

fn untimed(output: &str) -> &str {
    output.split("; finished in").next().unwrap()
}

#[test]
fn each_kind_of_expectation_passes_and_fails_at_its_edge() {
    for (expectation, holds) in [
        ("eventually = 'x == 6'", true),
        ("eventually = 'x == 9'", false),
        ("eventually = 'x == 6'\nwithin = [1, 3]", true),
        ("eventually = 'x == 6'\nwithin = [1, 2]", false),
        ("always = 'x > 0'\nwithin = [2, 6]", true),
        ("always = 'x > 0'", false),
        ("always = 'tick < 6'", false),
        ("never = 'x == 3'\nwithin = [3, 6]", true),
        ("never = 'x == 3'\nat = 2", false),
        ("always = 'lag == 0 && cycles < 2000 && u16[counter] == tick'", true),
        ("never = '0 / x'", false),
    ] {
        let run = toy_with(&format!("{WALK}[[expect]]\n{expectation}")).run("test");
        assert_eq!(
            run.status,
            Some((!holds).into()),
            "{expectation}\n{}{}",
            run.stdout,
            run.stderr
        );
    }
}

#[test]
fn failures_say_what_happened_and_who_did_it() {
    let expectations =
        "[[expect]]\nalways = 'x < 5'\n[[expect]]\neventually = 'x == 3'\nwithin = [4, 6]";
    let sandbox = toy_with(&format!("{WALK}{expectations}"));
    sandbox.write(
        "b.toml",
        format!("{TOY_KEYS}ticks = 3\ninput = '1:B'\nexpect = [{{ always = '1' }}]"),
    );
    insta::assert_snapshot!(untimed(&sandbox.fails_check("test").stdout));
}

#[test]
fn a_golden_is_missing_then_written_then_held_to() {
    let sandbox = toy_with(&format!("{WALK}golden = 'goldens/a.csv'"));
    assert_contains(&sandbox.fails_check("test").stdout, "goldens/a.csv is missing");
    assert_contains(&sandbox.succeeds("test --update").stdout, "wrote goldens/a.csv: 6 rows");
    assert_eq!(sandbox.read_text("goldens/a.csv"), "tick,x\n1,0\n2,3\n3,6\n4,6\n5,6\n6,6\n");
    assert!(!sandbox.succeeds("test --update").stdout.contains("a.csv"));

    sandbox.write("a.toml", sandbox.read_text("a.toml").replace("2-3", "2-4"));
    let failed = sandbox.fails_check("test").stdout;
    let updated = sandbox.succeeds("test --update").stdout;
    insta::assert_snapshot!(format!("{}\n\n{}", untimed(&failed), untimed(&updated)));
    sandbox.succeeds("test");
}

#[test]
fn a_tolerance_loosens_a_golden() {
    let sandbox = toy_with("ticks = 1\ngolden = 'a.csv'\ntolerance.x = 2");
    sandbox.write("a.csv", "tick,x\n1,2\n");
    sandbox.succeeds("test");
    sandbox.write("a.csv", "tick,x\n1,3\n");
    sandbox.fails_check("test");
}

#[test]
fn a_crash_fails_and_is_never_made_a_golden() {
    let sandbox = toy_with("ticks = 6\ninput = '4:Start'\ngolden = 'a.csv'\n");
    assert_contains(
        &sandbox.fails_check("test --update").stdout,
        "crash in tick 4 (frame 5): illegal instruction",
    );
    assert!(!sandbox.path("a.csv").exists());
    sandbox.write("a.toml", sandbox.read_text("a.toml") + "allow = ['illegal']");
    sandbox.succeeds("test --update");
}

#[test]
fn a_run_with_a_false_expectation_updates_nothing() {
    let keys = "golden = 'a.csv'\nscreenshot = 'a.png'\nexpect = [{ always = 'x < 7' }]";
    let sandbox = toy_with(&format!("{WALK}{keys}"));
    sandbox.succeeds("test --update");
    let pinned = || ["a.csv", "a.png"].map(|name| sandbox.read(name));
    let before = pinned();
    sandbox.write("a.toml", sandbox.read_text("a.toml").replace("2-3:Right", "2-4:Right+Left"));
    assert_contains(&sandbox.fails_check("test --update").stdout, "updated nothing");
    assert!(pinned() == before);
}

#[test]
fn a_golden_with_a_column_that_the_run_lacks_fails() {
    let sandbox = toy_with("ticks = 1\ngolden = 'a.csv'");
    sandbox.write("a.csv", "tick,buttons,x\n1,Right,0\n");
    sandbox.succeeds("test");
    sandbox.write("a.csv", "tick,x,y\n1,0,0\n");
    assert_contains(&sandbox.fails_check("test").stdout, "lacks the column y");
}

#[test]
fn an_expectation_that_reaches_past_the_end_is_a_mistake() {
    let sandbox = toy_with("ticks = 10\nexpect = [{ always = 'x == 0', within = [5, 500] }]");
    assert_contains(&sandbox.refuses("test"), "a.toml:6: this reaches outside the run");
}

#[cfg(unix)]
#[test]
fn scenarios_in_linked_folders_run_once_each() {
    let sandbox = Sandbox::new();
    sandbox.write("kept/a.toml", "cartridge = 'arena'\nframes = 1\nexpect = [{ never = '0' }]");
    fs::create_dir(sandbox.path("tests")).unwrap();
    for (link, target) in [("one", "../kept"), ("two", "../kept"), ("loop", ".")] {
        std::os::unix::fs::symlink(target, sandbox.path("tests").join(link)).unwrap();
    }
    assert_contains(&sandbox.succeeds("test tests").stdout, "1 scenario\ntest tests/one/a.toml");
    assert_contains(&sandbox.succeeds("test").stdout, "1 passed");
}

#[test]
fn shards_of_different_inputs_do_not_merge() {
    let scenario =
        format!("{TOY_KEYS}ticks = 2\ninput_file = 'pad.txt'\nexpect = [{{ never = 'x' }}]");
    let longer_rom = [toy().read("toy.bin"), vec![0; 2]].concat();
    for (file, contents, message) in [
        ("b.toml", scenario.replace("= 2", "= 3").into_bytes(), "versions of the scenario"),
        ("toy.bin", longer_rom, "different ROMs"),
        ("pad.txt", "2:B".into(), "input files"),
        ("c.toml", scenario.clone().into(), "c.toml is in the run of 2.json, but not"),
    ] {
        let sandbox = toy();
        ["a.toml", "b.toml"].iter().for_each(|name| sandbox.write(name, &scenario));
        sandbox.write("pad.txt", "1:B");
        sandbox.succeeds("test --shard 1/2 --results 1.json");
        sandbox.write(file, contents);
        sandbox.succeeds("test --shard 2/2 --results 2.json");
        assert_contains(&sandbox.refuses("test --merge 1.json 2.json"), message);
    }
}

#[test]
fn a_merge_of_nothing_but_skipped_scenarios_is_no_success() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", "rom = '${NO_ROM}'\noptional = true\nframes = 1\ngolden = 'a.csv'");
    sandbox.run("test --results 1.json").with_status(2);
    assert_contains(&sandbox.refuses("test --merge 1.json"), "every scenario was skipped");
}

#[test]
fn a_screenshot_is_pinned() {
    let sandbox = toy_with("ticks = 4\ninput = '9:Left'\nscreenshot = 'a.png'");
    sandbox.fails_check("test");
    sandbox.succeeds("test --update");
    sandbox.succeeds("test");
    sandbox.write("a.toml", sandbox.read_text("a.toml").replace("9:Left", "4:Left"));
    assert_contains(&sandbox.fails_check("test").stdout, "a.png: 57344 pixels changed");
}

#[test]
fn a_scenario_pokes_and_starts_from_a_snapshot() {
    let keys = "ticks = 2\nsnapshot = 'far'\npoke = ['2: x = x * 2']\n";
    let sandbox = toy_with(&format!("{keys}expect = [{{ always = 'x == 30 * tick' }}]"));
    sandbox.succeeds("trace toy.bin --frames 11 --input 1-11:Right --save-snapshot far");
    sandbox.succeeds("test");
}

#[test]
fn a_movie_counts_frames_while_the_checks_count_ticks() {
    let expectation = "expect = [{ always = 'x == 3 * (tick >= 2) && frame == tick + 1' }]";
    let sandbox = toy_with(&format!("ticks = 4\nmovie = 'a.gmv'\n{expectation}"));
    sandbox.write("a.gmv", right_on_frame_3());
    sandbox.succeeds("test");
}

#[test]
fn results_of_format_1_still_merge_and_cannot_steer_the_terminal() {
    let sandbox = Sandbox::new();
    let results = r#"{"mdspiral_results":1,"shard":{"number":1,"count":1},"scenarios":[{
        "name":"a\u001B[2J.toml","skipped":null,"notes":[],"messages":[],"seconds":0.5,
        "failures":[{"summary":"<b>","details":"","time":2}],
        "recording":{"actual":{"columns":["tick","x"],"values":[1,0,2,3]},"expected":null,
            "first_difference":2,"screenshot":null,"differing_screenshots":null}}]}"#;
    sandbox.write("1.json", results);
    let run = sandbox.fails_check("test --merge 1.json --report 1.html");
    assert_contains(&run.stdout, r"test a\u{1b}[2J.toml ... FAILED");
    assert_contains(&sandbox.read_text("1.html"), "&lt;b&gt;");
}

#[test]
fn a_missing_rom_fails_unless_it_is_optional() {
    let sandbox = toy();
    let scenario = "rom = '${TOY_ROM}'\nframes = 1\nexpect = [{ always = 'frame == 1' }]\n";
    sandbox.write("a.toml", scenario);
    assert_contains(&sandbox.fails_check("test").stdout, "TOY_ROM is not set");
    sandbox.write("a.toml", format!("{scenario}optional = true"));
    assert_contains(&sandbox.refuses("test"), "every scenario was skipped");
    sandbox.write("b.toml", scenario.replace("${TOY_ROM}", "toy.bin"));
    assert_contains(&sandbox.succeeds("test").stdout, "1 passed; 0 failed; 1 skipped");
    let with_rom = |rom| Run::of(sandbox.command("test").env("TOY_ROM", sandbox.path(rom)));
    assert_contains(&with_rom("gone.bin").with_status(2).stderr, "gone.bin");
    assert_contains(&with_rom("toy.bin").stdout, "2 passed");
    sandbox.write("a.toml", format!("{scenario}optional = true").replace("==", "="));
    assert_contains(&sandbox.refuses("test"), "a.toml:3: ");
}

#[test]
fn a_scenario_is_proofread_even_without_its_rom() {
    let sandbox = Sandbox::new();
    for mistake in [
        "poke = ['x = 1']",
        "watch.y = 'v_player:u17'",
        "start = 'mode >'",
        "expect = [{ always = '1', at = 7 }]",
    ] {
        let keys = "rom = 'gone.bin'\noptional = true\nticks = 6\ngolden = 'a.csv'";
        sandbox.write("a.toml", format!("{keys}\n{mistake}"));
        assert_contains(&sandbox.refuses("test"), "a.toml:5: ");
    }
    for rom in ["$SONIC1", "%SONIC1%"] {
        sandbox.write("a.toml", format!("rom = '{rom}'\noptional = true\n{WALK}golden = 'a.csv'"));
        assert_contains(&sandbox.refuses("test"), "is written ${NAME}");
    }
    let sweep = "rom = 'gone.bin'\nticks = 6\nvary.n = [1]\nexpect = [{ always = 'x > {n}' }]";
    sandbox.write("a.toml", sweep);
    assert_contains(&sandbox.run("test").stdout, "1 skipped");
    sandbox.write("a.toml", sweep.replace('>', "="));
    assert_contains(&sandbox.refuses("test"), "a.toml:4: ");
}

#[test]
fn of_scenarios_that_share_a_golden_the_first_writes_it_and_the_rest_are_held_to_it() {
    let sandbox = toy_with(&format!("{WALK}golden = 'a.csv'"));
    sandbox.write("0.toml", format!("rom = 'gone.bin'\noptional = true\n{WALK}golden = 'a.csv'"));
    let keys = TOY_KEYS.replace("'toy", "'../toy");
    sandbox.write("b/same.toml", format!("{keys}{WALK}golden = '../a.csv'"));
    sandbox.write("c.toml", sandbox.read_text("a.toml").replace("2-3", "2-4"));
    let output = sandbox.fails_check("test --update").stdout;
    assert_contains(
        &output,
        "wrote a.csv: 6 rows\ntest b/same.toml ... ok\ntest c.toml ... FAILED",
    );
    sandbox.succeeds("test a.toml");
}

#[test]
fn mistakes_have_a_file_and_a_line_and_nothing_runs() {
    let sandbox = toy();
    let mistakes = [
        "ticks = 6\ngoldn = 'a.csv'",
        "ticks = 6",
        "golden = 'a.csv'",
        "ticks = 6\nframes = 6",
        "frames = 6\nlevel = 2",
        "ticks = 6.5",
        "golden = 'a.csv'\nticks = 0",
        "ticks = 6\ngolden = \"C:\\Users\\a.csv\"",
        "ticks = 6\ngolden = \"goldens\\new.csv\"",
        "ticks = 6\ngolden = 'toy.asm'",
        "ticks = 6\ngolden = 'a.csv'\ntolerance.y = 1",
        "ticks = 6\ngolden = 'a.csv'\ninput = '1-{jump}:A'",
        "ticks = 6\ngolden = 'a.csv'\nmods = ['no']",
        "ticks = 6\ngolden = 'a.csv'\npoke = [\n'1:x=1',\n'2:y=1']",
        "ticks = 6\n[[expect]]\nalways = 'lagg == 0'",
        "ticks = 6\n[[expect]]\nalways = '1'\nnever = '0'",
        "ticks = 6\n[[expect]]\nalwys = '1'",
        "ticks = 6\n[[expect]]\nalways = '1'\nwithin = [7, 9]",
        "ticks = 6\n[[expect]]\nalways = '1'\nwithin = [7]",
        "ticks = 6\n[[expect]]\nalways = '1'\nwithin = '1..5'",
        "ticks = 6\n[[expect]]\nalways = '1'\ngolden = 'a.csv'",
        "ticks = 6\nwatch.golden = 'a.csv'",
        "ticks = 6\n[expect]\nalways = '1'",
        "ticks = 6\ngolden = ''",
        "ticks = 6\ngolden = 'a.csv'\nsnapshot = 'toy.asm'",
        "ticks = 6\nexpect = [{ always = 'y > {n}' }]\nvary.n = [1]",
    ];
    for (index, keys) in mistakes.iter().enumerate() {
        sandbox.write(&format!("{index:02}.toml"), format!("{TOY_KEYS}{keys}"));
    }
    sandbox.write("no-counter.toml", "rom = 'toy.bin'\nticks = 6\nscreenshot = 'a.png'");
    sandbox.write("sound.toml", format!("{TOY_KEYS}{WALK}golden = 'sound.csv'"));
    insta::assert_snapshot!(sandbox.refuses("test"));
    sandbox.refuses("test --update");
}

#[test]
fn a_folder_is_searched_for_scenarios_only() {
    let sandbox = toy();
    sandbox.write("tests/profile.toml", "name = 'Toy'");
    sandbox.write("tests/.cache/broken.toml", "rom =");
    assert_contains(&sandbox.refuses("test tests"), "there is no scenario in tests");
    let keys = TOY_KEYS.replace("'toy", r"'..\..\toy");
    sandbox.write(
        "tests/deep/a.TOML",
        format!("\u{FEFF}{keys}{WALK}expect = [{{ always = '1' }}]").replace('\n', "\r\n"),
    );
    assert_contains(
        &sandbox.succeeds("test ./tests tests/deep").stdout,
        "1 scenario\ntest tests/deep/a.TOML ... ok",
    );
}

#[test]
fn any_number_of_jobs_gets_the_work_done() {
    let sandbox = toy();
    sandbox.write("a.toml", format!("{TOY_KEYS}{WALK}expect = [{{ always = '1' }}]"));
    assert_contains(&sandbox.succeeds("test --jobs 1000000").stdout, "1 passed");
}

#[test]
fn shards_merge_to_the_results_of_one_run() {
    let sandbox = toy();
    for limit in [9, 6, 3, 7, 8] {
        let scenario = format!(
            "{TOY_KEYS}ticks = 6\ninput = '2-3:Right 1:B'\nexpect = [{{ always = 'x < {limit}' }}]"
        );
        sandbox.write(&format!("a&{limit}.toml"), scenario);
    }
    let whole = sandbox.fails_check("test --junit whole.xml --report whole.html");
    for shard in 1..=6 {
        sandbox.run(&format!("test --shard {shard}/6 --results {shard}.json"));
    }
    let parts = "test --merge 6.json 2.json 3.json 1.json 5.json";
    let merged =
        sandbox.fails_check(&format!("{parts} 4.json --junit merged.xml --report merged.html"));
    assert_eq!(untimed(&merged.stdout), untimed(&whole.stdout));
    let junit = |name| {
        let text = sandbox.read_text(name);
        text.split(" time=\"")
            .map(|part| part.trim_start_matches(|it| "0123456789.\"".contains(it)))
            .collect::<String>()
    };
    assert_eq!(junit("merged.xml"), junit("whole.xml"));
    insta::assert_snapshot!(junit("whole.xml"));
    assert_eq!(
        sandbox.read_text("merged.html").matches("<svg").count(),
        sandbox.read_text("whole.html").matches("<svg").count()
    );
    assert_contains(&sandbox.refuses(parts), "shard 4/6 is missing");
    assert_contains(&sandbox.refuses(&format!("{parts} 5.json")), "5.json: it is shard 5/6");
    assert_contains(&sandbox.refuses("test --merge toy.nm"), "toy.nm: not a file from");
}

#[test]
fn a_first_scenario_passes_for_a_known_game_and_for_an_unknown_one() {
    let sandbox = toy();
    sandbox.succeeds("cartridge arena -o '{arena}.bin'");
    sandbox.succeeds("scenario '{arena}.bin' -o tests/arena.toml");
    sandbox.succeeds("scenario toy.bin --symbols toy.nm -o tests/toy.toml");
    assert_contains(&sandbox.refuses("scenario toy.bin -o tests/arena.toml"), "is there already");
    assert_contains(&sandbox.refuses("scenario toy.bin -o first"), "must end in .toml");
    // The toy takes Start for a trap.
    sandbox.write("tests/toy.toml", sandbox.read_text("tests/toy.toml") + "allow = ['illegal']");
    sandbox.succeeds("test --update");
    assert_contains(&sandbox.succeeds("test").stdout, "2 passed");
    assert_eq!(fs::read_dir(sandbox.path("tests")).unwrap().count(), 4);
}

#[test]
fn a_first_scenario_names_its_rom_by_a_relative_path_wherever_it_is_written() {
    let sandbox = toy();
    sandbox.write("build/toy.bin", sandbox.read("toy.bin"));
    let mut command = sandbox.command("scenario toy.bin -o ../tests/first.toml");
    Run::of(command.current_dir(sandbox.path("build"))).with_status(0);
    assert_contains(&sandbox.read_text("tests/first.toml"), "rom = \"../build/toy.bin\"");
}

#[test]
fn a_first_scenario_passes_even_if_the_player_cannot_move() {
    let sandbox = toy();
    let profile = "name = 'Toy'\n[watches]\nx_vel = '0xFF0000:i16'\n\
        [trace]\ntick = 'counter:u16'\ncolumns = ['x_vel']";
    sandbox.write("profile.toml", profile);
    sandbox.succeeds("scenario toy.bin --symbols toy.nm --profile profile.toml -o first.toml");
    // The toy takes A for a crash.
    sandbox.write("first.toml", sandbox.read_text("first.toml").replace(":A", ":Up"));
    assert_contains(&sandbox.succeeds("test --update").stdout, "wrote first.csv: 300 rows");
}

#[test]
fn one_step_of_turn_fails_a_golden_and_names_the_mods_line() {
    let sandbox = Sandbox::new();
    let scenario = "cartridge = 'arena'\nmods = [{ name = 'spiral', turn = 56 }]\n\
        input = '1-62:Right 63-72:A 76-110:A'\nticks = 120\ngolden = 'a.csv'";
    sandbox.write("a.toml", scenario);
    sandbox.succeeds("test --update");
    sandbox.write("a.toml", scenario.replace("56", "57"));
    let report = sandbox.fails_check("test").stdout;
    assert_contains(&report, "first difference at tick 76");
    let (_, after) = report.split_once("(spiral.asm:").expect(&report);
    let line: usize = after.split(')').next().unwrap().parse().unwrap();
    let source = include_str!("../../patcher/mods/spiral.asm");
    assert_contains(source.lines().nth(line - 1).unwrap(), "x_vel");
}
