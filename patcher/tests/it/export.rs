//! The bundled mods as files for the Sonic disassemblies.

use std::collections::BTreeSet;

use mdspiral_asm::{Assembly, Dialect, MemoryFiles, Options, assemble, assemble_text};
use mdspiral_game::Profile;
use mdspiral_patcher::Mod;

use crate::support::assert_contains;

/// What both branches of the disassembly define, with made-up values.
const DISASSEMBLY: &str = "
obX: equ 8
obY: equ $C
obVelX: equ $10
obVelY: equ $12
obInertia: equ $14
obAnim: equ $1C
obColType: equ $20
obStatus: equ $22
obAngle: equ $26
id_Roll: equ 2
sfx_Teleport: equ $BC
v_lvlobjspace: equ -$2800
v_jpadpress1: equ -$9FB
v_jpadhold2: equ -$9FE
v_jpadpress2: equ -$9FD
v_framecount: equ -$1FC
v_levseldelay: equ -$80
f_demo: equ -$10
CalcSine: rts
CalcAngle: rts
PlaySound_Special: rts
";

fn assemble_together(mods: &[Mod], dialect: Dialect) -> Assembly {
    let profile = Profile::load("sonic1".as_ref()).unwrap();
    let exports = mods.iter().map(|each| each.export(&profile).unwrap().file.text);
    let source = exports.fold(DISASSEMBLY.to_owned(), |source, text| source + &text);
    let mut options = Options::default();
    options.dialect = dialect;
    let files = MemoryFiles::new().with("sonic.asm", source);
    assemble("sonic.asm".as_ref(), &files, &options).unwrap_or_else(|errors| panic!("{errors}"))
}

#[test]
fn all_mods_assemble_side_by_side_in_both_dialects_with_ram_of_their_own() {
    let mods: Vec<_> =
        Mod::bundled_names().iter().map(|name| Mod::bundled(name).unwrap()).collect();
    for dialect in [Dialect::Asm68k, Dialect::As] {
        let assembly = assemble_together(&mods, dialect);
        let free_ram = 0xFFFF_FF38..0xFFFF_FF80;
        let variables = assembly.symbols().iter().filter(|symbol| free_ram.contains(&symbol.value));
        for variable in variables {
            let owner = mods[(variable.value - free_ram.start) as usize / 16].name();
            assert!(variable.name.starts_with(owner), "{} is in the RAM of {owner}", variable.name);
        }
        assert_eq!(assembly.symbol("spiral_side"), Some(0xFFFF_FF64));
    }
}

#[test]
fn settings_and_the_lines_to_add_are_in_the_file() {
    let mut spiral = Mod::bundled("spiral").unwrap();
    for (key, value) in [("turn", "56"), ("dash", "8"), ("bounce", "5"), ("target", "nearest")] {
        spiral.set(key, value).unwrap();
    }
    let export = spiral.export(&Profile::load("sonic1".as_ref()).unwrap()).unwrap();
    assert_contains(&export.instructions, "\tinclude\t\"spiral_s1disasm.asm\"\n");
    assert_contains(&export.instructions, "\tjsr\t(spiral_AfterAirControl).l\n");
    let assembly = assemble_together(&[spiral], Dialect::As);
    assert_eq!(assembly.symbol("spiral_turn"), Some(56));
    assert!(assembly.symbol("spiral_AirDash").is_some());
}

#[test]
fn every_disassembly_has_each_name_and_place_that_the_mods_need() {
    let mut count = 0;
    for profile in Profile::bundled() {
        let Some(disassembly) = profile.disassembly() else { continue };
        let texts = disassembly.names.values().chain([&disassembly.free_ram]);
        let words =
            texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && !"_$".contains(c)));
        let names: BTreeSet<_> =
            words.filter(|word| word.starts_with(char::is_alphabetic)).collect();
        let mut source: String = names.iter().map(|name| format!("{name}: equ 2\n")).collect();
        for name in Mod::bundled_names() {
            let mut each = Mod::bundled(name).unwrap();
            for setting in ["dash", "bounce"].into_iter().filter(|_| *name != "walk") {
                each.set(setting, "4").unwrap();
            }
            source += &each.export(profile).unwrap().file.text;
        }
        let errors = assemble_text(&source).err().map(|errors| errors.to_string());
        assert!(errors.is_none(), "{}: {}", profile.id(), errors.unwrap_or_default());
        count += 1;
    }
    assert!(count >= 3);
}
