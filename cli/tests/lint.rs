//! `mdspiral lint`, and `lint` in scenarios. The console's own tests commit each hazard.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_contains};

/// A program that does `body` once in each frame.
fn with_game(body: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let start = "\tdc.l\t$FFFE00,Start\n\torg\t$78\n\tdc.l\tVBlank\n\torg\t$100\n\tdc.b\t'SEGA'\n\torg\t$200\n\
        VBlank:\trte\nStart:\tmove.l\t#'SEGA',$A14000\n\tmove.w\t#$8124,$C00004\nMain:\tstop\t#$2300\n";
    sandbox.write("game.asm", format!("{start}{body}\n\tbra.w\tMain\n"));
    sandbox
}

fn findings(sandbox: &Sandbox, flags: &str) -> Vec<Value> {
    let run = sandbox.run(&format!("lint game.asm --frames 4 --json {flags}"));
    let report: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    let findings = report["findings"].as_array().unwrap().clone();
    run.with_status(i32::from(!findings.is_empty()));
    findings
}

fn field(findings: &[Value], name: &str) -> Value {
    findings.iter().map(|finding| finding[name].clone()).collect()
}

const TWO_MISTAKES: &str = "Wipe:\tclr.w\t$10\nAsk:\ttst.b\t$FF9000\n\tbne.s\tMain";

#[test]
fn a_finding_has_its_place_its_effect_and_its_cure() {
    let sandbox = with_game(TWO_MISTAKES);
    insta::assert_snapshot!(sandbox.fails_check("lint game.asm --frames 4").stdout);
    let found = findings(&sandbox, "");
    for (name, values) in [
        ("hazard", json!(["rom-write", "uninitialised"])),
        ("pc", json!([0x218, 0x21E])),
        ("frame", json!([2, 2])),
        ("count", json!([3, 3])),
        ("symbol", json!(["Wipe", "Ask"])),
        ("source", json!(["game.asm:11", "game.asm:12"])),
    ] {
        assert_eq!(field(&found, name), values);
    }
}

#[test]
fn hazards_can_be_chosen() {
    let sandbox = with_game(TWO_MISTAKES);
    assert_eq!(field(&findings(&sandbox, "--skip rom-write"), "symbol"), json!(["Ask"]));
    assert_eq!(field(&findings(&sandbox, "--only ROM-write,stack"), "symbol"), json!(["Wipe"]));
    assert_eq!(findings(&sandbox, "--only stack").len(), 0);
    assert_contains(&sandbox.refuses("lint game.asm --frames 1 --only stak"), "no hazard `stak`");
}

#[test]
fn what_a_snapshot_hides_is_not_passed_as_checked() {
    let sandbox = with_game(TWO_MISTAKES);
    sandbox.succeeds("trace game.asm --frames 1 --save-snapshot one.state");
    let message = sandbox.refuses("lint game.asm --frames 1 --snapshot one.state");
    assert_contains(&message, "--skip uninitialised,tmss");
    assert_eq!(findings(&sandbox, "--snapshot one.state --skip uninitialised,tmss").len(), 1);
}

#[test]
fn a_crash_fails_it() {
    let run = with_game("\tillegal").fails_check("lint game.asm --frames 4 --json");
    assert_contains(&run.stdout, r#""failure": "crash in frame 2: illegal"#);
}

#[test]
fn a_quirk_is_known_wherever_its_code_moves_and_nowhere_else() {
    let profile =
        "[quirks.old]\nhazard = 'rom-write'\nwhy = 'Harmless.'\nfind = ['7007 <here> 4250']\n";
    for padding in [0, 6] {
        let old = format!(
            "\tsuba.l\ta0,a0\n\trept\t{padding}\n\tnop\n\tendr\n\tmoveq\t#7,d0\nOld:\tclr.w\t(a0)"
        );
        let sandbox = with_game(&format!("{old}\nNew:\tclr.w\t(a0)"));
        sandbox.write("game.toml", profile);
        assert_eq!(field(&findings(&sandbox, "--profile game.toml"), "symbol"), json!(["New"]));
        let run = sandbox.fails_check("lint game.asm --frames 4 --profile game.toml --quirks");
        assert_contains(&run.stdout, "Harmless.");

        let own =
            |hazard| format!("{profile}[quirks.new]\nhazard = '{hazard}'\nwhy = ''\nat = 'New'\n");
        for (hazard, count) in [("rom-write", 0), ("stack", 1)] {
            sandbox.write("game.toml", own(hazard));
            assert_eq!(findings(&sandbox, "--profile game.toml").len(), count);
        }
        sandbox.write("game.toml", own("rom"));
        assert_contains(
            &sandbox.refuses("lint game.asm --frames 4 --profile game.toml"),
            "quirk `new`",
        );
    }
}

#[test]
fn it_is_a_check_of_scenarios_and_sweeps() {
    let sandbox = with_game(TWO_MISTAKES);
    let write = |rest: &str| sandbox.write("it.toml", format!("source = 'game.asm'\n{rest}\n"));
    write("frames = 4\nlint = true");
    assert_contains(
        &sandbox.fails_check("test it.toml").stdout,
        "rom-write at $000218 Wipe (game.asm:11)",
    );
    write("frames = 4\nlint = '-rom-write, -uninitialised'");
    sandbox.succeeds("test it.toml");
    write("frames = 4\nlint = false");
    assert_contains(&sandbox.refuses("test it.toml"), "checks nothing");
    write("frames = '{n}'\nlint = true\n[vary]\nn = [1, 2]");
    sandbox.run("sweep it.toml -o out.csv");
    let passed = |line: &str| line.split(',').nth(1).unwrap().to_owned();
    let table = sandbox.read_text("out.csv");
    assert_eq!(table.lines().skip(1).map(passed).collect::<Vec<_>>(), ["1", "0"], "{table}");
}

#[test]
fn ram_holds_what_it_is_filled_with() {
    let sandbox = with_game("");
    let value = |fill: &str| {
        let flags = format!("--frames 1 --watch v=$FF9000:u32 --ram-fill {fill}");
        sandbox.succeeds(&format!("trace game.asm {flags}")).stdout
    };
    assert_eq!(value("0xFF"), "frame,v\n1,4294967295\n");
    assert_eq!(value("noise"), value("Noise:1"));
    assert_ne!(value("noise"), value("noise:2"));
    assert_contains(&sandbox.refuses("trace game.asm --frames 1 --ram-fill 256"), "noise:SEED");
    sandbox.write(
        "it.toml",
        "source = 'game.asm'\nframes = 1\nram_fill = 7\n[[expect]]\nalways = 'u8[$FF9000] == 7'\n",
    );
    sandbox.succeeds("test it.toml");
}

#[test]
fn our_cartridges_have_no_finding() {
    let sandbox = Sandbox::new();
    for name in ["arena", "field"] {
        sandbox.succeeds(&format!("cartridge {name} -o game.bin"));
        sandbox.succeeds(
            "lint game.bin --ticks 400 --input '1-300:Right 60-70:A 200-210:B 301-400:Left'",
        );
    }
}
