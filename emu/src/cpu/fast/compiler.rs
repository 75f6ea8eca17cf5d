//! When to compile, and what.
//!
//! Blocks that have run a few times are warm. All warm blocks are compiled together, once interpreting
//! them has cost about as much as that will. So a short run never loses much by compiling.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

use mdspiral_jit::m68k::{Assumptions, Compiled};

use super::blocks::{Block, Blocks};
use crate::memory::Memory;
use crate::observer::{Observer, Watch};

const VISITS_TO_WARM_UP: u32 = 24;
/// What compiling costs, in visits to interpreted blocks: each time, and for each block.
const VISITS_PER_COMPILATION: usize = 512;
const VISITS_PER_BLOCK: usize = 48;
/// Beyond these, the version that was made first is dropped as soon as no machine uses it.
const MAX_VERSIONS: usize = 8;

#[derive(Default)]
pub(super) struct Compiler {
    /// Where the warm blocks start, in the order in which they became so.
    warm: Mutex<Vec<u32>>,
    warm_count: AtomicUsize,
    versions: Mutex<Vec<Arc<Version>>>,
}

/// The compiled code for one arrangement of banks, breakpoints and coverage.
#[derive(Default)]
pub(super) struct Version {
    assumptions: Assumptions,
    compiled: OnceLock<Option<Compiled>>,
    /// Visits to warm blocks that it does not have, since it last grew.
    missed_visits: AtomicUsize,
    /// How many of the warm blocks it has. `usize::MAX` if it can take no more.
    block_count: AtomicUsize,
    /// How many it had when they were last compiled all together. Locked while it grows.
    block_count_in_one_piece: Mutex<usize>,
}

impl Version {
    #[inline(always)]
    pub(super) fn compiled(&self) -> Option<&Compiled> {
        self.compiled.get()?.as_ref()
    }

    #[inline(always)]
    pub(super) fn suits(&self, memory: &Memory, observer: &Observer) -> bool {
        let Assumptions { rom_end, stops, checks_coverage, watch_masks, watches_rom } =
            &self.assumptions;
        let watch = observer.watch.as_deref();
        // The stops are compared in a loop, since `memcmp` of an empty list is slow on some processors.
        *rom_end == memory.cartridge.unswitched_end()
            && *checks_coverage == observer.coverage.is_some()
            && watch.map_or(stops.is_empty(), |watch| watch.executed.iter().eq(stops))
            && *watch_masks == watch.map(Watch::masks).unwrap_or_default()
            && *watches_rom == watch.is_some_and(Watch::watches_rom)
    }
}

impl Compiler {
    #[cold]
    pub(super) fn version_for(&self, memory: &Memory, observer: &Observer) -> Arc<Version> {
        let mut versions = self.versions.lock().expect("nothing panics with this lock");
        if let Some(version) = versions.iter().find(|version| version.suits(memory, observer)) {
            return version.clone();
        }
        let watch = observer.watch.as_deref();
        let assumptions = Assumptions {
            rom_end: memory.cartridge.unswitched_end(),
            stops: watch.map(|watch| watch.executed.clone()).unwrap_or_default(),
            checks_coverage: observer.coverage.is_some(),
            watch_masks: watch.map(Watch::masks).unwrap_or_default(),
            watches_rom: watch.is_some_and(Watch::watches_rom),
        };
        if versions.len() == MAX_VERSIONS {
            versions.remove(0);
        }
        versions.push_mut(Arc::new(Version { assumptions, ..Version::default() })).clone()
    }

    /// Follows a jump to a block that `version` does not have.
    #[inline]
    pub(super) fn note_visit(
        &self,
        block: &Block,
        blocks: &Blocks,
        version: &Version,
        memory: &Memory,
    ) {
        let block_count = version.block_count.load(Relaxed);
        if block_count == usize::MAX {
            return;
        }
        if block.visits.load(Relaxed) < VISITS_TO_WARM_UP {
            if block.visits.fetch_add(1, Relaxed) + 1 == VISITS_TO_WARM_UP {
                let mut warm = self.warm.lock().expect("nothing panics with this lock");
                warm.push(block.first().pc);
                self.warm_count.store(warm.len(), Relaxed);
            }
            return;
        }
        let new_blocks = self.warm_count.load(Relaxed).saturating_sub(block_count);
        let cost = VISITS_PER_COMPILATION + new_blocks * VISITS_PER_BLOCK;
        if new_blocks > 0 && version.missed_visits.fetch_add(1, Relaxed) >= cost {
            self.compile(blocks, version, memory);
        }
    }

    #[cold]
    fn compile(&self, blocks: &Blocks, version: &Version, memory: &Memory) {
        let Ok(mut in_one_piece) = version.block_count_in_one_piece.try_lock() else { return };
        let warm = self.warm.lock().expect("nothing panics with this lock").clone();
        let Some(mut starts) = warm.get(version.block_count.load(Relaxed)..) else { return };
        // Jumps between pieces are slower, so each time that the code has doubled it is made one.
        if warm.len() >= 2 * *in_one_piece {
            (starts, *in_one_piece) = (&warm, warm.len());
        }
        let instructions = starts.iter().filter_map(|&pc| blocks.decoded_at(pc));
        let instructions =
            instructions.flat_map(|block| &block.instructions).map(|&(instruction, _)| instruction);
        let rom = &memory.cartridge.rom().bytes;
        let compiled = version
            .compiled
            .get_or_init(|| Compiled::new(rom.clone(), version.assumptions.clone()));
        let has_grown =
            compiled.as_ref().is_some_and(|compiled| compiled.add(instructions.collect(), starts));
        version.block_count.store(if has_grown { warm.len() } else { usize::MAX }, Relaxed);
        version.missed_visits.store(0, Relaxed);
    }
}
