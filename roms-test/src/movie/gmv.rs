//! Gens movies: a header, then three bytes for each frame.

use mdspiral_emu::{Buttons, PadKind, Region};
use mdspiral_run::PadScript;

use super::{Movie, MovieError};

pub(super) const MAGIC: &[u8] = b"Gens Movie TEST";
const HEADER_BYTES: usize = 64;
const VERSION: usize = 0x0F;
const PAD_KINDS: [usize; 2] = [0x14, 0x15];
const FLAGS: usize = 0x16;
const FIRST_VERSION_WITH_FLAGS: u8 = b'A';

const FIFTY_HERTZ: u8 = 0x80;
const FROM_SAVESTATE: u8 = 0x40;
const THREE_PLAYERS: u8 = 0x20;

/// A bit is clear while its button is held.
const RELEASED: u8 = 0xFF;
const BASIC_BUTTONS: [Buttons; 8] = [
    Buttons::UP,
    Buttons::DOWN,
    Buttons::LEFT,
    Buttons::RIGHT,
    Buttons::A,
    Buttons::B,
    Buttons::C,
    Buttons::START,
];
/// The third byte has these for the first pad, then for the second.
const EXTRA_BUTTONS: [Buttons; 4] = [Buttons::X, Buttons::Y, Buttons::Z, Buttons::MODE];

pub(super) fn parse(bytes: &[u8]) -> Result<Movie, MovieError> {
    let cut_short = || MovieError::Damaged("it is cut short".to_owned());
    let (header, body) = bytes.split_at_checked(HEADER_BYTES).ok_or_else(cut_short)?;
    // Gens leaves one stray byte at the end of many movies.
    let (frames, [] | [_]) = body.as_chunks::<3>() else { return Err(cut_short()) };
    let flags = if header[VERSION] >= FIRST_VERSION_WITH_FLAGS { header[FLAGS] } else { 0 };
    if flags & FROM_SAVESTATE != 0 {
        return Err(MovieError::NotFromPowerOn("a savestate"));
    }
    let has_third_pad = flags & THREE_PLAYERS != 0;
    if has_third_pad && let Some(index) = frames.iter().position(|&[.., third]| third != RELEASED) {
        return Err(MovieError::OtherControl {
            frame: index as u64 + 1,
            control: "pad 3".to_owned(),
        });
    }
    let has_six_buttons = PAD_KINDS.map(|place| header[place] == b'6' && !has_third_pad);
    let buttons = |&[first, second, extra]: &[u8; 3]| {
        [(0, first), (1, second)].map(|(pad, basic)| {
            let extra =
                if has_six_buttons[pad] { extra >> (pad * EXTRA_BUTTONS.len()) } else { RELEASED };
            held(basic, &BASIC_BUTTONS) | held(extra, &EXTRA_BUTTONS)
        })
    };
    Ok(Movie {
        script: PadScript::from_buttons(frames.iter().map(buttons)),
        frames: frames.len() as u64,
        pads: has_six_buttons
            .map(|six| if six { PadKind::SixButton } else { PadKind::ThreeButton }),
        region: (flags & FIFTY_HERTZ != 0).then_some(Region::Europe),
    })
}

fn held(bits: u8, buttons: &[Buttons]) -> Buttons {
    let pressed = buttons.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 0);
    pressed.fold(Buttons::NONE, |all, (_, &button)| all | button)
}
