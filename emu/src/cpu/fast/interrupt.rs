//! Entering an interrupt's handler, which some games do on every line.

use mdspiral_jit::m68k::Register;

use super::handlers::plain_target;
use crate::bus::Bus;
use crate::cpu::{Cpu, INTERRUPT_CYCLES, INTERRUPT_MASK, SUPERVISOR, TRACE, wait_for_vector};

const AUTOVECTORS: u32 = 0x60;
const FRAME_BYTES: u32 = 6;
const CYCLES_BEFORE_ACKNOWLEDGE: u64 = 14;

/// Returns `None`, with nothing changed, unless the 68000 is in supervisor mode, its stack is in RAM
/// and the vector leads to memory.
#[inline]
pub(crate) fn interrupt(cpu: &mut Cpu, bus: &mut Bus, level: u8) -> Option<()> {
    let handler =
        plain_target(u32::from_be_bytes(bus.memory.aligned(AUTOVECTORS + 4 * u32::from(level))?))?;
    let frame = cpu.get(Register::STACK_POINTER).wrapping_sub(FRAME_BYTES);
    let ([sr_high, sr_low], [a, b, c, d]) = (cpu.sr().to_be_bytes(), cpu.pc.to_be_bytes());
    (cpu.system & SUPERVISOR != 0).then_some(())?;
    *bus.memory.aligned_mut(frame)? = [sr_high, sr_low, a, b, c, d];

    wait_for_vector(&mut bus.clock);
    bus.clock.cycle += CYCLES_BEFORE_ACKNOWLEDGE;
    bus.acknowledge_interrupt();
    bus.clock.cycle += INTERRUPT_CYCLES - CYCLES_BEFORE_ACKNOWLEDGE;
    cpu.set(Register::STACK_POINTER, frame);
    cpu.system = cpu.system & !(TRACE | INTERRUPT_MASK) | u16::from(level) << 8;
    cpu.jump(handler);
    Some(())
}
