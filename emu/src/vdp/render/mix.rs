//! Priority between the layers, and shadow and highlight.
//!
//! These are loops over bytes that choose between values and never branch, so they vectorise.

use mdspiral_jit::vectors::with_wide_vectors;

use super::WIDEST;
use super::palette::{HIGHLIGHT, SHADOW};
use crate::vdp::pattern::{COLOUR, INDEX, PRIORITY};

/// Two sprite colours that change the brightness of what is behind them, and do not show.
const BRIGHTEN: u8 = 0x3E;
const DARKEN: u8 = 0x3F;
/// In the other palette lines, the index that brightens in the last is never shadowed.
const UNSHADOWED_INDEX: u8 = BRIGHTEN & INDEX;

/// Ranks plane A above plane B, but below priority.
const IN_FRONT: u8 = 0x40;

/// With their ranks in the top bits, the pixel that shows is the larger. The backdrop is 0.
#[inline(always)]
fn upper_plane(a: u8, b: u8) -> u8 {
    let unless_transparent = |pixel: u8| if pixel & INDEX == 0 { 0 } else { pixel };
    unless_transparent(a | IN_FRONT).max(unless_transparent(b))
}

/// A sprite's pixel, 0 where there is none, shows unless only the plane has priority.
#[inline(always)]
fn hides(sprite: u8, plane: u8) -> bool {
    (sprite != 0) & (sprite | !PRIORITY >= plane)
}

#[inline(always)]
fn mix(row: &mut [u8; WIDEST], layers: [&[u8]; 3], pixel: impl Fn(u8, u8, u8) -> u8) {
    let [sprites, a, b] = layers;
    with_wide_vectors(
        #[inline(always)]
        || mix_rows(row, sprites, a, b, pixel),
    );
}

/// As arguments of their own, the rows are known not to overlap.
#[inline(always)]
fn mix_rows(
    row: &mut [u8; WIDEST],
    sprites: &[u8],
    a: &[u8],
    b: &[u8],
    pixel: impl Fn(u8, u8, u8) -> u8,
) {
    let [sprites, a, b] = [sprites, a, b].map(|layer| &layer[..WIDEST]);
    for x in 0..WIDEST {
        row[x] = pixel(sprites[x], a[x], b[x]);
    }
}

#[inline(never)]
pub(super) fn plain(row: &mut [u8; WIDEST], sprites: &[u8], a: &[u8], b: &[u8]) {
    mix(row, [sprites, a, b], |sprite, a, b| {
        let planes = upper_plane(a, b);
        COLOUR & if hides(sprite, planes) { sprite } else { planes }
    });
}

#[inline(never)]
pub(super) fn with_shadows(row: &mut [u8; WIDEST], sprites: &[u8], a: &[u8], b: &[u8]) {
    mix(row, [sprites, a, b], |sprite, a, b| {
        let planes = upper_plane(a, b);
        // A plane's priority lights a pixel even where that plane is transparent.
        let (shade, brighter) = if (a | b) & PRIORITY == 0 { (SHADOW, 0) } else { (0, HIGHLIGHT) };
        let is_lit = (sprite & PRIORITY != 0) | (sprite & INDEX == UNSHADOWED_INDEX);
        let (behind, colour) = (planes & COLOUR, sprite & COLOUR);

        let shown = colour | if is_lit { 0 } else { shade };
        let shown = if colour == BRIGHTEN { behind | brighter } else { shown };
        let shown = if colour == DARKEN { behind | SHADOW } else { shown };
        if hides(sprite, planes) { shown } else { behind | shade }
    });
}
