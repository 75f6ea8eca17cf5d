//! Plain Rust versions of what our 68000 code should compute.
//!
//! They are written from the rules, not from that code, and share nothing with it but map data.
//! The demo and this crate's tests hold the two against each other.

pub mod angles;
pub mod arena;
pub mod flight;
pub mod height;
pub mod homing;
pub mod speed;
pub mod tile_collision;

#[cfg(test)]
pub(crate) mod terrain;
#[cfg(test)]
pub(crate) mod walking;
#[cfg(test)]
pub(crate) mod world_map;

/// One, as a 16.16 number.
pub const FIXED_ONE: i32 = 1 << 16;

/// The value of a 16.16 number.
pub fn real(fixed: i32) -> f64 {
    f64::from(fixed) / f64::from(FIXED_ONE)
}

/// The whole pixel that a 16.16 coordinate lies in.
pub fn pixel(fixed: i32) -> i32 {
    fixed.div_euclid(FIXED_ONE)
}
