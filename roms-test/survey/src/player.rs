//! Getting into a level, and finding the player by the way he jumps.

use std::ops::RangeInclusive;

use mdspiral_emu::{Buttons, Machine};
use mdspiral_game::address::{WORK_RAM, long_at, word_at};

use crate::Names;

pub(crate) const MAX_FRAMES: u64 = 7200;
/// A jump to the right.
pub(crate) const JUMP: [Buttons; 2] = [Buttons::C, Buttons::RIGHT];

const TAP_FRAMES: usize = 4;
const FRAMES_BETWEEN_TAPS: usize = 44;
const JUMP_FRAMES: usize = 16;
/// By this frame of a jump the player has left the ground, even if the game lags.
const AIRBORNE_FRAME: usize = 5;
const TURN_FRAMES: usize = 6;
/// In so many ticks of a jump, a value must do what a velocity or a position does.
const CONVINCING_TICKS: usize = 6;
/// What a tick adds to the velocity, in 256ths of a pixel. Sonic's is 56, or 16 under water.
const GRAVITY: RangeInclusive<i32> = 4..=256;
/// The fields of one object are no further apart.
pub(crate) const OBJECT_BYTES: u32 = 0x80;
/// The bits of the status that mean facing left and being in the air.
const FACING_LEFT: u8 = 1;
const AIRBORNE: u8 = 2;

/// A game in which the player obeys the pad.
pub(crate) struct Play {
    pub(crate) standing: Machine,
    pub(crate) in_air: Machine,
    /// Work RAM in each frame of a jump.
    pub(crate) jump: Vec<Vec<u8>>,
    pub(crate) across: Axis,
    pub(crate) down: Axis,
    /// For each byte of work RAM, all the bits that it has had since power-on.
    pub(crate) bits_seen: Vec<u8>,
}

/// The addresses of a position in 16.16 pixels, and of its velocity in 8.8.
#[derive(Clone, Copy)]
pub(crate) struct Axis {
    pub(crate) position: u32,
    pub(crate) velocity: u32,
}

impl Play {
    /// A tap that pauses the game does no harm, since the next one lets it go on.
    pub(crate) fn reach(machine: &mut Machine) -> Option<Self> {
        let mut bits_seen = vec![0; WORK_RAM.len()];
        while machine.frame() < MAX_FRAMES {
            run(machine, &[Buttons::START], TAP_FRAMES);
            run(machine, &[], FRAMES_BETWEEN_TAPS);
            add_bits(&mut bits_seen, machine);
            let mut trial = machine.clone();
            let jump: Vec<_> =
                (0..JUMP_FRAMES).map(|_| run(&mut trial, &JUMP, 1).work_ram().to_vec()).collect();
            let Some((across, down)) = find_axes(&jump) else { continue };
            // A demo or a cutscene jumps by itself.
            let y = |machine: &Machine| long_at(machine.work_ram(), offset(down.position));
            if y(run(&mut machine.clone(), &[], JUMP_FRAMES)) != y(&trial) {
                let (standing, mut in_air) = (machine.clone(), machine.clone());
                run(&mut in_air, &JUMP, AIRBORNE_FRAME);
                return Some(Self { standing, in_air, jump, across, down, bits_seen });
            }
        }
        None
    }

    /// The player's address, and the offsets of his fields from there.
    pub(crate) fn layout(&self, player: u32) -> Names {
        let fields = [
            ("obj_x", self.across.position),
            ("obj_y", self.down.position),
            ("obj_x_vel", self.across.velocity),
            ("obj_y_vel", self.down.velocity),
        ];
        let fields = fields.into_iter().chain(self.status(player).map(|it| ("obj_status", it)));
        fields.map(|(name, address)| (name, address - player)).chain([("player", player)]).collect()
    }

    /// The address of the byte that says whether he faces left and whether he is in the air.
    pub(crate) fn status(&self, player: u32) -> Option<u32> {
        let mut turned = self.standing.clone();
        run(&mut turned, &[Buttons::LEFT], TURN_FRAMES);
        (player..WORK_RAM.end.min(player + OBJECT_BYTES)).find(|&address| {
            let bytes = [self.standing.peek(address), turned.peek(address)];
            let flags = |byte: u8| byte & (FACING_LEFT | AIRBORNE);
            bytes.map(flags) == [0, FACING_LEFT]
                && self.set_by_jump(address).map(flags) == Some(AIRBORNE)
        })
    }

    /// The value that a jump gives this byte, if it then keeps it.
    pub(crate) fn set_by_jump(&self, address: u32) -> Option<u8> {
        let value = self.in_air.peek(address);
        let is_kept = |ram: &Vec<u8>| ram[offset(address) as usize] == value;
        (value != self.standing.peek(address) && self.jump[AIRBORNE_FRAME..].iter().all(is_kept))
            .then_some(value)
    }

    /// The values that a word of RAM has in the frames of the jump.
    pub(crate) fn words(&self, address: u32) -> impl Iterator<Item = u16> {
        words(&self.jump, address)
    }
}

/// Holds `buttons` on the first pad for some frames.
pub(crate) fn run<'a>(machine: &'a mut Machine, buttons: &[Buttons], frames: usize) -> &'a Machine {
    hold(machine, buttons);
    (0..frames).for_each(|_| machine.run_frame());
    machine.take_events();
    machine
}

pub(crate) fn hold(machine: &mut Machine, buttons: &[Buttons]) {
    machine.set_buttons([buttons.iter().fold(Buttons::NONE, |all, it| all | *it), Buttons::NONE]);
}

pub(crate) fn add_bits(bits_seen: &mut [u8], machine: &Machine) {
    bits_seen.iter_mut().zip(machine.work_ram()).for_each(|(seen, byte)| *seen |= byte);
}

fn offset(address: u32) -> u32 {
    address % WORK_RAM.len() as u32
}

fn words(jump: &[Vec<u8>], address: u32) -> impl Iterator<Item = u16> {
    jump.iter().filter_map(move |ram| word_at(ram, offset(address)))
}

/// A velocity on which gravity acts with the position that it moves, and another such pair nearby.
fn find_axes(jump: &[Vec<u8>]) -> Option<(Axis, Axis)> {
    WORK_RAM.step_by(2).filter(|&address| is_thrown_up(jump, address)).find_map(|y_velocity| {
        let first = WORK_RAM.start.max(y_velocity - OBJECT_BYTES);
        let near = (first..WORK_RAM.end.min(y_velocity + OBJECT_BYTES)).step_by(2);
        let moved_by = |velocity| {
            near.clone().map(|position| Axis { position, velocity }).find(|it| it.fits(jump))
        };
        let down = moved_by(y_velocity)?;
        let speeds_up = |&address: &u32| {
            let speeds: Vec<_> = words(jump, address).map(u16::cast_signed).collect();
            speeds.last() > speeds.first().max(Some(&0))
        };
        Some((near.clone().filter(speeds_up).find_map(moved_by)?, down))
    })
}

/// Whether a word turns negative and grows in equal steps. Frames of lag repeat a value, and a
/// ceiling may end the rise.
fn is_thrown_up(jump: &[Vec<u8>], address: u32) -> bool {
    if words(&jump[..AIRBORNE_FRAME], address).all(|word| word.cast_signed() >= 0) {
        return false;
    }
    let values: Vec<_> = words(jump, address).map(|it| i32::from(it.cast_signed())).collect();
    let steps: Vec<_> = values.array_windows().map(|[a, b]| b - a).filter(|it| *it != 0).collect();
    let mut runs = steps.chunk_by(PartialEq::eq);
    runs.any(|run| run.len() >= CONVINCING_TICKS && GRAVITY.contains(&run[0]))
}

impl Axis {
    /// Whether the position moves by the velocity, as that is before the tick or after it.
    fn fits(self, jump: &[Vec<u8>]) -> bool {
        let moves = jump.array_windows().filter(|frames @ [before, after]| {
            let position = |ram: &[u8]| long_at(ram, offset(self.position)).unwrap_or(0);
            let distance = position(after).wrapping_sub(position(before)).cast_signed();
            let mut velocities = words(*frames, self.velocity).map(u16::cast_signed);
            distance != 0 && velocities.any(|velocity| i32::from(velocity) << 8 == distance)
        });
        moves.count() >= CONVINCING_TICKS
    }
}
