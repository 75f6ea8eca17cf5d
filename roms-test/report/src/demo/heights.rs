//! The sixteen kinds of terrain, as the 68000 routine computes them.

use mdspiral_emu::Machine;

use super::{Check, play};
use mdspiral_cartridges::Cartridge;
use mdspiral_cartridges::model::height::{CELL_PIXELS, Shape};
use mdspiral_cartridges::model::{FIXED_ONE, real};
use mdspiral_roms_test::Screenshot;

/// They fall towards the viewer, so that no part of a cell hides another.
pub(super) const SAMPLES: [i8; 3] = [3, 1, 0];
const TOP_PIXELS: f64 = 24.0;
const NAMES: [&str; 16] = [
    "flat",
    "ramp in x",
    "ramp in y",
    "step /",
    "step \\",
    "bent /",
    "bent \\",
    "rounded",
    "step in x",
    "step in y",
    "bent in x",
    "bent in y",
    "stairs",
    "mirrored",
    "flat",
    "flat",
];

/// The view: x runs down to the right and y down to the left, as on an isometric map.
const PICTURE_SIZE: [u32; 2] = [112, 112];
const FAR_CORNER: [f64; 2] = [56.0, 48.0];
const PIXEL_SPAN: [f64; 2] = [3.0, 1.5];
const HEIGHT_SCALE: f64 = 1.5;
const PLINTH_PIXELS: f64 = 3.0;
const RAY_STEP: f64 = 0.25;
const BACKGROUND: u32 = 0x16_22_33;
const LOW_COLOUR: [f64; 3] = [50.0, 140.0, 130.0];
const HIGH_COLOUR: [f64; 3] = [255.0, 230.0, 120.0];

/// A height in pixels for each pixel of a cell, row by row.
type Surface = [[f64; CELL_PIXELS as usize]; CELL_PIXELS as usize];

pub(super) struct Heights {
    surfaces: [Surface; 16],
}

fn surface(mut height: impl FnMut(i32, i32) -> f64) -> Surface {
    std::array::from_fn(|y| std::array::from_fn(|x| height(x as i32, y as i32)))
}

fn shape(kind: usize) -> Shape {
    Shape { kind: kind as u8, samples: SAMPLES }
}

/// What the game's routine gives for one pixel of a cell, in 16.16 pixels.
fn cell_height(field: &mut Machine, shape: Shape, x: i32, y: i32) -> i32 {
    const UNUSED_RAM: u32 = 0xFF_0000;
    const LIMIT_CYCLES: u64 = 10_000;
    let cell = [shape.kind].into_iter().chain(shape.samples.map(i8::cast_unsigned));
    (UNUSED_RAM..).zip(cell).for_each(|(address, byte)| field.poke(address, byte));
    let mut registers = field.registers();
    registers.a[0] = UNUSED_RAM;
    registers.d[..2].copy_from_slice(&[x, y].map(i32::cast_unsigned));
    field.set_registers(&registers);
    let routine = Cartridge::FIELD.symbol("TerrainCellHeight");
    field.call(routine, LIMIT_CYCLES).expect("the routine returns");
    field.registers().d[0].cast_signed()
}

impl Heights {
    pub(super) fn measure() -> Self {
        let (_, mut field) = play(&Cartridge::FIELD.rom(), "", 1);
        let measure = |kind| surface(|x, y| real(cell_height(&mut field, shape(kind), x, y)));
        Self { surfaces: std::array::from_fn(measure) }
    }

    pub(super) fn check(&self) -> Check {
        let expected: [Surface; 16] =
            std::array::from_fn(|kind| surface(|x, y| shape(kind).height(x, y)));
        let [actual, expected] =
            [&self.surfaces, &expected].map(|it| it.as_flattened().as_flattened());
        let is_wrong = |(actual, expected): &(&f64, &f64)| {
            (*actual - *expected).abs() * f64::from(FIXED_ONE) > 1.0
        };
        let wrong = actual.iter().zip(expected).filter(is_wrong).count();
        Check {
            game: Cartridge::FIELD.name(),
            subject: "terrain".to_owned(),
            outcome: format!("{} kinds, {} heights", self.surfaces.len(), actual.len()),
            agreement: if wrong == 0 {
                "equal at every pixel".to_owned()
            } else {
                format!("{wrong} differ")
            },
            has_passed: wrong == 0,
        }
    }

    /// A picture of each kind, and its caption.
    pub(super) fn pictures(&self) -> Vec<(Screenshot, String)> {
        let [width, height] = PICTURE_SIZE;
        let picture = |surface| Screenshot::from_fn(width, height, |x, y| colour_at(surface, x, y));
        let captions = NAMES.iter().enumerate().map(|(kind, name)| format!("{kind}: {name}"));
        self.surfaces.iter().map(picture).zip(captions).collect()
    }
}

/// Follows the line of sight through one pixel of the picture, from above, down to the ground.
fn colour_at(surface: &Surface, picture_x: u32, picture_y: u32) -> u32 {
    let across = (f64::from(picture_x) + 0.5 - FAR_CORNER[0]) / PIXEL_SPAN[0];
    let mut previous = None;
    let mut altitude = TOP_PIXELS + RAY_STEP;
    while altitude > -PLINTH_PIXELS {
        let along =
            (f64::from(picture_y) + 0.5 - FAR_CORNER[1] + altitude * HEIGHT_SCALE) / PIXEL_SPAN[1];
        let [x, y] = [along + across, along - across].map(|it| (it / 2.0).floor() as isize);
        let ground = surface.get(y as usize).and_then(|row| row.get(x as usize));
        if let Some(&height) = ground.filter(|&&height| height >= altitude) {
            let light = match previous {
                _ if height - altitude <= RAY_STEP => 1.0,
                Some(previous_x) if previous_x != x => 0.6,
                _ => 0.78,
            };
            return tint(altitude.max(0.0) / TOP_PIXELS, light);
        }
        (previous, altitude) = (Some(x), altitude - RAY_STEP);
    }
    BACKGROUND
}

fn tint(share_of_top: f64, light: f64) -> u32 {
    let channels = LOW_COLOUR.iter().zip(HIGH_COLOUR);
    let channels = channels.map(|(low, high)| (low + (high - low) * share_of_top) * light);
    channels.fold(0, |colour, channel| colour << 8 | u32::from(channel as u8))
}
