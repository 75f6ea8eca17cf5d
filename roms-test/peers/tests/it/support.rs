//! Finding the peers, and holding a run against one.

use std::sync::LazyLock;

use mdspiral_cartridges::Cartridge;
use mdspiral_formats::Rom;
use mdspiral_game::Game;
pub(crate) use mdspiral_needs::peers;
use mdspiral_patcher::{Mod, link};
use mdspiral_peers::{Agreement, Checks, Core, Emulator, Peer, Settings, TracedEmulator};
use mdspiral_roms_test::{Comparison, Trace};
use mdspiral_run::{Clock, Controls, PadScript, Setup};

/// Until a cartridge has switched on its display, the picture depends on where the beam starts.
const SET_UP_FRAMES: u64 = 10;

pub(crate) static ARENA: LazyLock<Rom> = LazyLock::new(|| Cartridge::ARENA.rom());

pub(crate) fn start(peer: Peer, rom: &Rom) -> Option<Core> {
    Some(Core::start(&peer.library(&peers()?), rom.bytes(), &Settings::default()).unwrap())
}

pub(crate) fn game(rom: &Rom) -> Game {
    Game::identify(rom, None, None)
}

pub(crate) fn patched(rom: &Rom, name: &str, settings: &[(&str, &str)]) -> Rom {
    let mut bundled = Mod::bundled(name).unwrap();
    settings.iter().for_each(|(key, value)| bundled.set(key, value).unwrap());
    link(&game(rom), &[bundled]).unwrap_or_else(|error| panic!("{error}")).into_rom()
}

/// Plays a script on both consoles, requires the same ticks, and returns Genesis Plus GX's trace.
#[track_caller]
pub(crate) fn agreed_trace(
    rom: &Rom,
    script: &str,
    ticks: usize,
    checks: &Checks,
) -> Option<Trace> {
    let setup = Setup::new(game(rom), Clock::Ticks);
    let controls = Controls::from(script.parse::<PadScript>().unwrap());
    let mut peer =
        TracedEmulator::new(start(Peer::GenesisPlusGx, rom)?.into(), &setup, &controls).unwrap();
    let mut ours =
        TracedEmulator::new(Emulator::ours(rom.bytes(), false).unwrap(), &setup, &controls)
            .unwrap();
    let agreement = Agreement::of(&mut ours, &mut peer, ticks, checks).unwrap();
    assert_same(&peer.trace, &ours.trace);
    assert_eq!(agreement.first_memory_difference, None);
    if let Some(screens) = agreement.screens {
        assert!(screens.unmatched.iter().all(|&frame| frame <= SET_UP_FRAMES), "{screens}");
        assert!(screens.pictures > SET_UP_FRAMES as usize, "{screens}");
    }
    Some(peer.trace)
}

#[track_caller]
pub(crate) fn assert_same(expected: &Trace, actual: &Trace) {
    let comparison = Comparison::of(expected, actual, &[]).unwrap();
    assert!(comparison.is_equal(), "{comparison}");
}

/// The first tick with a score.
pub(crate) fn scoring_tick(trace: &Trace) -> Option<usize> {
    trace.column("score").unwrap().position(|score| score > 0).map(|index| index + 1)
}

/// A cartridge with save RAM. Each frame it counts in the long at $FF0000, puts the first half of
/// each pad's reading at $FF0004 and $FF0005, and copies the first saved byte to $FF0006. It saves
/// the count in the second.
pub(crate) fn probe() -> Rom {
    let source = "
        dc.l    $FFFE00,Start
        org     $78
        dc.l    VBlank
        org     $100
        dc.b    'SEGA GENESIS    '
        org     $1B0
        dc.b    'RA',$F8,$20
        dc.l    $200001,$203FFF
        org     $1F0
        dc.b    'U               '
Start:  moveq   #$40,d0
        move.b  d0,$A10009
        move.b  d0,$A1000B
        move.b  d0,$A10003
        move.b  d0,$A10005
        clr.l   $FF0000
        move.w  #$8164,$C00004
.wait:  stop    #$2300
        bra.s   .wait
VBlank: addq.l  #1,$FF0000
        move.b  $A10003,$FF0004
        move.b  $A10005,$FF0005
        move.b  $200001,$FF0006
        move.b  $FF0003,$200003
        move.w  Constant,$FF0008
        rte
        org     $400
Constant:
        dc.w    $1234
        org     $7FE
        dc.w    0
    ";
    Rom::from_image(mdspiral_asm::assemble_text(source).unwrap().image().to_vec()).unwrap()
}
