//! `--elf` of `asm` and `patch`, as the real GDB reads it.

use crate::sandbox::{Run, Sandbox, assert_contains};

const GAME: &str = "\
lives\tequ\t$FFFFFE12
\tdc.l\t0,Start
\torg\t$100
\tdc.b\t\"SEGA\"
\torg\t$200
Start:
Entry:\tbsr.w\tDie
\tbra.s\tStart
\tinclude\t\"my code/die.asm\"
";
const DIE: &str = "; Takes a life.\nDie:\tsubq.b\t#1,(lives).w\n\trts\n";

/// What GDB prints for these commands, when it is started in another folder than the sources'.
fn gdb(sandbox: &Sandbox, elf: &str, commands: &[&str]) -> Option<String> {
    let mut gdb = mdspiral_needs::program("gdb-multiarch")?;
    gdb.args(["-batch", "-nx"]).arg(sandbox.path(elf));
    gdb.args(commands.iter().flat_map(|command| ["-ex", command]));
    let run = Run::of(&mut gdb).with_status(0);
    assert_eq!(run.stderr, "");
    Some(run.stdout)
}

fn with_game() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("src/game.asm", GAME);
    sandbox.write("src/my code/die.asm", DIE);
    sandbox.succeeds("asm src/game.asm -o game.bin --elf game.elf");
    sandbox
}

#[test]
fn gdb_finds_the_labels_lines_and_code_of_an_assembly() {
    let commands = [
        "break die.asm:3",
        "break Entry",
        "break Die",
        "info line *0x204",
        "list die.asm:2,2",
        "print/x &lives",
        "x/i Start",
    ];
    let Some(text) = gdb(&with_game(), "game.elf", &commands) else { return };
    for part in [
        "Breakpoint 1 at 0x20a: file my code/die.asm, line 3.",
        "Breakpoint 2 at 0x200: file game.asm, line 7.",
        "Breakpoint 3 at 0x206: file my code/die.asm, line 2.",
        "Line 8 of \"game.asm\" starts at address 0x204",
        "subq.b\t#1,(lives).w",
        "= 0xfffffe12",
        "bsrw 0x206 <Die>",
    ] {
        assert_contains(&text, part);
    }
}

#[test]
fn the_elf_file_serves_as_a_symbol_file() {
    let text = with_game().succeeds("disasm game.bin --symbols game.elf --from Die").stdout;
    assert_contains(&text, "Die:\n\tsubq.b  #1,(lives).w");
}

#[test]
fn gdb_finds_the_lines_of_a_mod() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("cartridge arena -o arena.bin");
    sandbox.write("mods/extra.asm", "; A routine.\nExtra:\tmoveq\t#77,d0\n\trts\n");
    sandbox.succeeds("patch arena.bin --mod mods/extra.asm -o new.bin --elf new.elf");
    sandbox.refuses("patch arena.bin --mod mods/extra.asm -o new.bin --elf arena.bin");
    let commands = ["break Extra", "list extra.asm:2,2", "x/i Extra"];
    let Some(text) = gdb(&sandbox, "new.elf", &commands) else { return };
    for part in ["mods/extra.asm, line 2.", "Extra:\tmoveq\t#77,d0", "moveq #77,%d0"] {
        assert_contains(&text, part);
    }
}
