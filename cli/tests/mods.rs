//! `mdspiral mods`.

use crate::sandbox::{Sandbox, assert_contains};

#[test]
fn it_lists_the_bundled_mods_with_their_defaults_and_ranges() {
    let list = Sandbox::new().succeeds("mods").stdout;
    let words = list.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in ["direct Homing", "ticks=29 1..32767", "distance Homing", "turn=64 0..127"] {
        assert_contains(&words, part);
    }
}

#[test]
fn it_describes_a_mod_in_a_file_and_keeps_its_text_harmless() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.asm", " summary \"Red\x1B[31m\"\nloud setting on, off|on\n jsr Unknown\n");
    let description = sandbox.succeeds("mods mine.asm").stdout;
    assert_eq!(description, "mine  Red\\u{1b}[31m\n  loud=on         off|on\n");
}

#[test]
fn the_source_patches_like_the_bundled_mod() {
    let sandbox = Sandbox::new();
    let report = sandbox.succeeds("mods spiral --source src").stdout;
    for (disassembly, place) in
        [("s1", "Sonic_MdJump2"), ("s2", "Obj01_MdJump"), ("sk", "Sonic_MdJump,")]
    {
        assert_contains(&report, &format!("under {place}"));
        let source = sandbox.read_text(&format!("src/spiral_{disassembly}disasm.asm"));
        assert_contains(&source, "spiral_AfterAirControl:");
    }
    sandbox.succeeds("cartridge arena -o arena.bin");
    sandbox.succeeds("patch arena.bin --mod spiral -o bundled.bin");
    sandbox.succeeds("patch arena.bin --mod src/spiral.asm -o own.bin");
    assert!(sandbox.read("own.bin") == sandbox.read("bundled.bin"));

    sandbox.write("src/in_as.asm", " cpu 68000\n include \"spiral.asm\"\n");
    assert_contains(
        &sandbox.succeeds("patch arena.bin --mod src/in_as.asm --dry-run").stdout,
        "Steer:",
    );
}

#[test]
fn edited_source_is_replaced_only_by_force() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("mods direct --source .");
    sandbox.succeeds("mods distance --source .");
    sandbox.write("lock_on.asm", "; mine");
    assert_contains(&sandbox.refuses("mods spiral --source ."), "lock_on.asm exists and differs");
    assert!(!sandbox.path("spiral.asm").exists());
    sandbox.succeeds("mods spiral --source . --force");
    assert_contains(&sandbox.read_text("lock_on.asm"), "LockOn:");
}
