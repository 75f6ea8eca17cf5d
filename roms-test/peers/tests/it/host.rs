//! The host and the comparison, which the other tests rely on.

use mdspiral_emu::Buttons;
use mdspiral_peers::{
    Agreement, Checks, Core, CoreError, Emulator, Output, Peer, Settings, TracedEmulator,
};
use mdspiral_run::{Clock, Console, Controls, PadScript, Setup};

use crate::support::{ARENA, game, peers, probe, start};

#[test]
fn both_peers_get_both_pads_and_show_their_memory_in_console_order() {
    for peer in [Peer::GenesisPlusGx, Peer::PicoDrive] {
        let Some(mut emulator) = start(peer, &probe()).map(Emulator::from) else { return };
        emulator.set_buttons([Buttons::UP | Buttons::C, Buttons::LEFT | Buttons::B]);
        (0..3).for_each(|_| emulator.run_frame());
        assert_eq!(emulator.work_ram()[4..6], [0b0101_1110, 0b0110_1011], "{peer:?}");
        assert_eq!([emulator.peek(0xFF_0008), emulator.peek(0xFF_0009)], [0x12, 0x34], "{peer:?}");
    }
}

#[test]
fn two_copies_of_one_core_are_two_consoles() {
    let start = || start(Peer::GenesisPlusGx, &probe()).map(Emulator::from);
    let (Some(mut ahead), Some(mut behind)) = (start(), start()) else { return };
    (0..9).for_each(|_| ahead.run_frame());
    (0..4).for_each(|_| behind.run_frame());
    assert_eq!(ahead.peek(0xFF_0003) - behind.peek(0xFF_0003), 5);
}

#[test]
fn the_benchmarks_settings_are_ones_that_picodrive_has() {
    let Some(library) = peers().map(|folder| Peer::PicoDrive.library(&folder)) else { return };
    let start = |settings| Core::start(&library, probe().bytes(), &settings);
    assert_eq!(
        start(Peer::PicoDrive.fastest_settings(Output::Headless)).unwrap().av_info().sample_rate,
        16_000.0
    );
    let mistyped = Settings {
        options: vec![("picodrive_frameskip".into(), "always".into())],
        ..Settings::default()
    };
    assert!(matches!(start(mistyped), Err(CoreError::UnknownOption { .. })));
}

#[test]
fn a_difference_in_memory_and_picture_is_noticed() {
    let Some(core) = start(Peer::GenesisPlusGx, &ARENA) else { return };
    let arena = game(&ARENA);
    let (player, setup) = (arena.address("player").unwrap(), Setup::new(arena, Clock::Ticks));
    let [left, right] = ["5-20:Left", "5-20:Right"]
        .map(|script| Controls::from(script.parse::<PadScript>().unwrap()));
    let mut ours =
        TracedEmulator::new(Emulator::ours(ARENA.bytes(), false).unwrap(), &setup, &left).unwrap();
    let checks = Checks { memory: vec![player..=player + 0x3F], screens: true };
    let agreement = Agreement::of(
        &mut ours,
        &mut TracedEmulator::new(core.into(), &setup, &right).unwrap(),
        20,
        &checks,
    )
    .unwrap();
    assert_eq!(
        (agreement.first_memory_difference.unwrap().time, agreement.rows_with_other_memory),
        (5, 16)
    );
    assert!(!agreement.screens.unwrap().unmatched.is_empty());
}
