//! What both cartridges and their profiles must get right.

use std::path::Path;

use mdspiral_asm::{MemoryFiles, Options, assemble};
use mdspiral_emu::{Buttons, Machine, Region};
use mdspiral_formats::ChecksumRule;
use mdspiral_game::Game;

use super::workbench::Workbench;
use crate::Cartridge;

const ADDRESS_MASK: u32 = 0xFF_FFFF;

#[test]
fn the_header_in_the_source_has_the_right_checksum() {
    for cartridge in Cartridge::all() {
        let checksum = cartridge.rom().checksum();
        let (right, source) = (checksum.by(ChecksumRule::Sega), cartridge.main_source());
        assert_eq!(
            checksum.stored(),
            right,
            "the `header` line of {source} should have ${right:04X}"
        );
    }
}

#[test]
fn they_run_without_a_fault_on_any_console() {
    for cartridge in Cartridge::all() {
        for (region, tmss) in
            [(Region::Americas, true), (Region::Europe, true), (Region::Japan, false)]
        {
            let mut options = mdspiral_emu::Options::default();
            (options.region, options.tmss) = (Some(region), tmss);
            let mut machine = Machine::new(cartridge.rom().bytes(), &options).unwrap();
            machine.set_buttons([Buttons::RIGHT; 2]);
            for _ in 0..2 {
                (0..150).for_each(|_| machine.run_frame());
                let tick = cartridge.assembly().symbol("Tick").unwrap();
                assert!(machine.peek(tick + 1) > 30, "{} does not play", cartridge.name());
                machine.reset();
            }
            assert_eq!(machine.take_events().len(), 0);
        }
    }
}

#[test]
fn the_profiles_agree_with_the_sources() {
    let common = "game_mode=Mode tick_counter=Tick pad_held=PadHeld pad_pressed=PadPressed \
        camera=CameraX player=Player";
    let arena = "AfterAirControl-8=PlayerRolledInAir GroundControl=GroundControl CalcSine=CalcSine \
        OnGround=PlayerOnGround CalcAngle=CalcAngle PlaySoundEffect=PlaySound sound_lock_on=SOUND_DASH objects=Objects \
        game_score=Score player_health=Health object_count=OBJECT_SLOTS object_size=OBJECT_BYTES \
        current_level=Level checkpoint=CheckpointX checkpoint+4=SwitchIsOn checkpoint+5=IsFinished";
    let field = "sheep=Sheep block=Block world_zone=Zone dust_ticks=DustTicks cells=Cells";
    for (cartridge, own) in [(Cartridge::ARENA, arena), (Cartridge::FIELD, field)] {
        let game = Game::identify(&cartridge.rom(), None, None);
        assert_eq!(game.profile().unwrap().id(), cartridge.name());
        for pair in common.split(' ').chain(own.split(' ')) {
            let (name, symbol) = pair.split_once('=').unwrap();
            let expected = cartridge.assembly().symbol(symbol).unwrap() & ADDRESS_MASK;
            assert_eq!(game.address(name).unwrap(), expected, "{name}");
        }
    }
}

#[test]
fn arena_keeps_a_tick_a_frame_under_random_play() {
    let mut arena = Workbench::playing(Cartridge::ARENA, &[]);
    let mut random = fastrand::Rng::with_seed(1);
    let choices =
        [Buttons::LEFT, Buttons::RIGHT, Buttons::RIGHT | Buttons::A, Buttons::RIGHT | Buttons::B];
    for _ in 0..500 {
        let buttons = random.choice(choices).unwrap();
        (0..20).for_each(|_| arena.tick(buttons));
    }
    assert_eq!(arena.word(arena.symbol("Tick")), 10_000);
    assert_eq!(arena.machine.take_events().len(), 0);
}

#[test]
fn a_map_row_of_the_wrong_length_is_named() {
    let files = Cartridge::ARENA.sources().fold(MemoryFiles::new(), |files, (path, text)| {
        files.with(path, text.replace(".vP.>", ".vP>"))
    });
    let errors = assemble(Path::new("arena.asm"), &files, &Options::default()).err().unwrap();
    let message = errors.to_string();
    assert!(message.contains("this row has 63 characters, not 64"), "{message}");
    assert!(message.contains("map.asm:"), "{message}");
}
