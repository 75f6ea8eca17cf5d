//! Our core's library, loaded and driven as a front end does.

mod recording;

use std::path::PathBuf;

use mdspiral_formats::Rom;
use mdspiral_peers::{Core, CoreError, Emulator, Output, Peer, Settings};
use mdspiral_run::{Console, PadScript};

use crate::support::{ARENA, probe, start};

/// Cargo builds it beside the tests.
fn library() -> PathBuf {
    std::env::current_exe()
        .unwrap()
        .with_file_name(libloading::library_filename("mdspiral_libretro"))
}

fn with_options(rom: &Rom, options: &[(&str, &str)]) -> Core {
    let options = options.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    Core::start(&library(), rom.bytes(), &Settings { options, ..Settings::default() }).unwrap()
}

fn core(rom: &Rom) -> Core {
    with_options(rom, &[])
}

/// Plays a script whose frames count from now.
fn play(core: &mut Core, script: &str, frames: u64) {
    let script: PadScript = script.parse().unwrap();
    for frame in 1..=frames {
        core.set_buttons(script.buttons_at(frame));
        core.run_frame();
    }
}

fn word(core: &Core, offset: usize) -> u16 {
    u16::from_ne_bytes([core.work_ram()[offset], core.work_ram()[offset + 1]])
}

#[test]
fn picture_sound_and_memory_are_the_machines() {
    let script: PadScript = "20-90:Right 50-60:A".parse().unwrap();
    let [(our_screen, our_sound, our_ram), through_core] =
        [Emulator::ours(ARENA.bytes(), false).unwrap(), core(&ARENA).into()].map(|mut emulator| {
            emulator.set_output(Output::Kept);
            for frame in 1..=90 {
                emulator.set_buttons(script.buttons_at(frame));
                emulator.run_frame();
            }
            (emulator.screen(), emulator.take_sound(), emulator.work_ram())
        });
    assert_eq!((our_screen.width, our_screen.height()), (320, 224));
    assert_eq!(our_sound.len().div_ceil(736), 90, "a frame is 736 samples, and the first is short");
    assert!((our_screen, our_sound, our_ram) == through_core);
}

#[test]
fn pads_work_ram_and_save_ram_are_laid_out_as_in_genesis_plus_gx() {
    let Some(peer) = start(Peer::GenesisPlusGx, &probe()) else { return };
    let [expected, actual] = [peer, core(&probe())].map(|mut core| {
        core.save_ram_mut()[1] = 0x5A;
        play(&mut core, "1-9:Down+B+2.Right+2.C", 9);
        (core.work_ram()[4..10].to_vec(), core.save_ram_mut()[..3].to_vec())
    });
    assert_eq!(actual, expected);
}

#[test]
fn saves_go_in_and_out_and_the_front_end_can_write_work_ram() {
    let mut core = core(&probe());
    core.save_ram_mut()[1] = 0x5A;
    play(&mut core, "", 3);
    core.work_ram_mut()[2..4].copy_from_slice(&0x0140_u16.to_ne_bytes());
    play(&mut core, "", 2);
    assert_eq!((word(&core, 2), word(&core, 6) >> 8), (0x0142, 0x5A));
    assert_eq!(core.save_ram_mut()[..4], [0xFF, 0x5A, 0xFF, 0x42]);
}

#[test]
fn a_cartridge_that_declares_no_save_ram_offers_it_all_the_same() {
    assert!(core(&ARENA).save_ram_mut() == [0xFF; 0x1_0000]);
}

#[test]
fn reset_restarts_the_game() {
    let mut core = core(&probe());
    play(&mut core, "", 50);
    core.reset();
    play(&mut core, "", 3);
    assert_eq!(word(&core, 2), 3);
}

#[test]
fn a_state_continues_in_another_run_and_has_one_size() {
    let (mut first, mut second) = (core(&ARENA), core(&ARENA));
    let size = first.save_state().unwrap().len();
    play(&mut first, "20-90:Right", 90);
    let state = first.save_state().unwrap();
    assert_eq!(state.len(), size);
    assert!(second.load_state(&state));
    assert!(second.work_ram() == first.work_ram());
    for core in [&mut first, &mut second] {
        core.set_output(Output::Kept);
        play(core, "5-20:A", 30);
    }
    assert!((second.work_ram(), second.screen()) == (first.work_ram(), first.screen()));
}

#[test]
fn a_damaged_or_foreign_state_is_refused_with_its_cause() {
    let mut ours = core(&probe());
    play(&mut ours, "", 5);
    let (good, before) = (ours.save_state().unwrap(), ours.work_ram().to_vec());
    let mut flipped = good.clone();
    flipped[1000] ^= 1;
    for (state, cause) in [
        (&b"GENPLUS-GX 1.7.5"[..], "not an mdspiral snapshot"),
        (&good[..6], "damaged"),
        (&good[..5000], "damaged"),
        (&flipped, "damaged"),
        (&core(&ARENA).save_state().unwrap(), "CRC-32"),
        (&with_options(&probe(), &[("mdspiral_region", "europe")]).save_state().unwrap(), "Europe"),
    ] {
        assert!(!ours.load_state(state));
        let messages = ours.take_messages().concat();
        assert!(messages.contains(cause), "{messages}");
        assert!(ours.work_ram() == before);
    }
}

#[test]
fn the_region_sets_the_frame_rate() {
    let hundredths = |region| {
        (with_options(&probe(), &[("mdspiral_region", region)]).av_info().fps * 100.0) as u32
    };
    assert_eq!(["auto", "japan", "europe"].map(hundredths), [5992, 5992, 4970]);
}

#[test]
fn cheats_change_rom_and_ram_until_they_are_cleared() {
    let mut core = core(&probe());
    core.set_cheats(&["000400:BEEF + FF0002:0100", "12"]);
    assert!(core.take_messages().concat().contains("neither a Game Genie code"));
    play(&mut core, "", 5);
    assert_eq!((word(&core, 8), word(&core, 2)), (0xBEEF, 0x0101));
    core.set_cheats(&[]);
    play(&mut core, "", 5);
    assert_eq!((word(&core, 8), word(&core, 2)), (0x1234, 0x0106));
}

#[test]
fn one_cheat_is_switched_off_and_the_others_stay() {
    let mut core = core(&probe());
    core.set_cheats(&["000400:BEEF", "FF0002:0100"]);
    play(&mut core, "", 5);
    core.disable_cheat(0);
    play(&mut core, "", 5);
    assert_eq!((word(&core, 8), word(&core, 2)), (0x1234, 0x0101));
    core.disable_cheat(1);
    play(&mut core, "", 5);
    assert_eq!(word(&core, 2), 0x0106);
}

#[test]
fn only_the_first_fault_is_shown() {
    let mut rom = probe();
    let vblank = rom.long(0x78).unwrap();
    rom.write(vblank, &[0x4A, 0xFC]).unwrap();
    rom.write(0x10, &vblank.to_be_bytes()).unwrap();
    let mut core = core(&rom);
    play(&mut core, "", 4);
    let messages = core.take_messages();
    assert!(messages.len() == 1 && messages[0].contains("illegal"), "{messages:?}");
}

#[test]
fn a_file_that_is_no_rom_is_refused_by_name() {
    let Err(CoreError::Refused { messages }) =
        Core::start(&library(), b"hello", &Settings::default())
    else {
        panic!("the core took five bytes for a ROM");
    };
    assert!(messages.concat().contains("game.md: "), "{messages:?}");
}

#[test]
fn a_swapped_dump_plays_too() {
    let swapped: Vec<u8> = probe().bytes().chunks(2).flat_map(|word| [word[1], word[0]]).collect();
    let mut core = Core::start(&library(), &swapped, &Settings::default()).unwrap();
    play(&mut core, "", 3);
    assert_eq!(word(&core, 8), 0x1234);
}

#[test]
fn a_state_of_the_first_release_plays_on_as_the_unbroken_run_does() {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../cli/tests/released/6e862a9");
    let rom = Rom::read(&folder.join("arena.bin")).unwrap();
    let (mut loaded, mut unbroken) = (core(&rom), core(&rom));
    assert!(loaded.load_state(&std::fs::read(folder.join("arena.state")).unwrap()));
    play(&mut unbroken, "21-90:Right 71-79:B", 90);
    for core in [&mut loaded, &mut unbroken] {
        play(core, "", 30);
    }
    let objects = 0x8000..0x8900;
    assert!(loaded.work_ram()[objects.clone()] == unbroken.work_ram()[objects]);
    assert_eq!(word(&loaded, 0x8842), 100, "the jump in the state ends on an enemy");
}
