use std::fs;

use crate::sandbox::{Run, Sandbox, assert_contains, blank_rom};

fn sandbox_with_rom() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("game.bin", blank_rom(0x400));
    sandbox
}

#[test]
fn a_closed_pipe_changes_neither_verdict_nor_messages() {
    let sandbox = sandbox_with_rom();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::of(sandbox.command("checksum game.bin").stdout(writer)).with_status(1);
    assert_eq!(run.stderr, "");
}

#[test]
fn output_files_have_ordinary_permissions() {
    let sandbox = sandbox_with_rom();
    sandbox.succeeds("checksum game.bin -o fixed.bin");
    let permissions = |name| fs::metadata(sandbox.path(name)).unwrap().permissions();
    assert_eq!(permissions("fixed.bin"), permissions("game.bin"));
    assert_eq!(sandbox.files(), ["fixed.bin", "game.bin"]);
}

#[test]
fn a_place_that_cannot_be_written_is_named() {
    let sandbox = sandbox_with_rom();
    sandbox.write("folder/kept.txt", "kept");
    assert_contains(&sandbox.refuses("checksum game.bin -o no/a.bin"), "cannot write no/a.bin");
    assert_contains(&sandbox.refuses("checksum game.bin -o folder"), "cannot write folder");
    assert_eq!(sandbox.read_text("folder/kept.txt"), "kept");
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let sandbox = sandbox_with_rom();
    let mut permissions = fs::metadata(sandbox.path("game.bin")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(sandbox.path("game.bin"), permissions).unwrap();
    assert_contains(&sandbox.refuses("checksum game.bin -o game.bin"), "read-only");
    assert_eq!(sandbox.read("game.bin"), blank_rom(0x400));
}

#[test]
fn an_escape_character_in_a_file_is_spelt_out() {
    let sandbox = sandbox_with_rom();
    sandbox.write("a.asm", " bad\x1B[2J\n inform 1,\"\x1B[2J\"");
    sandbox.write("a.toml", "\"\\u001B[2J\" = 1");
    for command in ["asm a.asm -o a.bin", "info game.bin --profile a.toml", "test a.toml"] {
        let message = sandbox.refuses(command);
        assert!(!message.contains('\x1B') && message.contains("[2J"), "{message}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_blamed_on_the_file() {
    let sandbox = sandbox_with_rom();
    for flag in ["-o", "--wav", "--gif", "--screenshot", "--save-snapshot"] {
        let message = sandbox.refuses(&format!("trace game.bin --frames 9 {flag} /dev/full"));
        assert_contains(&message, "cannot write /dev/full");
    }
}
