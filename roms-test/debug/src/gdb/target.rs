//! The console as GDB's target: its registers and memory, and the ways to set it going.

use std::convert::Infallible;

use gdbstub::common::Signal;
use gdbstub::target::ext::base::BaseOps;
use gdbstub::target::ext::base::reverse_exec::{
    ReverseCont, ReverseContOps, ReverseStep, ReverseStepOps,
};
use gdbstub::target::ext::base::singlethread::{
    SingleThreadBase, SingleThreadResume, SingleThreadResumeOps, SingleThreadSingleStep,
    SingleThreadSingleStepOps,
};
use gdbstub::target::ext::breakpoints::BreakpointsOps;
use gdbstub::target::ext::exec_file::ExecFileOps;
use gdbstub::target::ext::host_io::HostIoOps;
use gdbstub::target::ext::monitor_cmd::MonitorCmdOps;
use gdbstub::target::{Target, TargetError, TargetResult};
use mdspiral_emu::Hit;
use mdspiral_game::address::without_mirror;
use mdspiral_run::{chip_at, peek_chip};

use super::architecture::{M68000, RegisterFile};
use super::stops::Stops;
use super::{Host, StopReason};
use crate::code;
use crate::debugger::{Debugger, Motion, Pause};

pub(super) struct Genesis {
    pub(super) debugger: Debugger,
    pub(super) elf: Vec<u8>,
    pub(super) host: Box<dyn Host>,
    pub(super) stops: Stops,
    motion: Motion,
}

/// Where one of GDB's addresses leads: into a chip, or onto the 68000's bus.
pub(super) fn decoded(address: u32) -> u32 {
    if chip_at(address).is_some() { address } else { without_mirror(address) }
}

impl Genesis {
    pub(super) fn new(debugger: Debugger, elf: Vec<u8>, host: Box<dyn Host>) -> Self {
        Self { debugger, elf, host, stops: Stops::default(), motion: Motion::Step }
    }

    pub(super) fn advance(&mut self) -> Option<StopReason> {
        let pause = self.debugger.advance(self.motion);
        let remark = pause.as_ref().and_then(|pause| self.remark(pause));
        self.debugger.take_messages().iter().chain(&remark).for_each(|text| self.host.say(text));
        pause.map(|pause| self.stops.reason(&pause))
    }

    /// What GDB cannot tell by itself.
    fn remark(&self, pause: &Pause) -> Option<String> {
        let now = self.debugger.now();
        Some(match pause {
            Pause::Crash(fault) => format!("crash: {fault}"),
            Pause::Finding(finding) => finding.failure(None).to_string().trim_end().into(),
            Pause::Condition(text) => format!("`{text}` is true after {}", now.moment()),
            Pause::Hit(Hit::KDebug { pc }) => {
                format!("KDebug's breakpoint at {}", code::place(now.game(), *pc))
            }
            Pause::Hit(Hit::ChipWrite { pc, on_z80: true, .. }) => {
                format!("written by {}", code::place_of_either(now.game(), *pc, true))
            }
            Pause::End => "a poke of the next frame has no value".into(),
            _ => return None,
        })
    }

    fn begin(&mut self, motion: Motion) -> Result<(), Infallible> {
        self.motion = motion;
        self.debugger.resume(self.stops.breakpoints());
        Ok(())
    }

    fn peek(&self, address: u32) -> Option<u8> {
        let machine = self.debugger.now().console();
        let on_bus = || machine.is_memory(address).then(|| machine.peek(address));
        peek_chip(machine, address).or_else(on_bus)
    }
}

fn addresses(start: u32, count: usize) -> TargetResult<impl Iterator<Item = u32> + Clone, Genesis> {
    let last = u32::try_from(count.saturating_sub(1)).ok().and_then(|it| start.checked_add(it));
    Ok((start..=last.ok_or(TargetError::NonFatal)?).take(count))
}

impl Target for Genesis {
    type Arch = M68000;
    type Error = Infallible;

    fn base_ops(&mut self) -> BaseOps<'_, M68000, Infallible> {
        BaseOps::SingleThread(self)
    }

    fn support_breakpoints(&mut self) -> Option<BreakpointsOps<'_, Self>> {
        Some(self)
    }

    fn support_monitor_cmd(&mut self) -> Option<MonitorCmdOps<'_, Self>> {
        Some(self)
    }

    fn support_exec_file(&mut self) -> Option<ExecFileOps<'_, Self>> {
        Some(self)
    }

    fn support_host_io(&mut self) -> Option<HostIoOps<'_, Self>> {
        Some(self)
    }
}

impl SingleThreadBase for Genesis {
    fn read_registers(&mut self, registers: &mut RegisterFile) -> TargetResult<(), Self> {
        registers.0 = self.debugger.now().console().registers();
        Ok(())
    }

    fn write_registers(&mut self, registers: &RegisterFile) -> TargetResult<(), Self> {
        self.debugger.change().set_registers(&registers.0);
        Ok(())
    }

    fn read_addrs(&mut self, start: u32, bytes: &mut [u8]) -> TargetResult<usize, Self> {
        let values = addresses(start, bytes.len())?.map_while(|address| self.peek(address));
        match bytes.iter_mut().zip(values).map(|(byte, value)| *byte = value).count() {
            0 => Err(TargetError::NonFatal),
            count => Ok(count),
        }
    }

    fn write_addrs(&mut self, start: u32, bytes: &[u8]) -> TargetResult<(), Self> {
        let addresses = addresses(start, bytes.len())?;
        let machine = self.debugger.now().console();
        if !addresses.clone().all(|at| decoded(at) == without_mirror(at) && machine.is_memory(at)) {
            return Err(TargetError::NonFatal);
        }
        addresses.zip(bytes).for_each(|(at, &byte)| self.debugger.change().poke(at, byte));
        Ok(())
    }

    fn support_resume(&mut self) -> Option<SingleThreadResumeOps<'_, Self>> {
        Some(self)
    }
}

/// A signal only names a crash, so there is nothing to deliver.
impl SingleThreadResume for Genesis {
    fn resume(&mut self, _: Option<Signal>) -> Result<(), Infallible> {
        self.begin(Motion::Continue)
    }

    fn support_single_step(&mut self) -> Option<SingleThreadSingleStepOps<'_, Self>> {
        Some(self)
    }

    fn support_reverse_step(&mut self) -> Option<ReverseStepOps<'_, (), Self>> {
        Some(self)
    }

    fn support_reverse_cont(&mut self) -> Option<ReverseContOps<'_, (), Self>> {
        Some(self)
    }
}

impl SingleThreadSingleStep for Genesis {
    fn step(&mut self, _: Option<Signal>) -> Result<(), Infallible> {
        self.begin(Motion::Step)
    }
}

impl ReverseStep<()> for Genesis {
    fn reverse_step(&mut self, (): ()) -> Result<(), Infallible> {
        self.begin(Motion::StepBack)
    }
}

impl ReverseCont<()> for Genesis {
    fn reverse_cont(&mut self) -> Result<(), Infallible> {
        self.begin(Motion::ContinueBack)
    }
}
