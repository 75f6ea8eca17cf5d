//! `mdspiral patch`, and the tutorial that is built on it.

use crate::sandbox::{Sandbox, assert_contains, blank_rom};

const TUTORIAL: &str = include_str!("../../docs/writing-mods.md");

fn with_arena() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.succeeds("cartridge arena -o arena.bin");
    sandbox
}

/// The tutorial's blocks of code in one language.
fn blocks(language: &str) -> Vec<&'static str> {
    let blocks = TUTORIAL.split("```").skip(1).step_by(2);
    blocks.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

fn commands(block: &'static str) -> Vec<&'static str> {
    block
        .lines()
        .map(|line| line.trim_start_matches("$ ").trim_start_matches("mdspiral "))
        .collect()
}

#[track_caller]
fn assert_jumps_twice(sandbox: &Sandbox) {
    let csv = sandbox.read_text("jump.csv");
    for row in ["tick,y_vel,used\n", "\n60,-1992,", "\n70,-1432,"] {
        assert_contains(&csv, row);
    }
    let is_unused = |row: &&str| row.ends_with(",0");
    assert_eq!(csv.lines().filter(is_unused).count(), 59);
}

#[test]
fn the_tutorial_gives_a_double_jump() {
    let sandbox = Sandbox::new();
    sandbox.write("double_jump.asm", blocks("asm")[0]);
    for command in commands(blocks("console")[0]) {
        sandbox.succeeds(command);
    }
    assert_jumps_twice(&sandbox);
}

/// Returns whether the compiler is installed.
fn compile(sandbox: &Sandbox, command: &str) -> bool {
    let words: Vec<_> = command.split(' ').collect();
    let Some(mut compiler) = mdspiral_needs::program(words[0]) else { return false };
    let status = compiler.args(&words[1..]).current_dir(sandbox.path("")).status().unwrap();
    assert!(status.success());
    true
}

#[test]
fn the_tutorial_gives_a_double_jump_in_c() {
    let sandbox = with_arena();
    sandbox.write("double_jump.c", blocks("c")[0]);
    assert_contains(&sandbox.refuses("patch arena.bin --mod double_jump.c -o a.bin"), "compile it");
    let [build, patch] = commands(blocks("console")[1])[..] else { panic!("two commands") };
    if compile(&sandbox, build) {
        sandbox.succeeds(patch);
        sandbox.succeeds(commands(blocks("console")[0])[2]);
        assert_jumps_twice(&sandbox);
    }
}

#[test]
fn a_patch_file_given_as_a_mod_is_sent_to_apply() {
    let sandbox = with_arena();
    sandbox.succeeds("patch arena.bin --mod walk -o hack.bps");
    let message = sandbox.refuses("patch arena.bin --mod hack.bps -o a.bin");
    assert_contains(&message, "hack.bps: this is a patch file, for `mdspiral apply`");
}

#[test]
fn the_stub_of_a_hook_is_not_named_after_the_mod_before_it() {
    let sandbox = with_arena();
    sandbox.write("m.asm", " hook OnGround, Mine\nMine: rts");
    sandbox.succeeds("patch arena.bin --mod m.asm -o a.bin");
    let report = sandbox.succeeds("trace a.bin --ticks 9 --stop-at Mine").stderr;
    assert_contains(&report, "Mine (m.asm:2)  from $");
    assert!(!report.contains("Mine+"), "{report}");
}

#[test]
fn c_can_copy_and_fill_memory() {
    let sandbox = with_arena();
    sandbox.write(
        "m.c",
        "void *memcpy(void *, const void *, unsigned), *memset(void *, int, unsigned);
         char text[4];
         void hook_OnGround(void) {
             char *start = memset(text, 1, 3);
             *(char *)memcpy(start + 1, \"\\2\\3\", 1) += 4;
             memset(memcpy(start, \"\\7\", 0), 7, 0);
         }",
    );
    if compile(&sandbox, "m68k-linux-gnu-gcc -m68000 -ffreestanding -c m.c") {
        sandbox.succeeds("patch arena.bin --mod m.o -o a.bin");
        let csv = sandbox.succeeds("trace a.bin --ticks 40 --watch text=text:u32").stdout;
        assert_contains(&csv, &format!("\n40,{}", 0x0106_0100));
    }
}

#[test]
fn a_mod_for_as_can_use_the_shared_half_of_the_attacks() {
    let sandbox = with_arena();
    sandbox.succeeds("mods spiral --source .");
    let source = sandbox.read_text("spiral.asm").replace("lock_on.asm", "mdspiral/lock_on.asm");
    sandbox.write("for_as.asm", format!("\tcpu 68000\n\tds.b 6\n-\tdbf d0,-\n{source}"));
    let [ours, bundled] = ["for_as.asm", "spiral"].map(|name| {
        sandbox.succeeds(&format!(
            "patch arena.bin --mod {name} --set dash=4 --set bounce=4 -o a.bin"
        ));
        sandbox.succeeds("trace a.bin --ticks 120 --input '1-62:Right 63-72:A 76-110:A'").stdout
    });
    assert_eq!(ours, bundled);
}

#[test]
fn a_dump_that_is_cut_short_is_warned_of() {
    let sandbox = with_arena();
    let rom = sandbox.read("arena.bin");
    sandbox.write("half.bin", &rom[..0x1000]);
    let messages =
        |rom| sandbox.succeeds(&format!("patch {rom} --cheat 000200:4E71 -o a.bin")).stderr;
    assert_contains(&messages("half.bin"), "half.bin seems cut short: it ends at $000FFF");
    assert_eq!(messages("arena.bin"), "");
}

#[test]
fn it_says_what_it_changed_and_where() {
    let report =
        with_arena().succeeds("patch arena.bin --mod spiral --set turn=56 -o a.bin").stdout;
    for part in [
        "mod spiral (speed=12, turn=56,",
        "hook at AfterAirControl: spiral (lock_on.asm:",
        "code of spiral",
        "RAM of spiral",
        "checksum $",
    ] {
        assert_contains(&report, part);
    }
}

#[test]
fn a_setting_goes_to_every_mod_that_has_it_or_to_one() {
    let command =
        "patch arena.bin --mod direct --mod spiral --set speed=8 --set spiral.buttons=B -o a.bin";
    let report = with_arena().succeeds(command).stdout;
    let line = |name| report.lines().find(|line| line.starts_with(name)).unwrap();
    for (name, buttons) in [("mod direct", "buttons=A+B+C,"), ("mod spiral", "buttons=B,")] {
        assert_contains(line(name), "speed=8");
        assert_contains(line(name), buttons);
    }
}

#[test]
fn a_dry_run_shows_a_disassembly_and_writes_nothing() {
    let sandbox = Sandbox::new();
    let mut rom = blank_rom(0x400);
    rom[0x200..0x20A]
        .copy_from_slice(&[0x61, 0x00, 0x00, 0x06, 0x70, 0x01, 0x70, 0x02, 0x4E, 0x75]);
    sandbox.write("game.bin", rom);
    sandbox.write("game.sym", "Main = $200\nLeaf = $208\n");
    sandbox.write("m.asm", " hook Main, Mine\nMine: rts\n dc.b 1,2\n org $206\n moveq #3,d0\n");
    let run =
        sandbox.succeeds("patch game.bin --symbols game.sym --mod m.asm --dry-run -o out.bin");
    insta::assert_snapshot!(run.stdout);
    assert_eq!(sandbox.files(), ["game.bin", "game.sym", "m.asm"]);
}

#[test]
fn a_patch_file_gives_the_same_rom() {
    let sandbox = with_arena();
    sandbox.succeeds("patch arena.bin --mod direct -o direct.bin");
    for format in ["bps", "IPS", "ups"] {
        sandbox.succeeds(&format!("patch arena.bin --mod direct -o direct.{format}"));
        sandbox.succeeds(&format!("apply arena.bin direct.{format} -o applied.bin"));
        assert!(sandbox.read("applied.bin") == sandbox.read("direct.bin"), "{format}");
    }
}

#[test]
fn a_cheat_needs_no_mod_and_no_known_game() {
    let sandbox = Sandbox::new();
    sandbox.write("game.bin", blank_rom(0x1_0000));
    sandbox.succeeds("patch game.bin --cheat scra-bjx0 -o out.bin");
    let rom = sandbox.read("out.bin");
    assert_eq!((rom.len(), &rom[0x9C76..0x9C78]), (0x1_0000, &[0x54, 0x78][..]));
}

#[test]
fn bad_input_is_named_and_leaves_no_output() {
    let sandbox = with_arena();
    sandbox.succeeds("patch arena.bin --mod spiral -o spiral.bin");
    sandbox.succeeds("cartridge field -o field.bin");
    sandbox.write("blank.bin", blank_rom(0x1000));
    sandbox.write("notes.txt", "This is no ROM.\n".repeat(100));
    sandbox.write("typo.asm", "\tmove.w\td0,obj_z(a0)\n");
    sandbox.write("profile.toml", "name = 1\n");
    let files = sandbox.files();
    let messages = [
        "notes.txt --mod spiral",
        "blank.bin --mod spiral",
        "field.bin --mod spiral",
        "blank.bin --profile sonic1 --mod direct",
        "arena.bin --profile profile.toml --mod direct",
        "spiral.bin --mod spiral",
        "arena.bin --mod spiral --mod SPIRAL",
        "arena.bin --mod spirla",
        "arena.bin --mod typo.asm",
        "arena.bin --mod distance --set turn=56",
        "arena.bin --mod spiral --set direct.speed=1",
        "arena.bin --mod spiral --set turn=128",
        "arena.bin --mod spiral --set speed=fast",
        "arena.bin --mod spiral --set target=last",
        "arena.bin --mod spiral --set buttons=Q",
        "arena.bin --cheat FFFE12:0009",
        "arena.bin --cheat 000200:0001 --cheat 000200:0002",
    ]
    .map(|arguments| {
        format!("$ {arguments}\n{}", sandbox.refuses(&format!("patch {arguments} -o out.bin")))
    });
    insta::assert_snapshot!(messages.join("\n"));
    assert_contains(&sandbox.refuses("patch arena.bin --mod gone.asm -o out.bin"), "gone.asm: ");
    assert_contains(&sandbox.refuses("patch arena.bin -o out.bin"), "--mod");
    assert_eq!(sandbox.files(), files);
}
