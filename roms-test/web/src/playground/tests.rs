use std::convert::Infallible;
use std::io::Cursor;

use mdspiral_formats::Patch;
use mdspiral_roms_test::Workers;
use mdspiral_roms_test::scenario::Status as Verdict;
use mdspiral_roms_test::suite::{Suite, TestOptions};

use super::*;

/// Runs, jumps, and locks on at tick 76.
const JUMP: [(&str, u32); 5] = [("Right", 60), ("A", 10), ("", 3), ("A", 35), ("", 30)];

fn link(playground: &mut Playground, edit: impl FnOnce(&mut Project)) -> Workbench {
    let mut project = Project::default();
    edit(&mut project);
    let bench = playground.link(project).unwrap();
    while !playground.hurry(100) {}
    bench
}

fn set_turn(project: &mut Project) {
    project.settings.insert("spiral.turn".into(), "56".into());
}

fn edit_spiral(project: &mut Project, old: &str, new: &str) {
    let source = Project::original_files("spiral").remove(0);
    assert!(source.text.contains(old));
    project.sources.insert(source.name, source.text.replace(old, new));
}

fn play(playground: &mut Playground, presses: &[(&str, u32)]) {
    for &(buttons, frames) in presses {
        (0..frames).for_each(|_| drop(playground.play_frame(buttons).unwrap()));
    }
}

fn after_a_jump() -> Playground {
    let mut playground = Playground::arena().unwrap();
    link(&mut playground, |_| ());
    play(&mut playground, &JUMP);
    playground
}

fn heights(playground: &Playground, of_earlier: bool) -> Vec<f64> {
    playground.column("y", of_earlier, 1, u32::MAX)
}

/// Unpacks the saved scenario beside the ROM, and runs it as `mdspiral test` does.
fn verdict_on_scenario(playground: &Playground) -> Verdict {
    let folder = tempfile::tempdir().unwrap();
    let mut zip = zip::ZipArchive::new(Cursor::new(playground.scenario().unwrap())).unwrap();
    zip.extract(folder.path()).unwrap();
    let rom = playground.unpatched.rom().bytes();
    std::fs::write(folder.path().join(playground.rom_name()), rom).unwrap();
    let workers = Workers::new(None).unwrap();
    let suite = Suite::load(&[folder.path().into()], TestOptions::default(), &workers);
    let mut verdicts = Vec::new();
    let Ok(()) = suite.unwrap_or_else(|error| panic!("{error}")).run(&workers, |result| {
        verdicts.push(result.status());
        Ok::<_, Infallible>(())
    });
    assert_eq!(verdicts.len(), 1);
    verdicts.remove(0)
}

#[test]
fn a_change_replays_the_input_from_shortly_before_it_tells() {
    let mut playground = after_a_jump();
    let (played, script) = (heights(&playground, false), playground.script());
    link(&mut playground, set_turn);
    assert_eq!((playground.take.time(), playground.script()), (16, script));
    play(&mut playground, &[("", 100)]);
    let replayed = heights(&playground, false);
    assert_eq!(heights(&playground, true), played);
    assert_eq!(replayed.iter().zip(&played).position(|(new, old)| new != old), Some(75));
    let earlier = playground.earlier_game.as_ref().unwrap();
    assert_eq!(labels(earlier, &playground.take.setup.game), ["before: turn=64", "now: turn=56"]);
}

#[test]
fn seeking_loses_nothing_until_a_button_takes_over() {
    let mut playground = after_a_jump();
    let seek = |playground: &mut Playground, time| {
        playground.seek(time);
        while !playground.hurry(100) {}
        assert_eq!(playground.take.time(), u64::from(time));
        playground.picture().0
    };
    let (played, picture) = (heights(&playground, false), playground.picture().0);
    assert!(seek(&mut playground, 30) != picture);
    assert!(seek(&mut playground, played.len() as u32) == picture);
    assert_eq!(heights(&playground, false), played);
    seek(&mut playground, 30);
    play(&mut playground, &[("Left", 5)]);
    assert_eq!(playground.script(), "3-31:Right 32-36:Left");
}

#[test]
fn a_mistake_is_marked_and_the_last_good_build_plays_on() {
    let mut playground = after_a_jump();
    let (rom, time) = (playground.rom(), playground.take.time());
    let bench = link(&mut playground, |it| edit_spiral(it, "#half_turn,d0", "#half_trun,d0"));
    assert!(bench.error.unwrap().starts_with("arena.bin: the mod spiral cannot be assembled"));
    let [mark] = &bench.marks[..] else { panic!("{:?}", bench.marks) };
    assert_eq!((mark.file.as_str(), mark.columns), ("spiral.asm", (9, 18)));
    assert!(playground.rom() == rom && playground.take.time() == time);
    assert_eq!(verdict_on_scenario(&playground), Verdict::Passed);
}

#[test]
fn a_crash_is_explained_and_can_be_rewound_and_saved() {
    let mut playground = after_a_jump();
    link(&mut playground, |it| edit_spiral(it, "\nSteer:", "\nSteer: illegal"));
    play(&mut playground, &[("", 100)]);
    let trouble = playground.take.trouble.clone().unwrap();
    assert!(
        trouble.starts_with("crash in tick 76") && trouble.contains("spiral.asm:"),
        "{trouble}"
    );
    assert_eq!(verdict_on_scenario(&playground), Verdict::Failed);
    playground.seek(10);
    while !playground.hurry(100) {}
    assert!(!playground.take.has_stopped() && playground.take.trouble.is_none());
}

#[test]
fn the_scenario_passes_with_edited_and_own_mods_on_a_dropped_rom() {
    let mut playground =
        Playground::open("my {hack}.bin", Cartridge::ARENA.rom().into_bytes()).unwrap();
    let bench = link(&mut playground, |project| {
        set_turn(project);
        edit_spiral(project, "asr.w\t#1,d2", "asr.w\t#2,d2");
        project.mods.push("my_mod".into());
    });
    assert_eq!(bench.error, None);
    play(&mut playground, &JUMP);
    assert_eq!(verdict_on_scenario(&playground), Verdict::Passed);
    let patch = Patch::new(playground.patch().unwrap()).unwrap();
    assert!(patch.apply(Cartridge::ARENA.rom().bytes()).unwrap() == playground.rom());
}

#[test]
fn a_game_without_a_profile_plays_by_frames_and_pins_its_picture() {
    let mut rom = Cartridge::FIELD.rom();
    rom.write(0x120, &[b' '; 96]).unwrap();
    let mut playground = Playground::open("other.bin", rom.into_bytes()).unwrap();
    assert!(link(&mut playground, |_| ()).error.unwrap().contains("no profile recognises it"));
    assert_eq!(starts(&playground.unpatched), [POWER_ON]);
    play(&mut playground, &JUMP);
    assert_eq!(verdict_on_scenario(&playground), Verdict::Passed);
}

#[test]
fn what_is_no_rom_project_or_script_is_refused_by_name() {
    let refusal = Playground::open("notes.txt", b"hello".into()).err().unwrap();
    assert!(refusal.starts_with("notes.txt: "), "{refusal}");
    let stored = r#"{"version":1,"start":"","mods":["spiral"],"settings":{},"sources":{}}"#;
    assert_eq!(Project::parse(stored), Ok(Project::default()));
    assert!(Project::parse(&stored.replace("spiral", "../x")).unwrap_err().contains("unknown mod"));
    assert!(Project::parse(&stored.replace('1', "2")).unwrap_err().contains("newer"));
    assert!(after_a_jump().restart("1-999999999:A").unwrap_err().contains("216000"));
}
