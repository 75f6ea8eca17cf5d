use crate::sandbox::{Run, Sandbox, assert_contains};
use crate::toy::{TOY, TOY_KEYS, toy};

fn toy_with_scenarios() -> Sandbox {
    let sandbox = toy();
    let scenario = format!("{TOY_KEYS}ticks = 3\nexpect = [{{ always = '1' }}]\n");
    sandbox.write("a.toml", format!("{scenario}golden = 'a.csv'\ninput_file = 'pad.txt'"));
    sandbox.write("s.toml", format!("{scenario}vary.n = [1, 2]\ninput = '{{n}}:Right'"));
    sandbox.write("pad.txt", "1:Right");
    sandbox.succeeds("test --update --results all.json");
    sandbox
}

#[test]
fn no_output_replaces_an_input() {
    let sandbox = toy_with_scenarios();
    sandbox.write("mine.asm", " org $200\n incbin \"nop.bin\"");
    sandbox.write("nop.bin", [0x4E, 0x71]);
    sandbox.write("a.svg", sandbox.read("a.csv"));
    sandbox.succeeds("patch toy.bin --mod mine.asm -o mine.bps");
    let trace = format!("trace {TOY} --ticks 3 --input-file pad.txt");
    for (command, input) in [
        (format!("{trace} --screenshot"), "toy.bin"),
        (format!("{trace} --stacks"), "./toy.nm"),
        (format!("{trace} -o"), "pad.txt"),
        ("test --report".into(), "a.toml"),
        ("test --junit".into(), "a.csv"),
        ("test --results".into(), "toy.bin"),
        ("test --merge all.json --report".into(), "all.json"),
        ("sweep s.toml -o s.csv --report".into(), "s.toml"),
        ("sweep s.toml -o".into(), "toy.bin"),
        ("patch toy.bin --mod mine.asm -o".into(), "mine.asm"),
        ("patch toy.bin --mod mine.asm --symbols toy.nm -o".into(), "toy.nm"),
        ("patch toy.bin --mod mine.asm -o".into(), "nop.bin"),
        ("plot a.svg -o".into(), "a.svg"),
        ("apply toy.bin mine.bps -o".into(), "mine.bps"),
        ("checksum toy.bin --symbols toy.nm -o".into(), "toy.nm"),
    ] {
        let before = sandbox.read(input);
        assert_contains(&sandbox.refuses(&format!("{command} {input}")), "is an input");
        assert!(sandbox.read(input) == before, "{command}");
    }
}

#[test]
fn a_rom_may_replace_the_one_that_it_is_made_from_but_no_archive() {
    let sandbox = toy();
    sandbox.succeeds("patch toy.bin --cheat 000202:4E71 -o toy.ips");
    for command in [
        "apply toy.bin toy.ips",
        "patch toy.bin --cheat 000200:4E71",
        "checksum toy.bin",
        "cartridge arena",
    ] {
        assert_contains(&sandbox.refuses(&format!("{command} -o toy.ZIP")), "cannot end in .zip");
        assert_contains(&sandbox.refuses(&format!("{command} -o -")), "only `trace -o`");
        sandbox.succeeds(&format!("{command} -o toy.bin"));
    }
}

#[test]
fn outputs_that_clash_or_cannot_be_written_are_refused_before_the_work() {
    let sandbox = toy_with_scenarios();
    for [command, other] in [
        [&format!("trace {TOY} --ticks 3 -o out"), "--wav"],
        ["test --junit out", "--report"],
        ["sweep s.toml -o out", "--report"],
    ] {
        assert_contains(&sandbox.refuses(&format!("{command} {other} ./out")), "two outputs");
        assert_contains(&sandbox.refuses(&format!("{command} {other} no/out")), "write no/out");
    }
}

#[test]
fn an_update_replaces_nothing_but_a_pinned_file() {
    let sandbox = toy_with_scenarios();
    for pins in [
        "golden = 'toy.bin'",
        "golden = './b.toml'",
        "screenshot = 'toy.nm'",
        "golden = 'b.out'\nscreenshot = 'b.out'",
    ] {
        sandbox.write("b.toml", format!("{TOY_KEYS}ticks = 3\n{pins}"));
        let message = sandbox.refuses("test b.toml --update");
        assert_contains(&message, "b.toml:6: the scenario uses");
    }
}

#[test]
fn files_are_written_even_if_nobody_reads_the_trace_to_its_end() {
    let sandbox = toy();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = sandbox.command(&format!("trace {TOY} --ticks 2000 --save-ram ram.bin"));
    Run::of(command.stdout(writer)).with_status(0);
    assert_eq!(sandbox.read("ram.bin").len(), 0x1_0000);
}

#[test]
fn a_closed_pipe_does_not_hide_a_later_crash() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let sandbox = toy();
    let mut command = sandbox.command(&format!("trace {TOY} --ticks 3000 --input 2999:A"));
    assert_contains(&Run::of(command.stdout(writer)).with_status(1).stderr, "crash in tick 2999");
}

#[test]
fn a_name_that_promises_another_format_is_refused() {
    let sandbox = toy_with_scenarios();
    sandbox.succeeds("patch toy.bin --cheat 000202:4E71 -o toy.ips");
    let trace = format!("trace {TOY} --ticks 3");
    for command in [
        format!("{trace} -o x.json"),
        format!("{trace} --screenshot x.JPG"),
        format!("{trace} --gif x.mp4"),
        format!("{trace} --wav x.mp3"),
        format!("{trace} --stacks x.svg"),
        format!("{trace} --save-snapshot x.png"),
        "test --junit x.html".into(),
        "test --report x.pdf".into(),
        "test --results x.xml".into(),
        "sweep s.toml -o x.xlsx".into(),
        "patch toy.bin --cheat 000202:4E71 -o x.xdelta".into(),
        "apply toy.bin toy.ips -o x.bps".into(),
        "checksum toy.bin -o x.smd".into(),
        "asm toy.asm -o x.asm".into(),
    ] {
        assert_contains(&sandbox.refuses(&command), "so its name cannot end in");
    }
    sandbox.succeeds(&format!("{trace} -o x.txt --screenshot x --save-ram x.bin"));
}

#[cfg(target_os = "linux")]
#[test]
fn streams_are_written_to_and_never_replaced() {
    let sandbox = toy_with_scenarios();
    sandbox.write("log.txt", "earlier\n");
    let log = std::fs::File::options().append(true).open(sandbox.path("log.txt")).unwrap();
    Run::of(sandbox.command("sweep s.toml -o /dev/stdout").stdout(log)).with_status(0);
    assert_eq!(sandbox.read_text("log.txt"), "earlier\nn,pass,tick\n1,1,\n2,1,\n");
    sandbox.succeeds("sweep s.toml -o /dev/null --report s.html");
    assert_contains(&sandbox.read_text("s.html"), "n = 2: 1 of 1 pass");
}

#[test]
fn a_dash_is_standard_output() {
    assert_eq!(toy().succeeds(&format!("trace {TOY} --ticks 1 -o -")).stdout, "tick,x\n1,0\n");
}

#[cfg(unix)]
#[test]
fn an_interrupted_trace_leaves_no_file() {
    use std::os::unix::process::ExitStatusExt;

    use signal_hook::consts::{SIGINT, SIGTERM};

    let sandbox = toy();
    let files = sandbox.files();
    let endless = format!("trace {TOY} --ticks 4000000000 -o t.csv --save-ram ram.bin");
    for signal in [SIGINT, SIGTERM] {
        let mut child = sandbox.command(&endless).spawn().unwrap();
        while sandbox.files().len() < files.len() + 2 {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        let kill = format!("kill -{signal} {}", child.id());
        Run::of(std::process::Command::new("sh").args(["-c", &kill])).with_status(0);
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!(sandbox.files(), files);
    }
}
