//! Sharing the Z80's time between compiled code and the interpreter, and deciding when to compile.

use std::collections::BTreeSet;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};

use mdspiral_jit::z80::{self, Compiled, Exit, Host, State};

use super::registers::{F, Kind, Pair, Previous};
use super::{Bus, Next, Z80, interpreter};

/// How long the interpreter runs before compiled code is tried again: enough to find a waiting loop.
const TURN_CYCLES: u64 = 300;
/// Compiling a sound driver costs about as much as this many turns.
const TURNS_PER_COMPILATION: u32 = 1500;
/// The first time it is mostly a small loop.
const TURNS_BEFORE_FIRST_COMPILATION: u32 = 300;
/// The places where every so many turns begin are compiled from. A prime, to fall into no loop's rhythm.
const TURNS_PER_ROOT: u32 = 7;

/// Clones of a machine share it, whatever each has in its RAM.
#[derive(Default)]
pub(crate) struct Compiler {
    compiled: OnceLock<Option<Compiled>>,
    /// Turns that the interpreter has had for want of code, since the last compilation.
    missed_turns: AtomicU32,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    roots: BTreeSet<u16>,
    compilations: u32,
    is_full: bool,
}

impl Compiler {
    /// As [`Z80::run`], with the interrupt line at rest.
    pub(in crate::sound) fn run(&self, cpu: &mut Z80, bus: &mut (impl Bus + Host), limit: u64) {
        while cpu.cycle < limit {
            let exit = match (self.compiled.get(), cpu.state()) {
                (_, None) => Exit::Declined,
                (Some(Some(compiled)), Some(mut state)) => {
                    let exit = compiled.run(bus, &mut state, limit);
                    cpu.set_state(&state);
                    exit
                }
                (Some(None), _) => return interpreter::run(cpu, bus, limit, limit, true),
                (None, _) => Exit::Uncompiled,
            };
            if cpu.cycle >= limit {
                return;
            }
            if exit == Exit::Uncompiled && usize::from(cpu.pc) < z80::RAM_BYTES {
                self.note_miss(cpu.pc, bus);
            }
            let cycles = if exit == Exit::Declined { 1 } else { TURN_CYCLES };
            interpreter::run(cpu, bus, cpu.cycle + cycles, limit, true);
        }
    }

    fn note_miss(&self, pc: u16, bus: &mut impl Host) {
        let turns = self.missed_turns.fetch_add(1, Relaxed);
        if !turns.is_multiple_of(TURNS_PER_ROOT) {
            return;
        }
        let Ok(mut progress) = self.progress.try_lock() else { return };
        progress.roots.insert(pc);
        // A program that keeps changing its opcodes is compiled more and more rarely.
        let due_turns = match progress.compilations {
            0 => TURNS_BEFORE_FIRST_COMPILATION,
            count => TURNS_PER_COMPILATION * count.div_ceil(4).pow(2),
        };
        if turns >= due_turns && !progress.is_full {
            let roots: Vec<_> = progress.roots.iter().copied().collect();
            progress.is_full = !self.compile(bus.ram(), &roots);
            progress.compilations += 1;
            self.missed_turns.store(0, Relaxed);
        }
    }

    /// Returns `false` if nothing more can be compiled.
    #[cold]
    pub(in crate::sound) fn compile(&self, ram: &[u8; z80::RAM_BYTES], roots: &[u16]) -> bool {
        self.compiled
            .get_or_init(Compiled::new)
            .as_ref()
            .is_some_and(|compiled| compiled.add(ram, roots))
    }
}

impl Z80 {
    /// `None` in the rare states that compiled code cannot start from.
    #[inline(always)]
    pub(super) fn state(&self) -> Option<State> {
        let Self { registers, pc, refresh, cycle, next: Next::Instruction, .. } = self else {
            return None;
        };
        let previous = match registers.previous {
            Previous { flags: 0, kind: Kind::Ordinary } => z80::Previous::Ordinary,
            Previous { flags: 0, kind: Kind::EnabledInterrupts } => {
                z80::Previous::EnabledInterrupts
            }
            Previous { flags, kind: Kind::Ordinary } if flags == registers.get(F) => {
                z80::Previous::SetFlags
            }
            _ => return None,
        };
        let [bytes, shadows] = registers.numbered();
        Some(State {
            bytes,
            shadows,
            indexes: [registers.pair(Pair::IX), registers.pair(Pair::IY)],
            sp: registers.sp,
            wz: registers.wz,
            pc: *pc,
            interrupts_enabled: [registers.iff1, registers.iff2],
            refresh: *refresh,
            previous,
            cycle: *cycle,
        })
    }

    #[inline(always)]
    pub(super) fn set_state(&mut self, state: &State) {
        let registers = &mut self.registers;
        registers.set_numbered([state.bytes, state.shadows]);
        registers.set_pair(Pair::IX, state.indexes[0]);
        registers.set_pair(Pair::IY, state.indexes[1]);
        (registers.sp, registers.wz) = (state.sp, state.wz);
        [registers.iff1, registers.iff2] = state.interrupts_enabled;
        registers.previous = match state.previous {
            z80::Previous::Ordinary => Previous::default(),
            z80::Previous::SetFlags => Previous { flags: registers.get(F), kind: Kind::Ordinary },
            z80::Previous::EnabledInterrupts => {
                Previous { flags: 0, kind: Kind::EnabledInterrupts }
            }
        };
        (self.pc, self.refresh, self.cycle) = (state.pc, state.refresh, state.cycle);
    }
}
