//! Naming a game by its source, in scenarios and in place of a ROM.

use crate::sandbox::{Sandbox, assert_contains};
use crate::toy::toy;

const KEYS: &str = "source = '../toy.asm'\ntick = 'counter:u16'\nwatch.x = 'x:u16'\nticks = 3\n";

/// `toy.asm:N`, for the line that holds this text.
fn line_of(sandbox: &Sandbox, text: &str) -> String {
    let index = sandbox.read_text("toy.asm").lines().position(|line| line.contains(text));
    format!("toy.asm:{}", index.unwrap() + 1)
}

#[test]
fn causes_and_crashes_name_the_source_line() {
    let sandbox = toy();
    sandbox.write(
        "tests/a.toml",
        format!("{KEYS}input = '1:Right 3:A'\nexpect = [{{ never = 'x' }}]"),
    );
    let report = sandbox.fails_check("test").stdout;
    assert_contains(&report, &line_of(&sandbox, "Misread: tst.w"));
    assert_contains(&report, &line_of(&sandbox, "addq.w\t#2,(x)"));
    let crash = sandbox.fails_check("trace toy.asm --frames 9 --input 3:A").stderr;
    assert_contains(&crash, &line_of(&sandbox, "Misread: tst.w"));
}

#[test]
fn a_source_that_does_not_assemble_is_a_mistake_even_if_optional() {
    let sandbox = toy();
    sandbox.write("tests/a.toml", format!("{KEYS}optional = true\nexpect = [{{ never = 'x' }}]"));
    sandbox.write("toy.asm", sandbox.read_text("toy.asm").replace("\tnop", "\tnopp"));
    let message = sandbox.refuses("test");
    assert_contains(&message, "tests/a.toml:1: ");
    assert_contains(&message, &line_of(&sandbox, "nopp"));
}

#[test]
fn a_sweep_varies_a_constant_of_the_source() {
    let sandbox = toy();
    sandbox.write("toy.asm", sandbox.read_text("toy.asm").replace("#2,(x)", "#STRIDE,(x)"));
    let keys = "input = '1-3:Right'\nexpect = [{ eventually = 'x >= 9' }]\n\
        build.define = ['STRIDE={stride}']\nvary.stride = [1, 2, 8]";
    sandbox.write("tests/a.toml", format!("{KEYS}{keys}"));
    sandbox.succeeds("sweep tests/a.toml -o all.csv");
    assert_eq!(sandbox.read_text("all.csv"), "stride,pass,tick\n1,0,\n2,1,3\n8,1,1\n");
}

#[test]
fn every_command_takes_a_source_and_replaces_none_of_its_files() {
    let sandbox = toy();
    sandbox.write("main.asm", " include \"toy.asm\"\n incbin \"art.bin\"");
    sandbox.write("art.bin", [1, 2]);
    sandbox.write("tests/a.toml", KEYS.replace("toy", "main") + "expect = [{ never = 'x' }]");
    sandbox.succeeds("diff toy.bin main.asm -o art.bps");
    sandbox.succeeds("scenario main.asm -o first/a.toml");
    assert_contains(&sandbox.read_text("first/a.toml"), "source = \"../main.asm\"");
    assert_contains(&sandbox.succeeds("disasm main.asm --from Walk --count 1").stdout, "addq.w");
    for command in [
        "checksum main.asm -o",
        "patch main.asm --cheat 000202:4E71 -o",
        "apply main.asm art.bps -o",
        "trace main.asm --frames 1 --save-ram",
        "trace tests/a.toml --save-ram",
        "test tests --results",
    ] {
        for input in ["main.asm", "art.bin"] {
            assert_contains(&sandbox.refuses(&format!("{command} {input}")), "is an input");
        }
    }
}

#[test]
fn a_scenario_refuses_the_symbols_of_another_build() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("cartridge arena -o arena.bin");
    sandbox.write("old.nm", "00000400 T CalcSine\n");
    let keys = "rom = 'arena.bin'\nsymbols = 'old.nm'\nticks = 1\nexpect = [{ never = '0' }]";
    sandbox.write("a.toml", keys);
    assert_contains(&sandbox.refuses("test"), "a.toml:2: ");
}
