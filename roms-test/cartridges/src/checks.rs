//! The 68000 code, run on the emulated console, against the models.

mod angles;
mod arena;
mod cartridges;
mod field;
mod homing;
mod library;
mod terrain;
mod tile_collision;
mod walk_mod;
mod walker_memory;
mod walking;
mod workbench;
mod world_map;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
