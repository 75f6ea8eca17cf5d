//! GDB's breakpoints and watchpoints, and its words for why the game has stopped.

use std::ops::Range;

use gdbstub::common::Signal;
use gdbstub::target::TargetResult;
use gdbstub::target::ext::base::reverse_exec::ReplayLogPosition;
use gdbstub::target::ext::breakpoints::{
    self, HwBreakpoint, HwBreakpointOps, HwWatchpoint, HwWatchpointOps, SwBreakpoint,
    SwBreakpointOps, WatchKind,
};
use mdspiral_emu::{Breakpoints, FaultKind, Hit};
use mdspiral_run::stop_on_write;

use super::StopReason;
use super::target::{Genesis, decoded};
use crate::code;
use crate::debugger::Pause;

/// What GDB has asked for, with the addresses as it spells them.
#[derive(Default)]
pub(super) struct Stops {
    software: Vec<u32>,
    hardware: Vec<u32>,
    watchpoints: Vec<Watchpoint>,
}

#[derive(Clone, Copy, PartialEq)]
struct Watchpoint {
    address: u32,
    bytes: u32,
    kind: WatchKind,
}

impl Watchpoint {
    fn range(&self) -> Range<u32> {
        let start = decoded(self.address);
        start..start.saturating_add(self.bytes)
    }

    fn explains(&self, hit: &Hit) -> bool {
        match hit {
            Hit::Read { access, .. } => {
                self.kind != WatchKind::Write && code::overlaps(access, &self.range())
            }
            _ => self.kind != WatchKind::Read && code::has_written(hit, &self.range()),
        }
    }
}

impl Stops {
    pub(super) fn breakpoints(&self) -> Breakpoints {
        let executed = [&self.software[..], &self.hardware].concat();
        let mut breakpoints = Breakpoints { executed, ..Breakpoints::default() };
        for watchpoint in &self.watchpoints {
            if watchpoint.kind != WatchKind::Write {
                breakpoints.read.push(watchpoint.range());
            }
            if watchpoint.kind != WatchKind::Read {
                stop_on_write(&mut breakpoints, watchpoint.range());
            }
        }
        breakpoints
    }

    pub(super) fn reason(&self, pause: &Pause) -> StopReason {
        let edge = |pos| StopReason::ReplayLog { tid: None, pos };
        match pause {
            Pause::Hit(Hit::Execute { pc }) => {
                let is_hardware = self.hardware.iter().any(|&it| decoded(it) == decoded(*pc));
                if is_hardware { StopReason::HwBreak(()) } else { StopReason::SwBreak(()) }
            }
            Pause::Hit(hit) => match self.watchpoints.iter().find(|it| it.explains(hit)) {
                Some(it) => StopReason::Watch { tid: (), kind: it.kind, addr: it.address },
                None => StopReason::Signal(Signal::SIGTRAP),
            },
            Pause::Crash(fault) => StopReason::Signal(signal(fault.kind)),
            // GDB would take SIGTRAP in the middle of a line for a step, and go on.
            Pause::Finding(_) => StopReason::Signal(Signal::SIGEMT),
            Pause::Stepped | Pause::Condition(_) => StopReason::DoneStep,
            Pause::Beginning => edge(ReplayLogPosition::Begin),
            Pause::End => edge(ReplayLogPosition::End),
        }
    }
}

fn signal(fault: FaultKind) -> Signal {
    use FaultKind::*;
    match fault {
        AddressError => Signal::SIGBUS,
        IllegalInstruction | LineA | LineF | PrivilegeViolation | Trap(_) => Signal::SIGILL,
        ZeroDivide | Chk | Trapv => Signal::SIGFPE,
        _ => Signal::SIGSEGV,
    }
}

/// Adding twice is adding once, as the protocol demands.
fn add<T: PartialEq>(list: &mut Vec<T>, item: T) -> TargetResult<bool, Genesis> {
    if !list.contains(&item) {
        list.push(item);
    }
    Ok(true)
}

fn remove<T: PartialEq>(list: &mut Vec<T>, item: T) -> TargetResult<bool, Genesis> {
    list.retain(|other| *other != item);
    Ok(true)
}

impl breakpoints::Breakpoints for Genesis {
    fn support_sw_breakpoint(&mut self) -> Option<SwBreakpointOps<'_, Self>> {
        Some(self)
    }

    fn support_hw_breakpoint(&mut self) -> Option<HwBreakpointOps<'_, Self>> {
        Some(self)
    }

    fn support_hw_watchpoint(&mut self) -> Option<HwWatchpointOps<'_, Self>> {
        Some(self)
    }
}

impl SwBreakpoint for Genesis {
    fn add_sw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        add(&mut self.stops.software, address)
    }

    fn remove_sw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        remove(&mut self.stops.software, address)
    }
}

impl HwBreakpoint for Genesis {
    fn add_hw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        add(&mut self.stops.hardware, address)
    }

    fn remove_hw_breakpoint(&mut self, address: u32, _: usize) -> TargetResult<bool, Self> {
        remove(&mut self.stops.hardware, address)
    }
}

impl HwWatchpoint for Genesis {
    fn add_hw_watchpoint(
        &mut self,
        address: u32,
        bytes: u32,
        kind: WatchKind,
    ) -> TargetResult<bool, Self> {
        let is_in_vdp = decoded(address) > mdspiral_game::address::on_bus(u32::MAX);
        if is_in_vdp && kind != WatchKind::Write {
            return Ok(false);
        }
        add(&mut self.stops.watchpoints, Watchpoint { address, bytes, kind })
    }

    fn remove_hw_watchpoint(
        &mut self,
        address: u32,
        bytes: u32,
        kind: WatchKind,
    ) -> TargetResult<bool, Self> {
        remove(&mut self.stops.watchpoints, Watchpoint { address, bytes, kind })
    }
}
