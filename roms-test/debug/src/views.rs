//! What the console holds at one moment, as pictures and as text.

mod canvas;
mod frame_chart;
mod frame_use;
mod level_map;
mod objects;
mod palettes;
mod planes;
mod registers;
mod sprites;
mod tiles;

use std::str::FromStr;

use mdspiral_emu::Picture;
use mdspiral_game::syntax::{Cause, choose};
use mdspiral_run::{Session, Timeline};

use crate::crash::describe_calls;
use frame_use::FrameUse;
pub use level_map::{LevelMap, MAX_SHRINK, MapError, MapObject};
use planes::Layer;

/// A moment of a run.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    /// The run.
    pub timeline: &'a Timeline,
    /// The session at that moment, which may be inside a frame.
    pub now: &'a Session,
}

/// A way of looking at a [`Scene`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "`title` says what each shows")]
pub enum View {
    Screen,
    Tiles,
    Palettes,
    PlaneA,
    PlaneB,
    Window,
    Sprites,
    Vdp,
    Z80,
    Objects,
    Calls,
    Timeline,
}

impl Scene<'_> {
    /// The frame under way, or else the one that has just ended, or else the first.
    fn frame(&self) -> u64 {
        let frame = self.now.frame() + u64::from(self.now.is_inside_frame());
        frame.max(self.timeline.origin().frame() + 1)
    }
}

impl View {
    /// Every view.
    pub const ALL: [Self; 12] = [
        Self::Screen,
        Self::Tiles,
        Self::Palettes,
        Self::PlaneA,
        Self::PlaneB,
        Self::Window,
        Self::Sprites,
        Self::Vdp,
        Self::Z80,
        Self::Objects,
        Self::Calls,
        Self::Timeline,
    ];
    /// Those for which [`Self::text`] has one.
    pub const WITH_TEXT: [Self; 10] = {
        let [_screen, _tiles, others @ ..] = Self::ALL;
        others
    };

    /// Its name in commands, and that of its files.
    pub fn name(self) -> &'static str {
        self.name_and_title().0
    }

    /// What it shows, in a few words.
    pub fn title(self) -> &'static str {
        self.name_and_title().1
    }

    fn name_and_title(self) -> (&'static str, &'static str) {
        match self {
            Self::Screen => ("screen", "The frame's picture"),
            Self::Tiles => ("tiles", "VRAM as tiles, in the colours that they are used with"),
            Self::Palettes => ("palettes", "The four palettes"),
            Self::PlaneA => ("plane-a", "Plane A"),
            Self::PlaneB => ("plane-b", "Plane B"),
            Self::Window => ("window", "The window"),
            Self::Sprites => ("sprites", "The sprite list, and the lines that overflow"),
            Self::Vdp => ("vdp", "The VDP's registers"),
            Self::Z80 => ("z80", "The Z80's registers"),
            Self::Objects => ("objects", "The game's objects"),
            Self::Calls => ("calls", "The 68000's registers and calls"),
            Self::Timeline => ("timeline", "The frame's routines and DMA, line by line"),
        }
    }

    /// The view for a fixed-width font, if it has such a form.
    pub fn text(self, scene: &Scene) -> Option<String> {
        let machine = scene.now.console();
        Some(match self {
            Self::Screen | Self::Tiles => return None,
            Self::Palettes => palettes::text(machine),
            Self::PlaneA => Layer::A.text(machine),
            Self::PlaneB => Layer::B.text(machine),
            Self::Window => Layer::Window.text(machine),
            Self::Sprites => sprites::text(machine),
            Self::Vdp => registers::of_vdp(machine),
            Self::Z80 => registers::of_z80(machine),
            Self::Objects => objects::text(scene.now),
            Self::Calls => describe_calls(scene.timeline, scene.now, scene.frame()),
            Self::Timeline => FrameUse::measure(scene).text(),
        })
    }

    /// The view as a picture, if it has such a form.
    pub fn picture(self, scene: &Scene) -> Option<Picture> {
        let machine = scene.now.console();
        let canvas = match self {
            Self::Vdp | Self::Z80 | Self::Objects | Self::Calls => return None,
            Self::Screen => return Some(scene.timeline.picture(scene.frame())),
            Self::Tiles => tiles::draw(machine),
            Self::Palettes => palettes::draw(machine),
            Self::PlaneA => Layer::A.draw(machine),
            Self::PlaneB => Layer::B.draw(machine),
            Self::Window => Layer::Window.draw(machine),
            Self::Sprites => sprites::draw(machine),
            Self::Timeline => frame_chart::draw(&FrameUse::measure(scene)),
        };
        Some(canvas.finish())
    }
}

impl FromStr for View {
    type Err = Cause;

    fn from_str(name: &str) -> Result<Self, Cause> {
        choose("view", name, &Self::ALL.map(|view| (view.name(), view)))
    }
}

#[cfg(test)]
mod tests;
