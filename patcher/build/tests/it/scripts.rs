//! Options that come from a build script.

use mdspiral_build::Settings;

use crate::{built, code_of, project};

const UNALIGNED: &str = "\tdc.b\tDebug\n\tdc.w\t2\n\tdc.b\t3\n";

#[test]
fn a_batch_file_gives_the_switches_of_its_first_call_on_the_source() {
    let script = "@echo off\r\nREM asm68k /e Debug=9 game.asm\r\nset /a Debug=1\r\n\
                  if \"%1\"==\"-d\" set Debug=7\r\n\
                  asm68k /p /e Debug=8 sound.asm, sound.bin\r\n\
                  IF EXIST x \"My Tools\\ASM68K.exe\" /k /p /o ae-,c+ /e Debug=%debug% \
                  GAME.asm, game.bin >errors.txt, , game.lst\r\n\
                  fixheadr.exe game.bin\r\nif not x==y if exist game.bin move game.bin out.bin\r\n\
                  asm68k /p /e Debug=6 game.asm, debug.bin\r\n";
    let project = project(UNALIGNED, &[("Build.bat", script)]);
    assert_eq!(code_of(&project), [1, 0, 2, 3]);
    let build = built(&project, &Settings::default()).unwrap();
    assert!(build.warnings.is_empty(), "{:?}", build.warnings);
    assert!(build.inputs.iter().any(|path| path.ends_with("Build.bat")));

    let settings = Settings { defines: vec!["Debug=5".into()], ..Settings::default() };
    assert_eq!(built(&project, &settings).unwrap().rom.bytes()[0x200..], [5, 0, 2, 3]);
}

#[test]
fn as_ignores_letter_case_unless_the_script_gives_u() {
    let code = "Here:\tdc.w\there\n";
    assert_eq!(code_of(&project(code, &[("build.bat", "as\\asw -xx %flags% game.asm")])), [2, 0]);
    let exact = project(code, &[("build.bat", "as\\asw -xx -U game.asm")]);
    assert!(built(&exact, &Settings::default()).is_err());
}

#[test]
fn a_step_that_is_left_out_is_named() {
    let script = "asm68k /p game.asm, game.bin\ntools\\pack.exe driver.z80 game.bin\n";
    let build = built(&project("\tnop\n", &[("build.bat", script)]), &Settings::default()).unwrap();
    assert!(build.warnings[0].contains("change the ROM with pack,"), "{:?}", build.warnings);
}

#[test]
fn pointers_are_corrected_as_by_fixpointer() {
    let code = "Table:\tdc.w 6,$10,$20\nPointers:\tdc.l 1,2,3\n";
    let arguments = "game.h game.bin  Gone Table 0 0 1  Pointers Table $1 4 0x2";
    let batch = format!("asw game.asm\nIF EXIST game.bin \"win32/fixpointer\" {arguments}");
    let lua = format!("assemble_file('game.asm')\nos.execute(tools.fixpointer .. ' {arguments}')");
    for script in [("build.bat", &*batch), ("build.lua", &lua)] {
        let build = built(&project(code, &[script]), &Settings::default()).unwrap();
        assert_eq!(build.rom.bytes()[0x206..], [0, 0, 0, 1, 0, 0, 2, 0x10, 0, 0, 2, 0x20]);
        assert!(build.warnings.is_empty(), "{:?}", build.warnings);
    }
}

#[test]
fn a_lua_script_is_followed_through_its_settings() {
    let code =
        "Room = 4\n\tdc.w Version\n\torg 0\n\tcpu z80\n\tret\n\tcpu 68000\n\torg $206\n\tnop\n";
    let script = r#"
        local small = false -- build_rom("game", "x", "-D Version=9", "")
        --[[ small = true ]]
        local packing = small and "saxman" or 'uncompressed'
        common.assemble_file("song.asm", "song.bin", "", "", false, repository)
        common.build_rom("game", "out", "-D Version=2", "-p=FF -z=0," .. packing .. ",Room,after", false, url)
    "#;
    let files = [("build.lua", script), ("build.bat", "lua.exe build.lua")];
    assert_eq!(code_of(&project(code, &files)), [0, 2, 0xC9, 0xFF, 0xFF, 0xFF, 0x4E, 0x71]);

    let computed = script.replace("small and", "is_small() and");
    let error = built(&project(code, &[("build.lua", &computed)]), &Settings::default());
    assert!(error.unwrap_err().to_string().contains("cannot be worked out"));
}

#[test]
fn scripts_that_disagree_must_be_chosen_between() {
    let files = [
        ("a.bat", "asm68k /o ae- /e Debug=1 game.asm,a.bin"),
        ("b.bat", "asm68k /o ae- /e Debug=2 game.asm,b.bin"),
    ];
    let project = project(UNALIGNED, &files);
    let error = built(&project, &Settings::default()).unwrap_err().to_string();
    assert!(error.contains("a.bat") && error.contains("b.bat"), "{error}");
    let settings = Settings { script: Some(project.path().join("b.bat")), ..Settings::default() };
    assert_eq!(built(&project, &settings).unwrap().rom.bytes()[0x200], 2);
}
