//! The core option that records a pad script.

use std::fs;

use mdspiral_formats::Rom;
use mdspiral_peers::{Core, Emulator, Settings, TracedEmulator};
use mdspiral_run::{Clock, Controls, PadScript, Setup};

use super::{core, library, play, with_options};
use crate::support::{ARENA, game, patched, probe, scoring_tick};

const RECORD: &str = "mdspiral_record";

fn recording(rom: &Rom) -> Core {
    with_options(rom, &[(RECORD, "enabled")])
}

/// Switches the option off, which saves the files before the next frame.
fn stop(core: &mut Core) {
    core.set_option(RECORD, "disabled").unwrap();
    play(core, "", 1);
}

fn file(core: &Core, name: &str) -> String {
    fs::read_to_string(core.save_folder().join(name)).unwrap()
}

fn spans(text: &str) -> String {
    text.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>().join(" ")
}

fn replay(
    rom: &Rom,
    clock: Clock,
    text: &str,
    rows: usize,
    check: impl FnOnce(&mut TracedEmulator),
) {
    let controls = Controls::from(text.parse::<PadScript>().unwrap());
    let setup = Setup::new(game(rom), clock);
    let mut run =
        TracedEmulator::new(Emulator::ours(rom.bytes(), false).unwrap(), &setup, &controls)
            .unwrap();
    run.until(rows).unwrap();
    check(&mut run);
}

#[test]
fn a_played_homing_attack_replays_by_frames_and_by_ticks() {
    let rom = patched(&ARENA, "direct", &[]);
    let mut core = recording(&rom);
    play(&mut core, "", 30);
    play(&mut core, "1-62:Right 63-72:A 76-110:A", 130);
    let played = core.work_ram().to_vec();
    stop(&mut core);

    let by_frames = file(&core, "game-1.frames.txt");
    assert_eq!(spans(&by_frames), "31-92:Right 93-102:A 106-140:A");
    assert!(by_frames.contains("mdspiral trace ROM --frames 160 --input-file"), "{by_frames}");
    replay(&rom, Clock::Frames, &by_frames, 160, |run| {
        let words =
            played.as_chunks().0.iter().flat_map(|&word| u16::from_ne_bytes(word).to_be_bytes());
        assert!(words.eq(run.emulator().work_ram()));
    });

    let by_ticks = file(&core, "game-1.ticks.txt");
    assert!(spans(&by_ticks) != spans(&by_frames) && !by_ticks.contains("does not"), "{by_ticks}");
    replay(&rom, Clock::Ticks, &by_ticks, 140, |run| assert!(scoring_tick(&run.trace).is_some()));
}

#[test]
fn the_recording_reaches_back_to_power_on_and_no_file_is_replaced() {
    let mut core = core(&probe());
    for script in ["2-3:Up 4:2.B+X", "1:Start"] {
        play(&mut core, script, 5);
        core.reset();
        core.set_option(RECORD, "enabled").unwrap();
        play(&mut core, "", 1);
        stop(&mut core);
    }
    assert_eq!(spans(&file(&core, "game-1.frames.txt")), "2-3:Up 4:2.B 6:Reset");
    assert_eq!(spans(&file(&core, "game-2.frames.txt")), "2-3:Up 4:2.B 6:Reset 8:Start 13:Reset");
    assert!(!core.save_folder().join("game-1.ticks.txt").exists());
}

#[test]
fn loading_a_state_takes_back_what_was_played_since() {
    let mut core = recording(&probe());
    play(&mut core, "1-5:Right", 10);
    let early = core.save_state().unwrap();
    play(&mut core, "1-5:Left", 10);
    let late = core.save_state().unwrap();
    assert!(core.load_state(&early) && core.load_state(&late) && core.load_state(&early));
    play(&mut core, "2:A", 12);
    assert_eq!(core.take_messages(), [""; 0]);

    assert!(core.load_state(&late));
    assert!(core.take_messages().concat().contains("the pad script ends here"));
    play(&mut core, "1:C", 5);
    stop(&mut core);
    let text = file(&core, "game-1.frames.txt");
    assert!(spans(&text) == "1-5:Right 12:A" && text.contains("--frames 22 "), "{text}");
}

#[test]
fn the_heading_names_the_console_and_the_saved_game() {
    let options = [(RECORD, "enabled"), ("mdspiral_region", "japan")]
        .map(|(key, value)| (key.into(), value.into()));
    let settings = Settings { options: options.into(), six_buttons: true };
    let mut core = Core::start(&library(), probe().bytes(), &settings).unwrap();
    core.save_ram_mut()[1] = 0x5A;
    play(&mut core, "2:X", 3);
    stop(&mut core);
    let text = file(&core, "game-1.frames.txt");
    assert!(
        text.contains("--frames 3 --region japan --pads 6,6 --sram ") && !text.contains("cheat"),
        "{text}"
    );
    assert_eq!(spans(&text), "2:X");
    assert_eq!(
        fs::read(core.save_folder().join("game-1.sram")).unwrap()[..4],
        [0xFF, 0x5A, 0xFF, 0xFF]
    );
}

#[test]
fn a_cheat_is_mentioned() {
    let mut core = recording(&probe());
    core.set_cheats(&["FF0002:0100"]);
    play(&mut core, "", 3);
    stop(&mut core);
    assert!(file(&core, "game-1.frames.txt").contains("A cheat or the front end changed memory"));
}

#[test]
fn closing_the_game_saves_the_recording() {
    let mut core = recording(&probe());
    play(&mut core, "2:B", 3);
    let folder = core.close();
    assert_eq!(spans(&fs::read_to_string(folder.path().join("game-1.frames.txt")).unwrap()), "2:B");
}
