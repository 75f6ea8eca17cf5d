//! Tests of building from source, through the public interface.

mod scripts;

use std::fs;

use mdspiral_build::{Build, BuildError, Settings, build};
use tempfile::TempDir;

/// The vectors and the header, so that what follows is at $200.
const HEADER: &str = "\tdc.l\t$FFFE00,$200\n\tdcb.b\t$F8,0\n\tdc.b\t\"SEGA\"\n\tdcb.b\t$FC,0\n";

/// A folder with `game.asm`, which is the header and then `code`, and further files.
fn project(code: &str, files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("game.asm"), [HEADER, code].concat()).unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn built(project: &TempDir, settings: &Settings) -> Result<Build, BuildError> {
    build(&project.path().join("game.asm"), settings)
}

fn code_of(project: &TempDir) -> Vec<u8> {
    built(project, &Settings::default()).unwrap().rom.bytes()[0x200..].to_vec()
}

#[test]
fn a_build_has_its_checksum_symbols_lines_and_inputs() {
    let code = "Start:\tnop\n\tinclude\t\"code\\jump.asm\"\nlives\tequ\t3\n";
    let project = project(code, &[("Code/Jump.asm", "; Jumps.\nJump:\trts\n")]);
    let build = built(&project, &Settings::default()).unwrap();
    assert_eq!(build.rom.header().checksum(), 0x4E71 + 0x4E75);
    assert_eq!(build.rom.header().rom_end(), 0x203);
    assert_eq!(build.inputs.len(), 2);
    assert!(build.inputs.iter().all(|path| path.is_file()));

    let game = build.game(None);
    assert_eq!(game.symbols().name_at(0x202), Some("Jump"));
    assert_eq!((game.value("lives"), game.symbols().name_at(3)), (Some(3), None));
    assert_eq!(game.source_line(0x200).unwrap().to_string(), "game.asm:5");
    let again = game.with_rom(game.rom());
    assert_eq!(again.source_line(0x203).unwrap().to_string(), "Code/Jump.asm:2");
}

#[test]
fn without_a_script_the_cpu_line_tells_the_dialect() {
    assert_eq!(code_of(&project("\tdc.w\t2^3\n", &[])), [0, 1]);
    assert_eq!(code_of(&project("\tcpu\t68000\n\tdc.w\t2^3\n", &[])), [0, 8]);
}

#[test]
fn errors_show_their_lines() {
    let error = built(&project("\tnip\n", &[]), &Settings::default()).unwrap_err().to_string();
    assert!(error.contains("game.asm has 1 error") && error.contains("game.asm:5:2"), "{error}");
}

#[test]
fn a_profile_says_how_its_disassembly_packs_the_sound_driver() {
    let code = "\tcpu 68000\nSize_of_Snd_driver_guess = 8\nmovewZ80CompSize: move.w #0,d7\n\
                \torg 0\n\tcpu z80\n\tret\n\tcpu 68000\n\torg $20C\n\tnop\n";
    let packed = [0x01, 0xC9, 0x00];
    assert_eq!(code_of(&project(code, &[]))[..7], [&[0x3E, 0x3C, 0, 3][..], &packed].concat());
}

#[test]
fn the_disassemblies_build_the_released_games() {
    let Some(folder) = mdspiral_needs::outside_folder("MDSPIRAL_SOURCES") else { return };
    for (source, crc32) in [
        ("s1disasm/sonic.asm", 0xAFE05EEE),
        ("s2disasm/s2.asm", 0x7B905383),
        ("skdisasm/s3.asm", 0x9BC192CE),
    ] {
        let build = build(&folder.join(source), &Settings::default()).unwrap();
        assert_eq!(build.rom.crc32(), crc32, "{source}");
    }
}
