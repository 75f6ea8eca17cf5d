//! The counter of the level's loop, and the mode by which the game chose that loop.

use mdspiral_asm::decode;
use mdspiral_emu::{Buttons, Machine};
use mdspiral_formats::Rom;
use mdspiral_game::WaitInLevel;
use mdspiral_game::address::{WORK_RAM, long_at, on_bus, word_at};

use crate::Names;
use crate::player::{MAX_FRAMES, Play, offset, tap};
use crate::recording::Recording;

/// The mode is loaded at most this far before the call of its routine ends.
const DISPATCH_BYTES: u32 = 24;

/// Of the words that count up all through the jump, the one that the outermost code counts.
pub(crate) fn tick_counter(play: &Play, in_air: &Recording) -> Names {
    let counted = in_air.reads().filter_map(|(moment, read)| {
        let write = moment.step.writes().first()?;
        let is_step = (write.address, write.value) == (read.address, read.value.wrapping_add(1));
        let low_word = (write.address + u32::from(write.bytes)).checked_sub(2)?;
        (is_step && write.bytes > 1).then_some((moment.calls.len(), low_word))
    });
    let keeps_counting = |(_, address): &(usize, u32)| {
        let values: Vec<_> = play.words(*address).collect();
        let steps: Vec<_> = values.array_windows().map(|[a, b]| b.wrapping_sub(*a)).collect();
        steps.iter().all(|step| *step <= 1) && 2 * steps.iter().sum::<u16>() >= steps.len() as u16
    };
    let outermost = counted.filter(keeps_counting).min_by_key(|(depth, _)| *depth);
    Vec::from_iter(outermost.map(|(_, address)| ("tick_counter", address)))
}

/// The byte of RAM that was last read before the call at the bottom of the stack.
pub(crate) fn game_mode(standing: &Machine, rom: &Rom) -> Names {
    let find = || {
        let bottom = offset(rom.long(0)?.wrapping_sub(4));
        let end = on_bus(long_at(standing.work_ram(), bottom)?) & !1;
        (end.checked_sub(DISPATCH_BYTES)?..end).rev().skip(1).step_by(2).find_map(|address| {
            let instruction = decode(rom.bytes().get(address as usize..)?, address)?;
            let is_load =
                ["move.b (", "and.b ("].iter().any(|it| instruction.text().starts_with(it));
            instruction.addresses().next().filter(|it| is_load && WORK_RAM.contains(it))
        })
    };
    Vec::from_iter(find().map(|address| ("game_mode", address)))
}

/// The screen that comes between the level's mode and its first tick, if there is one.
pub(crate) fn wait_in_level(
    play: &Play,
    mut from_power_on: Machine,
    [mode, counter]: [u32; 2],
) -> Option<WaitInLevel> {
    let is_zero = |ram: &[u8], address| word_at(ram, offset(address)) == Some(0);
    let is_in_level = |ram: &[u8]| ram[offset(mode) as usize] == play.standing.peek(mode);
    play.boot.iter().find(|ram| is_in_level(ram) && is_zero(ram, counter))?;
    // Does the game get going if Start is left alone once the player is there?
    while from_power_on.frame() < MAX_FRAMES {
        let ram = from_power_on.work_ram();
        if is_in_level(ram) && !is_zero(ram, counter) {
            return Some(WaitInLevel::BeforePlayer);
        }
        let has_player = is_in_level(ram) && !is_zero(ram, play.across.position);
        tap(&mut from_power_on, if has_player { &[] } else { &[Buttons::START] });
    }
    Some(WaitInLevel::WithPlayer)
}
