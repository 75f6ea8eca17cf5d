use mdspiral_roms_test::Screenshot;

use crate::sandbox::assert_contains;
use crate::toy::{TOY, right_on_frame_3, toy};

/// The standard output of a trace of the toy that succeeds.
fn csv(arguments: &str) -> String {
    toy().succeeds(&format!("trace {TOY} {arguments}")).stdout
}

#[test]
fn a_script_counts_ticks_or_frames_as_the_first_column_does() {
    assert_eq!(csv("--ticks 4 --input 2-3:Right"), "tick,x\n1,0\n2,3\n3,6\n4,6\n");
    assert_eq!(csv("--frames 4 --input 3:Right"), "frame,x\n1,0\n2,0\n3,3\n4,3\n");
}

#[test]
fn a_slow_tick_has_one_row_with_its_lag_and_its_cycles() {
    let trace = csv("--ticks 3 --input 2:Up+Right --watch lag --watch cycles");
    let rows: Vec<Vec<u64>> = trace
        .lines()
        .skip(1)
        .map(|line| line.split(',').map(|it| it.parse().unwrap()).collect())
        .collect();
    assert_eq!([&rows[0][..3], &rows[1][..3], &rows[2][..3]], [[1, 0, 0], [2, 3, 1], [3, 3, 0]]);
    // 19,000 turns of a 10-cycle loop, and less than 1,000 cycles besides.
    assert!((190_000..191_000).contains(&(rows[1][3] - rows[2][3])), "{trace}");
    assert_eq!(
        csv("--ticks 3 --input 2:Up+Right --watch lag --watch cycles --no-shortcuts"),
        trace
    );
}

#[test]
fn pokes_cheats_and_reset_reach_the_game() {
    assert_eq!(csv("--ticks 3 --input 2:Right --poke 2:x=100"), "tick,x\n1,0\n2,103\n3,103\n");
    assert_eq!(csv("--ticks 2 --input 1-2:Right --cheat FF8002:0200"), "tick,x\n1,515\n2,515\n");
    assert_eq!(csv("--frames 3 --input '2:Right 3:Reset'"), "frame,x\n1,0\n2,3\n3,0\n");
    let sandbox = toy();
    let symbols = sandbox.read_text("toy.nm");
    let walk = &symbols.lines().find(|line| line.ends_with(" Walk")).unwrap()[2..8];
    // addq.w #1 becomes addq.w #7.
    let run =
        sandbox.succeeds(&format!("trace {TOY} --ticks 1 --input 1:Right --cheat {walk}:5E78"));
    assert_eq!(run.stdout, "tick,x\n1,9\n");
}

#[test]
fn input_and_watches_come_from_files_too() {
    let sandbox = toy();
    sandbox.write("walk.txt", "\u{FEFF}# two steps\r\n2:Right\r\n3:right\r\n");
    sandbox.write("data.json", r#"{"info": {"=low x": {"address": 16744451, "type": "|u1"}}}"#);
    let run =
        sandbox.succeeds(&format!("trace {TOY} --ticks 3 --input-file walk.txt --watch data.json"));
    assert_eq!(run.stdout, "tick,x,_low_x\n1,0,0\n2,3,3\n3,6,6\n");

    sandbox.write("right-on-3.gmv", right_on_frame_3());
    let run = sandbox.succeeds(&format!("trace {TOY} --frames 4 --movie right-on-3.gmv"));
    assert_eq!(run.stdout, "frame,x\n1,0\n2,0\n3,3\n4,3\n");
}

#[test]
fn a_profile_boots_the_game_and_chooses_its_level() {
    let sandbox = toy();
    let profile = "name = 'Toy'
        watches = { x = '$FF8002:u16', place = '$FF8010:u8' }
        [trace]
        columns = ['x', 'place']
        tick = '$FF8000:u16'
        start = 'x >= 9'
        boot = [{ press = 'Right' }, { when = 'x < 0', press = 'A' }]
        levels = { when = 'x == 6', poke = ['place = level'], names = { cave = 7 } }";
    sandbox.write("toy.toml", profile);
    let trace = |options| format!("trace toy.bin --profile toy.toml --ticks 1 {options}");
    let first_row =
        |options| sandbox.succeeds(&trace(options)).stdout.replace("tick,x,place\n", "");
    assert_eq!(first_row(""), "1,9,0\n");
    assert_eq!(first_row("--level CAVE --input 1:Right"), "1,12,7\n");
    assert_eq!(first_row("--level 0x10"), "1,9,16\n");
    assert_eq!(first_row("--start 'frame == 20'"), "1,0,0\n");
    assert_contains(&sandbox.refuses(&trace("--level cove")), "did you mean `cave`?");
}

#[test]
fn a_snapshot_goes_on_from_the_last_row() {
    let sandbox = toy();
    sandbox.succeeds(&format!("trace {TOY} --ticks 5 --input 1-9:Right --save-snapshot five"));
    let resume = |length| format!("trace {TOY} --snapshot five --input 1-9:Right {length}");
    assert_eq!(sandbox.succeeds(&resume("--ticks 2")).stdout, "tick,x\n1,18\n2,21\n");
    assert_eq!(sandbox.succeeds(&resume("--frames 1")).stdout, "frame,x\n7,18\n");
    assert_contains(&sandbox.refuses(&resume("--ticks 1 --region pal")), "its own console");
    sandbox.write("five", &sandbox.read("five")[..100]);
    assert_contains(&sandbox.refuses(&resume("--ticks 1")), "five: ");
}

#[test]
fn a_snapshot_brings_its_own_console() {
    let sandbox = toy();
    sandbox.succeeds("trace toy.bin --frames 1 --save-snapshot s");
    for option in ["--region pal", "--mapping flat", "--tmss", "--sram-fill 0"] {
        let message = sandbox.refuses(&format!("trace toy.bin --frames 1 --snapshot s {option}"));
        assert_contains(&message, "brings its own console");
    }
}

#[test]
fn save_ram_is_filled_saved_and_loaded() {
    let sandbox = toy();
    let boots = |options: &str| {
        sandbox
            .succeeds(&format!("trace toy.bin --frames 1 --watch boots=0x200001:u8 {options}"))
            .stdout
    };
    assert_eq!(boots(""), "frame,boots\n1,0\n");
    assert_eq!(boots("--sram-fill 0x10 --save-sram toy.srm"), "frame,boots\n1,17\n");
    assert_eq!(boots("--sram toy.srm"), "frame,boots\n1,18\n");
}

#[test]
fn the_picture_and_the_sound_are_those_of_the_run() {
    let sandbox = toy();
    let record = |name: &str, options: &str| {
        let files = format!("--screenshot {name}.png --wav {name}.wav --gif {name}.gif");
        let run = sandbox.succeeds(&format!("trace {TOY} --ticks 30 {options} {files}"));
        let picture = Screenshot::from_png(&sandbox.read(&format!("{name}.png"))).unwrap();
        let sound = sandbox.read(&format!("{name}.wav")).split_off(44);
        let peak =
            sound.as_chunks().0.iter().map(|&it| i16::from_le_bytes(it).unsigned_abs()).max();
        assert_eq!(run.stdout, csv(&format!("--ticks 30 {options}")));
        (picture.pixels()[1000], peak.unwrap(), sound.len() as f64)
    };
    let (black, silence, ntsc_bytes) = record("quiet", "");
    let ([red, green, _], tone, pal_bytes) = record("loud", "--input 29:Left --region pal");
    assert_eq!((black, red > 200, green), ([0; 3], true, 0));
    assert!(tone > silence + 500, "{tone} against {silence}");
    assert!((pal_bytes / ntsc_bytes - 1.205).abs() < 0.01);
    assert!(sandbox.read("loud.gif").starts_with(b"GIF89a"));
}

#[test]
fn a_crash_has_a_cause_and_keeps_the_rows_before_it() {
    let sandbox = toy();
    let run =
        sandbox.fails_check(&format!("trace {TOY} --ticks 9 --input '1-3:Right 3:A' -o t.csv"));
    assert_eq!(sandbox.read_text("t.csv"), "tick,x\n1,3\n2,6\n");
    insta::assert_snapshot!(run.stderr);
    sandbox.succeeds(&format!("trace {TOY} --ticks 2 --input 3:A"));
    let run = sandbox.fails_check(&format!("trace {TOY} --ticks 2 --input 2:Down"));
    assert_contains(
        &run.stderr,
        "crash in tick 2 (frame 3): access that locks up a console at $800000",
    );
}

#[test]
fn a_trap_is_a_crash_unless_it_is_allowed() {
    let arguments = format!("trace {TOY} --ticks 3 --input 2:Start");
    assert_contains(
        &toy().fails_check(&arguments).stderr,
        "crash in tick 2 (frame 3): illegal instruction",
    );
    toy().fails_check(&format!("{arguments} --allow trap,line-a"));
    toy().succeeds(&format!("{arguments} --allow illegal"));
}

#[test]
fn a_hang_is_traced_back_to_its_call() {
    let run = toy().fails_check(&format!("trace {TOY} --ticks 9 --input 2:C"));
    assert_eq!(run.stdout, "tick,x\n1,0\n2,0\n");
    assert_contains(&run.stderr, "stood still for 1800 frames after tick 2");
    let open_calls = run.stderr.split("calls under way").nth(1).unwrap();
    assert_contains(open_calls.lines().nth(1).unwrap(), "Hang  from");
}

#[test]
fn a_start_that_never_comes_shows_what_there_is_instead() {
    let run = toy().fails_check(&format!("trace {TOY} --ticks 1 --start 'x == 7'"));
    assert_contains(&run.stderr, "the start, `x == 7`, did not come within 7200 frames");
    assert_contains(&run.stderr, "now x = 0");
}

#[test]
fn kdebug_output_names_its_tick_and_input_after_the_end_is_named() {
    const UNPLAYED: &str = "note: the input from tick 4 on is never played, as the run ends at 3";
    let run = toy().succeeds(&format!("trace {TOY} --ticks 3 --input '2:B 4:B'"));
    let lines: Vec<&str> = run.stderr.lines().collect();
    assert!(
        matches!(lines[..], [UNPLAYED, "tick 2: <Hi", timer] if timer.starts_with("tick 2: timer: 1")),
        "{lines:?}"
    );
}

#[test]
fn a_run_stops_at_an_address_or_a_write() {
    let stop = |option: &str| {
        let run =
            toy().succeeds(&format!("trace {TOY} --ticks 9 --input 3:Right --dump x,2 {option}"));
        assert_eq!(run.stdout, "tick,x\n1,0\n2,0\n");
        run.stderr
    };
    insta::assert_snapshot!(stop("--stop-on-write x"));
    let at_label = stop("--stop-at Walk");
    assert!(
        at_label.starts_with("stopped in tick 3 at ") && at_label.ends_with("$FF8002  00 00\n")
    );
}

#[test]
fn the_log_has_each_instruction_of_its_tick() {
    insta::assert_snapshot!(
        toy().succeeds(&format!("trace {TOY} --ticks 3 --input 2:Right --log 2")).stderr
    );
}

#[test]
fn the_profile_accounts_for_every_cycle() {
    let sandbox = toy();
    let options = "--ticks 4 --input '2:Up 3-4:Right' --watch cycles --routines --stacks folded";
    let run = sandbox.succeeds(&format!("trace {TOY} {options}"));
    let sum_of_last = |text: &str, separator| -> u64 {
        text.lines().filter_map(|line| line.rsplit(separator).next()?.parse::<u64>().ok()).sum()
    };
    let folded = sandbox.read_text("folded");
    assert!(sum_of_last(&folded, ' ').abs_diff(sum_of_last(&run.stdout, ',')) < 30, "{folded}");
    // Two calls, each of two 16-cycle instructions and a 16-cycle return.
    assert_contains(&folded, "(main);Play;Walk 96\n");
    assert!(run.stderr.lines().nth(1).unwrap().ends_with(" 1  Toil"), "{}", run.stderr);
}

#[test]
fn two_roms_part_at_the_instruction_that_differs() {
    let sandbox = toy();
    sandbox.write("fast.asm", sandbox.read_text("toy.asm").replace("#2,(x)", "#4,(x)"));
    sandbox.succeeds("asm fast.asm -o fast.bin");
    let arguments = format!("diverge {TOY} fast.bin --input 6:Right --ticks");
    insta::assert_snapshot!(sandbox.fails_check(&format!("{arguments} 9")).stdout);
    assert_eq!(sandbox.succeeds(&format!("{arguments} 5")).stdout, "the ROMs agree up to tick 5\n");
}

#[test]
fn asking_for_what_a_run_does_not_have_is_not_met_with_silence() {
    let sandbox = toy();
    assert_contains(&sandbox.refuses("diverge toy.bin toy.bin --frames 1"), "with --watch");
    let run = sandbox.succeeds(&format!("trace {TOY} --ticks 3 --log 9"));
    assert_contains(&run.stderr, "never came to the time");
}

#[test]
fn mistakes_are_refused_before_anything_is_written() {
    let sandbox = toy();
    sandbox.write("bad.txt", "1:A\n2:Jump\n");
    let options = [
        "--ticks 1",
        "--frames 1 --input '1-5 A'",
        "--frames 1 --input-file bad.txt",
        "--frames 1 --watch x=0xFF8002",
        "--frames 1 --watch x=FF8002:u16",
        "--frames 1 --watch x=0xFF8002:word",
        "--frames 1 --watch 0xFF8002:u16",
        "--frames 1 --watch '=cmd()=0:u8'",
        "--frames 1 --watch frame=0:u8",
        "--frames 1 --watch rings",
        "--frames 1 --watch rings=v_rings:u16",
        "--frames 1 --symbols toy.nm --watch counter",
        "--frames 1 --symbols toy.nm --watch n=countr:u16",
        "--frames 1 --poke 1:u8[0xFF0000]=256",
        "--frames 1 --poke 1:u8[0x200]=1",
        "--frames 1 --region mars",
        "--frames 1 --dump 0xFFFFFF,2",
        "--ticks 1 --level ghz1",
    ];
    let refusal =
        |options| sandbox.refuses(&format!("trace toy.bin {options} -o t.csv --wav t.wav"));
    insta::assert_snapshot!(options.map(refusal).concat());
    assert_contains(&refusal("--frames 1 --screenshot no/where.png"), "cannot write no/where.png");
}
