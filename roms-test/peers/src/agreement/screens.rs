//! Comparing pictures, though loading takes each emulator a slightly different time.
//!
//! A picture of the peer's counts as matched if we show the same one at about the same time.

use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::Screen;

/// A picture is still if it stays for this long.
const STILL_FRAMES: usize = 10;
/// How far apart the same picture may come.
const DRIFT_FRAMES: usize = 60;
/// The RGB values that we give to the 15 levels of a colour component.
const OUR_LEVELS: [u8; 15] = [0, 29, 52, 70, 87, 101, 116, 130, 144, 158, 172, 187, 206, 228, 255];

/// A hash of each frame's picture, in the console's own colour levels.
pub(super) struct Album {
    level_of: [u8; 256],
    hashes: Vec<u64>,
}

impl Album {
    pub(super) fn of_ours() -> Album {
        let level = |value| OUR_LEVELS.iter().position(|&known| usize::from(known) == value);
        Album::new(|value| level(value).map_or(u8::MAX, |level| level as u8))
    }

    /// Its top four bits are the level.
    pub(super) fn of_genesis_plus_gx() -> Album {
        Album::new(|value| value as u8 >> 4)
    }

    fn new(level_of: impl Fn(usize) -> u8) -> Album {
        Album { level_of: std::array::from_fn(level_of), hashes: Vec::new() }
    }

    pub(super) fn add(&mut self, screen: Screen) {
        let levels = screen.map(|value| self.level_of[usize::from(value)]);
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        self.hashes.push(hasher.hash_one((levels.width, levels.pixels.as_flattened())));
    }

    fn shows_near(&self, index: usize, hash: u64) -> bool {
        let mut near =
            self.hashes.iter().take(index + DRIFT_FRAMES).skip(index.saturating_sub(DRIFT_FRAMES));
        near.any(|&other| other == hash)
    }
}

/// Which of the peer's pictures we show too, pixel for pixel.
#[derive(Debug, Default)]
pub struct ScreenAgreement {
    /// How many times the peer's picture changed.
    pub pictures: usize,
    /// The first frame of each of those pictures that we do not show.
    pub unmatched: Vec<u64>,
    /// How many of the pictures were still.
    pub stills: usize,
    /// The first frame of each still picture that we do not show.
    pub unmatched_stills: Vec<u64>,
}

impl ScreenAgreement {
    pub(super) fn of(ours: &Album, peer: &Album) -> ScreenAgreement {
        let mut agreement = ScreenAgreement::default();
        let mut index = 0;
        for showing in peer.hashes.chunk_by(u64::eq) {
            let is_still = showing.len() >= STILL_FRAMES;
            agreement.pictures += 1;
            agreement.stills += usize::from(is_still);
            if !ours.shows_near(index, showing[0]) {
                let frame = index as u64 + 1;
                agreement.unmatched.push(frame);
                agreement.unmatched_stills.extend(is_still.then_some(frame));
            }
            index += showing.len();
        }
        agreement
    }
}

impl fmt::Display for ScreenAgreement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const FRAMES_SHOWN: usize = 12;
        let kinds = [
            ("still screens", self.stills, &self.unmatched_stills),
            ("pictures", self.pictures, &self.unmatched),
        ];
        for (kind, total, unmatched) in kinds {
            write!(f, "{kind}: {} of {total} equal", total - unmatched.len())?;
            if !unmatched.is_empty() {
                let first = &unmatched[..unmatched.len().min(FRAMES_SHOWN)];
                write!(f, "; the first others are the peer's frames {first:?}")?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Shows each grey for its number of frames.
    fn showing(mut album: Album, greys: &[(u8, usize)]) -> Album {
        for &(grey, frames) in greys {
            (0..frames).for_each(|_| album.add(Screen { width: 1, pixels: vec![[grey; 3]] }));
        }
        album
    }

    #[test]
    fn a_little_drift_is_forgiven_and_another_colour_is_not() {
        let peer =
            showing(Album::of_genesis_plus_gx(), &[(0x00, 20), (0x21, 1), (0x42, 10), (0xEE, 10)]);
        let ours = showing(Album::of_ours(), &[(0, 25), (87, 10), (228, 10), (228, 70), (255, 1)]);
        let agreement = ScreenAgreement::of(&ours, &peer);
        assert_eq!((agreement.pictures, agreement.unmatched), (4, vec![21, 32]));
        assert_eq!((agreement.stills, agreement.unmatched_stills), (3, vec![32]));
    }
}
