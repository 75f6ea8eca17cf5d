use std::process::Stdio;
use std::time::Duration;

use crate::sandbox::{Sandbox, assert_contains};
use crate::toy::{TOY_KEYS, toy};

/// The toy walks 3 a tick, so it arrives at tick `start + goal - 1` if it walks for long enough.
const WALKS: &str = "
input = '{start}-{start+steps-1}:Right'
ticks = '{start+6}'
region = '{region}'
expect = [{ eventually = 'x >= {goal*3}' }, { always = 'x < 15' }]
[vary]
start = '1..40'
steps = '1..5'
goal = [2, 1, 4]
region = ['ntsc', 'pal']
";

fn walks() -> Sandbox {
    let sandbox = toy();
    sandbox.write("s.toml", format!("{TOY_KEYS}{WALKS}"));
    sandbox
}

fn expected_walks() -> String {
    let mut csv = "start,steps,goal,region,pass,tick\n".to_owned();
    for (start, steps) in (1..=40).flat_map(|start| (1..=5).map(move |steps| (start, steps))) {
        for goal in [2, 1, 4] {
            let tick = if goal <= steps { (start + goal - 1).to_string() } else { String::new() };
            let pass = u8::from(goal <= steps && steps < 5);
            csv.extend(
                ["ntsc", "pal"].map(|it| format!("{start},{steps},{goal},{it},{pass},{tick}\n")),
            );
        }
    }
    csv
}

#[test]
fn shared_snapshots_give_each_combination_its_own_result() {
    let sandbox = walks();
    let run = sandbox.succeeds("sweep s.toml -o all.csv --report all.html --jobs 3");
    assert_eq!(sandbox.read_text("all.csv"), expected_walks());
    assert_eq!(run.stderr, "640 of 1200 combinations passed\n");
    assert!(!sandbox.path("all.csv.partial").exists());
    assert_contains(&sandbox.run("test").stdout, "s.toml ... skipped, it is a sweep");
}

#[test]
fn shards_merge_to_the_file_of_one_run() {
    let sandbox = walks();
    for shard in 1..=7 {
        sandbox.succeeds(&format!("sweep s.toml --shard {shard}/7 -o {shard}.csv"));
    }
    let merge = "sweep s.toml -o all.csv --merge 7.csv 1.csv 3.csv 2.csv 6.csv 5.csv";
    assert_contains(
        &sandbox.refuses(merge),
        "no part has the row for start = 18, steps = 1, goal = 4",
    );
    assert_contains(&sandbox.refuses(&format!("{merge} 4.csv 2.csv")), "2.csv: there are two rows");
    sandbox.write("2.csv", sandbox.read_text("2.csv").replace('\n', "\r\n"));
    assert_contains(&sandbox.refuses(&format!("{merge} 4.csv 2.csv")), "2.csv: there are two rows");
    assert_contains(
        &sandbox.refuses(&format!("{merge} toy.nm")),
        "toy.nm: expected this sweep's header",
    );
    sandbox.write("4.csv", format!("\u{FEFF}{}", sandbox.read_text("4.csv").replace('\n', "\r\n")));
    sandbox.succeeds(&format!("{merge} 4.csv"));
    assert_eq!(sandbox.read_text("all.csv"), expected_walks());
}

#[test]
fn shards_that_a_spreadsheet_has_saved_again_merge() {
    let sandbox = walks();
    sandbox.succeeds("sweep s.toml --shard 1/2 -o 1.csv");
    sandbox.succeeds("sweep s.toml --shard 2/2 -o 2.csv");
    let clean = sandbox.read_text("2.csv");
    let (header, rows) = clean.split_once('\n').unwrap();
    let each_line = |change: fn(&str) -> String| clean.lines().map(change).collect::<String>();
    for saved in [
        format!("sep=;\n{}", clean.replace(',', ";")),
        format!("Second half\n\n{}\n\t\t\n", clean.replace(',', "\t")),
        format!("{}\n{}", header.to_uppercase(), Vec::from_iter(rows.lines().rev()).join("\n")),
        clean.replace(",1,", ",1.0,").replace("ntsc", "NTSC"),
        each_line(|line| format!("\"{}\",\r", line.replace(',', "\",\""))),
        each_line(|line| Vec::from_iter(line.rsplit(',')).join(", ") + "\n"),
    ] {
        sandbox.write("2.csv", saved);
        sandbox.succeeds("sweep s.toml --merge 1.csv 2.csv -o all.csv");
        assert_eq!(sandbox.read_text("all.csv"), expected_walks());
    }
}

#[test]
fn shards_of_another_scenario_or_rom_do_not_merge() {
    let sandbox = toy();
    let keys = "ticks = '{n}'\nexpect = [{ never = 'x' }]\nvary.n = [1, 2]";
    sandbox.write("s.toml", format!("{TOY_KEYS}{keys}"));
    sandbox.write("other.toml", sandbox.read_text("s.toml").replace("never", "always"));
    sandbox.succeeds("sweep s.toml --shard 1/2 -o 1.csv");
    let merge = |scenario| {
        sandbox.succeeds(&format!("sweep {scenario} --shard 2/2 -o 2.csv"));
        sandbox.refuses("sweep s.toml --merge 1.csv 2.csv -o all.csv")
    };
    assert_contains(&merge("other.toml"), "different versions of the scenario");
    sandbox.write("toy.bin", [sandbox.read("toy.bin"), vec![0; 2]].concat());
    assert_contains(&merge("s.toml"), "1.csv and 2.csv were made from different ROMs");
}

/// Starts a sweep whose last combination would run for ever, and kills it when it gets there.
/// Until then, a second sweep must stay away from its output.
fn interrupt(sandbox: &Sandbox) -> String {
    let mut child =
        sandbox.command("sweep s.toml -o all.csv").stderr(Stdio::null()).spawn().unwrap();
    let progress = || std::fs::read_to_string(sandbox.path("all.csv.partial")).unwrap_or_default();
    while !progress().contains("\n30,") {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(10));
    }
    let second = sandbox.run("sweep s.toml --shard 1/4 -o all.csv");
    child.kill().unwrap();
    child.wait().unwrap();
    assert_contains(&second.with_status(2).stderr, "another sweep is writing this output");
    assert!(!sandbox.path("all.csv").exists());
    progress()
}

#[test]
fn an_interrupted_sweep_resumes_unless_a_file_that_it_reads_has_changed() {
    let sandbox = toy();
    let keys = "ticks = '{n}'\nexpect = [{ eventually = 'tick == {n}' }]\nvary.n = [10, 20, 30, 4000000000]";
    sandbox.write("s.toml", format!("{TOY_KEYS}input_file = 'pad.txt'\n{keys}"));
    sandbox.write("pad.txt", "1:B");
    let mut progress = interrupt(&sandbox);
    // A row that is kept stays as it is, so this one shows that it was. The last is cut short.
    let marked = progress.replace("10,1,10", "10,0,77");
    sandbox
        .write("all.csv.partial", marked.replace("30,1,30\n", "20,1,2").replace("20,1,20\n", ""));
    assert_eq!(interrupt(&sandbox), marked);

    for file in ["toy.bin", "pad.txt"] {
        sandbox.write(
            "all.csv.partial",
            progress.replace("10,1,10", "10,0,77").replace("30,1,30\n", ""),
        );
        sandbox.write(file, [sandbox.read(file), b"\n2:Right".into()].concat());
        progress = interrupt(&sandbox);
        assert_contains(&progress, "\n10,1,10\n20,1,20\n");
    }
}

#[test]
fn a_crash_is_a_result_and_text_stays_text() {
    let sandbox = toy();
    let keys = "ticks = 3\ninput = '2:{button}'\nexpect = [{ always = '1 {note}' }]\n\
        vary = { button = ['B', 'A'], note = ['==1'] }";
    sandbox.write("s.toml", format!("{TOY_KEYS}{keys}"));
    let run = sandbox.succeeds("sweep s.toml -o all.csv --report all.html");
    assert_eq!(sandbox.read_text("all.csv"), "button,note,pass,tick\nB,'==1,1,\nA,'==1,0,\n");
    assert_contains(
        &run.stderr,
        "1 crashed or stalled, the first with button = A, note = ==1: crash",
    );
}

#[test]
fn mistakes_are_found_before_anything_runs() {
    let sandbox = toy();
    let mistakes = [
        "",
        "vary.n = '9..1'",
        "vary.n = '1-9'",
        "vary.n = [1, 1]",
        "vary.pass = [1]",
        "vary = { a = '1..10000', b = '1..1001' }",
        "vary.n = [1]\ngolden = 'a.csv'",
        "vary.n = [1]\ninput = '{n}-{m}:A'",
        "vary = { n = [1], m = [2] }\ninput = '{n}:A'",
        "vary.n = '1..9'\ninput = '{n}-5:A'",
        "vary = { a = '1..5', b = '5..9', c = '0..2' }\ninput = '{a+c}-{b}:A'",
        "vary.n = '1..9'\npoke = ['{abs(n-5)}:x=1']",
        "vary.n = ['pal', 'secam']\nregion = '{n}'",
    ];
    let refusal = |keys| {
        sandbox
            .write("s.toml", format!("{TOY_KEYS}ticks = 9\nexpect = [{{ always = '1' }}]\n{keys}"));
        sandbox.refuses("sweep s.toml -o all.csv")
    };
    insta::assert_snapshot!(mistakes.map(refusal).concat());

    let keys = "mods = [{ name = 'spiral', speed = '{abs(n-2)}' }]\nvary.n = '1..3'";
    let arena = "cartridge = 'arena'\nticks = 9\nexpect = [{ always = '1' }]";
    sandbox.write("s.toml", format!("{arena}\n{keys}"));
    assert_contains(&sandbox.refuses("sweep s.toml -o all.csv"), "(with n = 2)");
}
