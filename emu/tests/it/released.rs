//! Snapshots of version 1 go on as they did in the release that wrote them.
//!
//! Each was taken after two frames of its program. Beside it are the trace and the sound that the
//! release gave from there. Never regenerate these files.

use mdspiral_emu::{Buttons, Machine, Options};

use crate::support::{RESULTS, busy_rom, rom, run_rom};

fn file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/it/released/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn text(name: &str) -> String {
    String::from_utf8(file(name)).unwrap()
}

fn program(name: &str) -> Vec<u8> {
    rom(&(text(&format!("{name}.asm")) + &text("common.asm")))
}

fn open(name: &str, rom: &[u8]) -> Machine {
    let mut machine = run_rom(rom, &Options::default(), 0);
    machine.load_snapshot(&file(&format!("{name}.snapshot"))).unwrap();
    machine
}

/// Checks the long at `watched` after each frame, and returns the sound.
fn follow_trace(name: &str, mut machine: Machine, watched: u32) -> Vec<[i16; 2]> {
    let mut samples = Vec::new();
    for row in text(&format!("{name}.csv")).lines().skip(1) {
        machine.run_frame_into(None, Some(&mut samples));
        let value = u32::from_be_bytes([0, 1, 2, 3].map(|byte| machine.peek(watched + byte)));
        assert_eq!(format!("{},{value}", machine.frame()), row, "{name}");
    }
    assert_eq!((machine.frame(), machine.take_events()), (10, Vec::new()), "{name}");
    samples
}

#[test]
fn each_kind_of_dma_and_a_busy_fifo_finish_with_the_same_vram() {
    for name in ["transfer", "fill", "copy", "fifo"] {
        follow_trace(name, open(name, &program(name)), RESULTS);
    }
}

#[test]
fn the_z80_and_the_sound_go_on_sample_for_sample() {
    const WAV_HEADER_BYTES: usize = 44;
    let samples = follow_trace("sound", open("sound", &program("sound")), 0xA0_1000);
    let ours: Vec<u8> = samples.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect();
    assert!(samples.iter().any(|[left, right]| left.abs_diff(*right) > 1000));
    assert!(ours == file("sound.wav")[WAV_HEADER_BYTES..]);
}

#[test]
fn save_ram_a_switched_bank_and_a_pad_in_mid_read_go_on() {
    let mut rom = program("cartridge");
    rom.resize(5 << 20, 0);
    rom[0x1B0..0x1BC].copy_from_slice(b"RA\xF8\x20\x00\x20\x00\x01\x00\x20\x03\xFF");
    rom[9 << 19..][..2].copy_from_slice(&[0xCA, 0xFE]);
    let mut machine = open("cartridge", &rom);
    assert_eq!(machine.sram().map(|bytes| (bytes.len(), bytes[1])), Some((0x400, 0x5A)));
    machine.set_buttons([Buttons::X | Buttons::MODE, Buttons::NONE]);
    follow_trace("cartridge", machine, RESULTS);
}

/// This program logs the exact timing, so only its progress is checked.
#[test]
fn a_game_that_uses_every_chip_goes_on_and_gains_save_ram() {
    let mut machine = open("busy", &busy_rom());
    let log_end = machine.registers().a[6];
    machine.run_frame();
    machine.run_frame();
    assert!(machine.frame() == 12 && machine.registers().a[6] > log_end);
    machine.poke(0x20_0001, 7);
    assert_eq!((machine.peek(0x20_0001), machine.take_events()), (7, Vec::new()));
}
