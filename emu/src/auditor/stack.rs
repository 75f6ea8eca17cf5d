//! Telling the stack from other data.
//!
//! Each byte of RAM belongs to whichever last wrote it. Only an access by the other is looked at.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use mdspiral_jit::m68k::Operation;

use super::usage::{Executed, Manner, Place};
use crate::access::without_mirrors;
use crate::bus::Bus;
use crate::cpu::STACK_POINTER;
use crate::hazard::{Hazard, HazardKind};
use crate::memory::{RAM_BYTES, is_ram};
use crate::observer::{READ_AS_DATA, USED_AS_STACK, WRITTEN_AS_DATA, Watch};

/// A stack pointer this close above the top has run past it. Further away, it was moved on purpose.
const OVERRUN_BYTES: u32 = 64;
/// Games clear all of RAM, the stack's room too. Memory that is cleared more often is left alone.
const CLEARS_TO_FOLLOW: u8 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    /// It has held nothing but zeros, which were written this often.
    Nobody(u8),
    Data,
    Stack,
    /// It was part of the stack in use, and was written through a pointer, as C does with locals.
    Borrowed,
}

impl Owner {
    fn traps(self) -> u8 {
        match self {
            Self::Nobody(..CLEARS_TO_FOLLOW) => USED_AS_STACK | WRITTEN_AS_DATA,
            Self::Nobody(_) | Self::Data | Self::Borrowed => USED_AS_STACK,
            Self::Stack => READ_AS_DATA | WRITTEN_AS_DATA,
        }
    }
}

const TRAPS: u8 = USED_AS_STACK | READ_AS_DATA | WRITTEN_AS_DATA;

#[derive(Clone)]
pub(super) struct Stack {
    owners: Arc<Vec<Owner>>,
    /// For each word of the stack, the instruction that took it from its last owner.
    takers: BTreeMap<u32, u32>,
    top: u32,
    /// Some games set the stack pointer themselves, and their first push shows where.
    awaits_first_push: bool,
}

impl Stack {
    pub(super) fn new(bus: &Bus, watch: &mut Watch) -> Self {
        let nobody = Owner::Nobody(0);
        watch.trap_all_ram(nobody.traps());
        watch.trap_pages(USED_AS_STACK, |_| true);
        Self {
            owners: Arc::new(vec![nobody; RAM_BYTES]),
            takers: BTreeMap::new(),
            top: without_mirrors(bus.memory.aligned(0).map_or(0, u32::from_be_bytes)),
            awaits_first_push: bus.is_at_power_on(),
        }
    }

    pub(super) fn review(&mut self, executed: &Executed, watch: &mut Arc<Watch>) -> Option<Hazard> {
        let operation = executed.instruction.map(|instruction| instruction.operation);
        let from_source = executed.source.and_then(|place| self.read(place, executed));
        let from_destination = executed.destination.and_then(|place| match operation {
            Some(operation) if !operation.stores() => self.read(place, executed),
            Some(operation) if operation.reads_destination() && operation != Operation::Clr => {
                self.read(place, executed).or(self.write(place, executed, watch))
            }
            _ => self.write(place, executed, watch),
        });
        from_source.or(from_destination)
    }

    fn read(&self, place: Place, executed: &Executed) -> Option<Hazard> {
        let Place { address, manner, .. } = place;
        let operation = executed.instruction.map(|instruction| instruction.operation);
        let returns = matches!(operation, Some(Operation::Jmp | Operation::Rte));
        match (manner, self.owner(address)) {
            (Manner::PushOrPop, _) if self.is_past_top(address) => Some(by(executed.pc, address)),
            (Manner::PushOrPop, Some(Owner::Borrowed)) if returns => Some(self.by_taker(address)),
            (Manner::Absolute, Some(Owner::Stack)) => Some(self.by_taker(address)),
            (Manner::Pointer, Some(Owner::Stack)) if !is_in_use(address, executed) => {
                Some(self.by_taker(address))
            }
            _ => None,
        }
    }

    fn write(
        &mut self,
        place: Place,
        executed: &Executed,
        watch: &mut Arc<Watch>,
    ) -> Option<Hazard> {
        let Place { address, bytes, manner } = place;
        let mut addresses = address..address + bytes;
        if matches!(manner, Manner::PushOrPop | Manner::StackSlot) {
            if std::mem::take(&mut self.awaits_first_push)
                && self.top.abs_diff(addresses.end) > OVERRUN_BYTES
            {
                self.top = without_mirrors(addresses.end);
            }
            let is_past_top = manner == Manner::PushOrPop && self.is_past_top(address);
            let spoilt = addresses.clone().find(|&at| self.owner(at) == Some(Owner::Data));
            if !is_past_top {
                self.hand_over(addresses, Owner::Stack, executed.pc, watch);
            }
            return spoilt.or(is_past_top.then_some(address)).map(|at| by(executed.pc, at));
        }
        let owner = self.owner(address)?;
        let is_in_use = is_in_use(address, executed);
        let clash = addresses.find(|&at| self.owner(at) == Some(Owner::Stack));
        let hazard = clash.filter(|_| is_in_use && manner == Manner::Absolute);
        let hazard = hazard.map(|address| self.by_taker(address));
        let is_clear = executed.step.log.writes.iter().all(|write| write.value == 0);
        let new_owner = match owner {
            _ if owner.traps() & WRITTEN_AS_DATA == 0 => return hazard,
            Owner::Stack if is_in_use => Owner::Borrowed,
            // A local variable of a function that calls no other.
            Owner::Nobody(_)
                if is_in_use && manner == Manner::Pointer && self.is_below_top(address) =>
            {
                Owner::Nobody(CLEARS_TO_FOLLOW)
            }
            Owner::Nobody(clears) if is_clear => Owner::Nobody(clears + 1),
            _ if is_clear => Owner::Nobody(1),
            _ => Owner::Data,
        };
        self.hand_over(address..address + bytes, new_owner, executed.pc, watch);
        hazard
    }

    fn owner(&self, address: u32) -> Option<Owner> {
        is_ram(address).then(|| self.owners[usize::from(address as u16)])
    }

    fn hand_over(&mut self, addresses: Range<u32>, owner: Owner, pc: u32, watch: &mut Arc<Watch>) {
        for address in addresses {
            if self.owner(address).is_some_and(|old| old != owner) {
                Arc::make_mut(&mut self.owners)[usize::from(address as u16)] = owner;
                Arc::make_mut(watch).set_traps(address, TRAPS, owner.traps());
                if matches!(owner, Owner::Stack | Owner::Borrowed) {
                    self.takers.insert(address & !1, pc);
                }
            }
        }
    }

    fn is_past_top(&self, address: u32) -> bool {
        !is_ram(address) || address.wrapping_sub(self.top) < OVERRUN_BYTES
    }

    /// A top of 0 is the end of RAM.
    fn is_below_top(&self, address: u32) -> bool {
        address < self.top || !is_ram(self.top)
    }

    fn by_taker(&self, address: u32) -> Hazard {
        by(self.takers.get(&(address & !1)).copied().unwrap_or_default(), address)
    }
}

fn by(pc: u32, address: u32) -> Hazard {
    Hazard::new(HazardKind::Stack, pc, address)
}

/// Whether `address` lies above either stack pointer.
fn is_in_use(address: u32, executed: &Executed) -> bool {
    let cpu = executed.step.before;
    [cpu.registers[STACK_POINTER], cpu.other_stack_pointer]
        .into_iter()
        .any(|pointer| is_ram(pointer) && without_mirrors(pointer) <= address)
}
