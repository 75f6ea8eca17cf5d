//! From palette entries to RGB.

use mdspiral_jit::vectors::ColourTable;

use crate::vdp::Vdp;
use crate::vdp::memory::{COLOURS, Memory};
use crate::vdp::registers::Registers;

/// Colour 0 is transparent in every layer, so its entry is free to stand for the backdrop.
pub(super) const BACKDROP: u8 = 0;
/// Added to a colour's number, these give its darker and its brighter entry.
pub(super) const SHADOW: u8 = 0x40;
pub(super) const HIGHLIGHT: u8 = 0x80;

/// The 15 output levels of a colour component, as TmEE measured them on a console. Normal colours
/// use the even ones, shadows the lower half and highlights the upper half.
const LEVELS: [u32; 15] = [0, 29, 52, 70, 87, 101, 116, 130, 144, 158, 172, 187, 206, 228, 255];

const NORMAL: fn(usize) -> usize = |component| 2 * component;

/// A word of colour RAM as it shows, without shadow or highlight.
pub(super) fn rgb_of(colour: u16, registers: &Registers) -> u32 {
    rgb_at(colour, component_mask(registers), NORMAL)
}

fn component_mask(registers: &Registers) -> u16 {
    if registers.full_colour() { 0b111 } else { 0b001 }
}

#[inline]
fn rgb_at(colour: u16, component_mask: u16, level: fn(usize) -> usize) -> u32 {
    let components = [1, 5, 9].map(|shift| usize::from(colour >> shift & component_mask));
    components.iter().fold(0, |rgb, &component| rgb << 8 | LEVELS[level(component)])
}

#[derive(Clone)]
pub(super) struct Palette {
    pub(super) rgb: ColourTable,
    /// What `rgb` was made from.
    colour_bytes: [u8; 2 * COLOURS],
    component_mask: u16,
}

impl Default for Palette {
    fn default() -> Self {
        Self { rgb: ColourTable::default(), colour_bytes: [0; _], component_mask: 0 }
    }
}

impl Vdp {
    pub(crate) fn colours(&self) -> [u32; COLOURS] {
        let mut palette = Palette { component_mask: 0b111, ..Palette::default() };
        std::array::from_fn(|index| {
            palette.set(index as u8, self.memory.colour(index));
            palette.rgb.get(index as u8)
        })
    }
}

impl Palette {
    /// Converts the colours that have changed.
    pub(super) fn refresh(&mut self, memory: &Memory, registers: &Registers) {
        let component_mask = component_mask(registers);
        let all = std::mem::replace(&mut self.component_mask, component_mask) != component_mask;
        if all || self.colour_bytes != *memory.colour_bytes() {
            let old = std::mem::replace(&mut self.colour_bytes, *memory.colour_bytes());
            let pairs = old.as_chunks::<2>().0.iter().zip(memory.colour_bytes().as_chunks().0);
            for (index, _) in pairs.enumerate().filter(|(_, (old, new))| all || old != new) {
                self.set(index as u8, memory.colour(index));
            }
        }
        self.set(BACKDROP, memory.colour(registers.backdrop().into()));
    }

    fn set(&mut self, index: u8, colour: u16) {
        let rgb = |level| rgb_at(colour, self.component_mask, level);
        let [normal, shadow, highlight] =
            [NORMAL, |component| component, |component| LEVELS.len() / 2 + component].map(rgb);
        self.rgb.set(index, normal);
        self.rgb.set(index | SHADOW, shadow);
        self.rgb.set(index | HIGHLIGHT, highlight);
    }
}
