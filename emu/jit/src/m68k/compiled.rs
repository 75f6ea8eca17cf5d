//! Keeping compiled code, and running it. The invariants that the comments name are in `lib.rs`.

#![expect(unsafe_code)]

use std::ptr;
use std::sync::Arc;

use super::emit;
use super::frame::{EXIT_DECLINED, EXIT_UNCOMPILED, Enter, Frame, Pointers, Site};
use super::plan::{self, Target};
use super::{Assumptions, Exit, Host, Instruction, WatchMasks};
use crate::x64::{self, CodeTable};

/// A whole game takes about a tenth of this.
const MAX_CODE_BYTES: usize = 32 << 20;
const SUPERVISOR: u32 = 0x2000;

/// The compiled code of one ROM under one set of [`Assumptions`]. Threads may add to it and run it
/// at the same time.
pub struct Compiled {
    target: Target,
    /// With an entry for each word of the ROM.
    table: CodeTable<Vec<Site>>,
    /// What the code needs of the host: how many chunks of coverage, and whether a table of watches.
    least_coverage_chunks: usize,
    reads_watched: bool,
}

/// A frame, and what only Rust needs beside it.
#[repr(C)]
struct Call<'a, H> {
    frame: Frame,
    compiled: &'a Compiled,
    host: &'a mut H,
}

impl Compiled {
    /// Without any code yet. `None` if this processor could not run it.
    pub fn new(rom: Arc<[u8]>, assumptions: Assumptions) -> Option<Self> {
        const BYTES_PER_CHUNK: usize = 2 * u64::BITS as usize;
        let target = Target::new(rom, assumptions);
        let covered_end = if target.assumptions.checks_coverage { target.code_end() } else { 0 };
        x64::is_supported().then(|| Self {
            table: CodeTable::new(target.code_end() as usize / 2, MAX_CODE_BYTES),
            least_coverage_chunks: (covered_end as usize).div_ceil(BYTES_PER_CHUNK),
            reads_watched: target.assumptions.watch_masks != WatchMasks::default(),
            target,
        })
    }

    /// Compiles `instructions`, so that code can be entered at each of `starts`. Jumps among those of
    /// one call are the fastest. Returns `false` if there is no memory for this, or for any more.
    pub fn add(&self, instructions: Vec<Instruction>, starts: &[u32]) -> bool {
        let steps = plan::steps(instructions, starts, &self.target);
        let (unit, sites) = emit::unit(&steps, &self.target);
        self.table.add(unit, sites)
    }

    /// Runs from `pc`, unless no code starts there. An interrupt of `pending_level` is being asked for.
    #[inline]
    pub fn run<H: Host>(
        &self,
        host: &mut H,
        pc: u32,
        pending_level: u8,
        budget: &mut i32,
    ) -> Option<Exit> {
        let (enter, entry) = self.table.get(pc.rotate_right(1) as usize)?;
        let frame = Frame {
            pointers: self.pointers_into(host),
            entries: self.table.as_ptr(),
            rom: self.target.rom.as_ptr(),
            interpret: interpret::<H>,
            write_port: write_port::<H>,
            sign_bit: i64::MIN,
            budget: *budget,
            pc,
            lowest_quiet_system: SUPERVISOR | u32::from(pending_level) << 8,
            flag_bytes: [0; 3],
        };
        let mut call = Call { frame, compiled: self, host };
        // SAFETY: both addresses are from our own table, whose code expects this frame (invariants 1 to 5).
        let exit = unsafe {
            std::mem::transmute::<*const u8, Enter>(enter)((&raw mut call).cast(), entry)
        };
        *budget = call.frame.budget;
        Some(match exit {
            EXIT_UNCOMPILED => Exit::Uncompiled(call.frame.pc),
            EXIT_DECLINED => Exit::Declined(call.frame.pc),
            _ => Exit::Interpreted,
        })
    }

    /// Panics unless the host has the arrays that the code was compiled to read.
    #[inline(always)]
    fn pointers_into(&self, host: &mut impl Host) -> Pointers {
        let state = host.state();
        assert!(state.coverage.len() >= self.least_coverage_chunks);
        assert!(state.watched.is_some() || !self.reads_watched);
        Pointers {
            registers: state.registers.as_mut_ptr(),
            flags: state.flags,
            system: state.system,
            ram: state.ram.as_mut_ptr(),
            coverage: state.coverage.as_ptr(),
            watched: state.watched.map_or(ptr::null(), |watched| watched.as_ptr()),
        }
    }
}

impl<H: Host> Call<'_, H> {
    /// Has the host do `work` with the budget as it was before the site's instruction.
    #[inline(always)]
    fn ask(
        &mut self,
        site: &Site,
        work: impl FnOnce(&mut H, &mut i32) -> Option<bool>,
    ) -> Option<bool> {
        let mut budget = self.frame.budget + site.own_cycles + site.later_cycles;
        let goes_on =
            work(self.host, &mut budget).map(|goes_on| goes_on && budget >= site.later_cycles);
        match goes_on {
            Some(true) => self.frame.budget = budget - site.later_cycles,
            Some(false) => self.frame.budget = budget,
            None => {}
        }
        self.frame.pointers = self.compiled.pointers_into(self.host);
        goes_on
    }
}

/// # Safety
///
/// `frame` is that of a `Call<H>` which nothing else is using, and `site` is one that its table keeps.
unsafe extern "sysv64" fn interpret<H: Host>(frame: *mut Frame, site: *const Site) -> bool {
    // SAFETY: as the caller promises.
    let (call, site) = unsafe { (&mut *frame.cast::<Call<H>>(), &*site) };
    call.ask(site, |host, budget| Some(host.interpret(&site.instruction, budget))) == Some(true)
}

/// # Safety
///
/// As for [`interpret`].
unsafe extern "sysv64" fn write_port<H: Host>(
    frame: *mut Frame,
    site: *const Site,
    address: u32,
    value: u32,
) -> i32 {
    // SAFETY: as the caller promises.
    let (call, site) = unsafe { (&mut *frame.cast::<Call<H>>(), &*site) };
    call.ask(site, |host, budget| host.write_port(&site.instruction, address, value, budget))
        .map_or(-1, i32::from)
}
