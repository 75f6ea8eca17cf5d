//! What the profiles say about objects and starts, held against the games themselves.

mod objects;
mod starts;

use mdspiral_cartridges::Cartridge;
use mdspiral_formats::Rom;
use mdspiral_game::Game;
use mdspiral_run::{Clock, Session, Setting, Setup};

const SONIC_1: u32 = 0xAFE0_5EEE;
const SONIC_2: u32 = 0x7B90_5383;
const SONIC_3: u32 = 0x9BC1_92CE;
const SONIC_KNUCKLES: u32 = 0x0658_F691;
const SONIC_3_KNUCKLES: u32 = 0x6352_2553;

fn ours(cartridge: Cartridge) -> Setup {
    Setup::new(Game::identify(&cartridge.rom(), None, None), Clock::Ticks)
}

fn real(crc32: u32) -> Option<Setup> {
    let rom = Rom::read(&mdspiral_needs::rom(crc32)?).unwrap();
    Some(Setup::new(Game::identify(&rom, None, None), Clock::Ticks))
}

fn at(setup: &Setup, position: &str) -> Setup {
    setup.clone().with(Setting::Position, position)
}

/// After some ticks without input.
fn played(setup: &Setup, ticks: u32) -> Session {
    let mut session = Session::start(setup).unwrap();
    (0..ticks).for_each(|_| session.play_tick(Default::default()));
    assert_eq!(session.halt(), None);
    session
}

#[track_caller]
fn value(session: &mut Session, text: &str) -> i64 {
    let condition = session.condition(text).unwrap();
    session.evaluate(&condition).unwrap()
}
