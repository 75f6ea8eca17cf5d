//! The routines that move the player, and the pad that they read.

use std::collections::HashSet;

use mdspiral_asm::{Flow, decode};
use mdspiral_emu::Machine;
use mdspiral_game::address::{CARTRIDGE_BYTES, WORK_RAM};

use crate::Names;
use crate::player::{JUMP, OBJECT_BYTES, Play};
use crate::recording::{Moment, Recording};

/// The other movement modes, with the bits of the status that choose them.
const MODES: [(&str, u8); 3] = [("OnGround", 0), ("Airborne", 2), ("Rolling", 4)];
const LONGEST_INSTRUCTION_BYTES: u32 = 10;

/// The object that `a0` points at when the player moves, or else the first of his known fields.
pub(crate) fn player(play: &Play, in_air: &Recording) -> u32 {
    let fields =
        [play.across.position, play.across.velocity, play.down.position, play.down.velocity];
    let first_field = fields.into_iter().fold(u32::MAX, u32::min);
    let movers = in_air.0.iter().filter(|moment| fields.iter().any(|it| moment.writes_to(*it)));
    let is_near = |a0: &u32| (first_field - OBJECT_BYTES..=first_field).contains(a0);
    movers.map(|moment| moment.a0).filter(is_near).min().unwrap_or(first_field)
}

/// The places that mods hook, and the pad. At each of those places `a0` is the player.
pub(crate) fn places(play: &Play, in_air: &Recording, player: u32) -> Names {
    let Some(flight) = Flight::find(play, in_air) else { return Names::new() };
    let standing = Recording::of(&play.standing, []);
    let on_ground: HashSet<_> = standing.0.iter().map(|moment| moment.step.pc).collect();
    let is_hookable = |moment: &&Moment| {
        let pc = moment.step.pc;
        moment.a0 == player && pc < CARTRIDGE_BYTES && !on_ground.contains(&pc)
    };
    // The way into the routine may be shared with other modes, or lead through a table of jumps.
    let mut own = flight.moments.iter().filter(|moment| moment.calls.len() == flight.depth);
    let entry = own.find(|it| is_hookable(it) && !is_jump(&play.standing, it.step.pc));
    let places = [("AirborneRolled", entry), ("AfterAirControl", flight.after_air_control())];
    let places = places
        .into_iter()
        .filter_map(|(name, moment)| Some((name, moment.filter(is_hookable)?.step.pc)));
    let pad = flight.pad(&play.in_air).map(|address| ("pad_held", address));
    places.chain(pad).chain(other_modes(play, &flight, player)).collect()
}

/// One run of the innermost routine in which the pad steers the player and he then moves.
struct Flight<'a> {
    /// From the routine's start to the move.
    moments: &'a [Moment],
    /// How many calls the routine's own instructions run in.
    depth: usize,
    /// The index of the last change to the horizontal velocity.
    steering: usize,
}

impl<'a> Flight<'a> {
    fn find(play: &Play, Recording(all): &'a Recording) -> Option<Self> {
        // The recording may begin in the middle of a tick.
        let first_move = all.iter().position(|it| it.writes_to(play.down.position))?;
        let steers = |it: &Moment| it.writes_to(play.across.velocity);
        let first_steering = first_move + all[first_move..].iter().position(steers)?;
        let moves =
            |it: &Moment| it.writes_to(play.across.position) || it.writes_to(play.down.position);
        let moving = first_steering + all[first_steering..].iter().position(moves)?;
        let steering = all[..moving].iter().rposition(steers)?;
        let pairs = all[steering].calls.iter().zip(&*all[moving].calls);
        let shared = &all[moving].calls[..pairs.take_while(|(one, other)| one == other).count()];
        let start = all[..steering].iter().rposition(|it| !it.calls.starts_with(shared))? + 1;
        Some(Self {
            moments: &all[start..=moving],
            depth: shared.len(),
            steering: steering - start,
        })
    }

    /// Where the air control returns to. If that is no routine of its own, the call of the move.
    fn after_air_control(&self) -> Option<&'a Moment> {
        let is_own = |moment: &&Moment| moment.calls.len() == self.depth;
        let (steering, later) = self.moments[self.steering..].split_first()?;
        match (is_own(&steering), is_own(&later.last()?)) {
            (false, _) => later.iter().find(is_own),
            (true, false) => later.iter().rfind(is_own),
            (true, true) => None,
        }
    }

    /// The byte with the held buttons, which is followed by one with those that are newly pressed.
    fn pad(&self, in_air: &Machine) -> Option<u32> {
        let held = JUMP.iter().map(|button| button.bits() as u8).sum::<u8>();
        let reads = self.moments.iter().flat_map(|moment| moment.step.reads());
        reads.map(|read| read.address).find(|&address| {
            WORK_RAM.contains(&address)
                && [address, address + 1].map(|it| in_air.peek(it)) == [held, 0]
        })
    }
}

/// Where the call of the airborne routine leads when the status is another.
fn other_modes(play: &Play, flight: &Flight, player: u32) -> Names {
    let (Some(status), Some(choice)) = (play.status(player), flight.moments[0].calls.last()) else {
        return Names::new();
    };
    let modes = MODES.into_iter().filter_map(|(name, bits)| {
        let mut machine = play.standing.clone();
        machine.poke(status, machine.peek(status) | bits);
        let Recording(moments) = Recording::of(&machine, []);
        let calls = moments.iter().filter(|it| it.a0 == player).filter_map(|it| it.calls.last());
        let routine = calls.into_iter().find(|call| call.from == choice.from)?.to;
        (routine != choice.to).then_some((name, routine))
    });
    modes.collect()
}

fn is_jump(machine: &Machine, pc: u32) -> bool {
    let bytes: Vec<_> = (pc..pc + LONGEST_INSTRUCTION_BYTES).map(|it| machine.peek(it)).collect();
    decode(&bytes, pc).is_some_and(|instruction| instruction.flow() == Flow::Jump)
}
