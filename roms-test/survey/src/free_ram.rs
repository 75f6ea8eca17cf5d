//! RAM for mods' variables, in a game that may have moved all of its own.

use std::ops::Range;

use mdspiral_emu::Buttons;
use mdspiral_formats::Rom;
use mdspiral_game::Game;
use mdspiral_game::address::{WORK_RAM, extent, overlap};
use mdspiral_game::space::{Space, stack};
use mdspiral_patcher::ram_used_by;

use crate::player::{JUMP, Play, run};

/// What a `(name).w` operand reaches.
const SHORT_RAM: Range<u32> = 0xFF_8000..WORK_RAM.end;
/// Enough for a homing attack.
const FEWEST_BYTES: usize = 16;
const MOST_BYTES: u32 = 128;
/// How many runs and jumps are watched, and for how long each lasts.
const JUMPS: usize = 10;
const STRETCH_FRAMES: usize = 30;

/// What the game's own profile calls free, if enough of that stayed zero. Or else the end of the
/// longest gap between variables. One that follows a pointer or held anything is part of a table.
pub(crate) fn find(game: &Game, rom: &Rom, play: &Play, objects: Range<u32>) -> Vec<Range<u32>> {
    let mut taken = nonzero_ranges(play);
    taken.extend([objects, stack(rom)]);
    let mut listed = Space::new(game.unused_ram());
    taken.iter().for_each(|range| listed.remove(range));
    let ranges = listed.ranges().to_vec();
    ram_used_by(rom.bytes(), &ranges).iter().for_each(|it| listed.remove(&it.reach(&ranges)));
    if listed.ranges().iter().map(Range::len).sum::<usize>() >= FEWEST_BYTES {
        return listed.ranges().to_vec();
    }
    let mut uses = ram_used_by(rom.bytes(), &[SHORT_RAM]);
    uses.sort_by_key(|it| (it.bytes.start, it.is_pointer));
    let ends = uses.iter().skip(1).map(|next| next.bytes.start).chain([SHORT_RAM.end]);
    let gaps = uses.iter().zip(ends).filter(|(it, _)| !it.is_pointer);
    let gaps = gaps.map(|(it, end)| it.bytes.end..end).filter(|gap| gap.len() >= FEWEST_BYTES);
    let is_untouched = |gap: &Range<u32>| taken.iter().all(|it| overlap(it, gap).is_none());
    let longest = gaps.filter(is_untouched).max_by_key(Range::len);
    Vec::from_iter(longest.map(|gap| gap.start.max(gap.end - MOST_BYTES)..gap.end))
}

/// The RAM that held anything in the boot, or in some running and jumping.
fn nonzero_ranges(play: &Play) -> Vec<Range<u32>> {
    let (mut machine, mut bits_seen) = (play.standing.clone(), vec![0; WORK_RAM.len()]);
    let mut add = |ram: &[u8]| bits_seen.iter_mut().zip(ram).for_each(|(seen, byte)| *seen |= byte);
    play.boot.iter().for_each(|ram| add(ram));
    for buttons in [&[Buttons::RIGHT][..], &JUMP].repeat(JUMPS) {
        (0..STRETCH_FRAMES).for_each(|_| add(run(&mut machine, buttons, 1).work_ram()));
    }
    let mut start = WORK_RAM.start;
    let stretches = bits_seen.chunk_by(|a, b| (*a == 0) == (*b == 0)).filter_map(|stretch| {
        let range = extent(start, stretch.len());
        start = range.end;
        (stretch[0] != 0).then_some(range)
    });
    stretches.collect()
}
