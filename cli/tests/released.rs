//! What users stored with a release opens, whole, in every later one.
//!
//! Each folder of `released/` was written by the release that it is named after, from our own
//! cartridges. Never regenerate one. The libretro state in it is loaded by the peers' tests.

use std::fs;
use std::path::Path;

use crate::sandbox::{Sandbox, assert_contains};

const SAVER_WATCHES: &str = "--watch starts=0x200001:u8 --watch frames=0xFF8000:u16";

fn first_release() -> Sandbox {
    let sandbox = Sandbox::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("cli/tests/released/6e862a9");
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        sandbox.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    sandbox
}

#[test]
fn scenarios_pass_with_their_profile_mod_goldens_and_picture() {
    assert_contains(
        &first_release().succeeds("test own-mod.toml cartridge.toml").stdout,
        "2 passed",
    );
}

#[test]
fn a_snapshot_plays_on_with_the_names_in_the_patched_roms_record() {
    let sandbox = first_release();
    let run = sandbox.succeeds(
        "trace patched.bin --snapshot mid-jump.snapshot --ticks 120 --input '1-120:Right 70-80:A' \
         --watch x --watch y --watch y_vel --watch used=used:u8",
    );
    assert_eq!(run.stdout, sandbox.read_text("from-snapshot.csv"));
}

#[test]
fn a_patched_rom_takes_more_mods_and_keeps_its_own() {
    let sandbox = first_release();
    sandbox.succeeds("patch patched.bin --mod direct --set buttons=C -o more.bin");
    let facts = |rom| sandbox.succeeds(&format!("info {rom}")).stdout;
    let (before, after) = (facts("patched.bin"), facts("more.bin"));
    assert_contains(&before, "double_jump");
    before
        .lines()
        .filter(|line| line.starts_with("Mod "))
        .for_each(|it| assert_contains(&after, it));
    let [before, after] = ["patched.bin", "more.bin"].map(|rom| {
        let input = "--input '1-44:Right 45-55:A 60-80:A' --watch y --watch used=used:u8";
        sandbox.succeeds(&format!("trace {rom} --ticks 80 {input}")).stdout
    });
    assert_eq!(before, after);
    assert!(after.ends_with(",255\n"));
}

#[test]
fn shards_results_merge() {
    let run = first_release().succeeds("test --merge results-1.json results-2.json");
    assert_contains(&run.stdout, "2 passed");
}

#[test]
fn a_sweeps_shards_merge_to_what_the_sweep_gives_today() {
    let sandbox = first_release();
    sandbox.succeeds("sweep sweep.toml --merge sweep-1.csv sweep-2.csv -o merged.csv");
    sandbox.succeeds("sweep sweep.toml -o again.csv");
    for name in ["merged.csv", "again.csv"] {
        assert_eq!(sandbox.read_text(name), sandbox.read_text("sweep.csv"));
    }
}

#[test]
fn save_ram_loads_from_its_file_and_from_a_snapshot() {
    let sandbox = first_release();
    let row = |start| {
        let run = sandbox.succeeds(&format!("trace saver.bin --frames 1 {SAVER_WATCHES} {start}"));
        run.stdout.lines().last().unwrap().to_owned()
    };
    assert_eq!(row("--sram saver.sram"), "1,6,0");
    assert_eq!(row("--snapshot saver.snapshot"), "11,5,10");
}

#[test]
fn patches_give_the_patched_rom() {
    let sandbox = first_release();
    for format in ["ips", "bps", "ups"] {
        sandbox.succeeds(&format!("apply arena.bin patched.{format} -o {format}.bin"));
        assert!(sandbox.read(&format!("{format}.bin")) == sandbox.read("patched.bin"), "{format}");
    }
}

#[test]
fn the_assemblers_symbol_files_give_their_names() {
    let sandbox = first_release();
    for form in ["sym", "txt", "lst"] {
        let command = format!("disasm saver.bin --symbols saver.{form} --from VBlank --count 1");
        assert_contains(&sandbox.succeeds(&command).stdout, "00021C  5278 8000");
    }
}

#[test]
fn the_libretro_cores_recordings_replay() {
    let sandbox = first_release();
    for (clock, count) in [("frames", 89), ("ticks", 66)] {
        let command = format!("trace arena.bin --{clock} {count} --input-file arena-1.{clock}.txt");
        let last_row = format!("\n{count},9880576,6567936,996,-464,0\n");
        assert_contains(&sandbox.succeeds(&command).stdout, &last_row);
    }
}
