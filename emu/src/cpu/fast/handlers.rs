//! The interpreter: a function for each kind of decoded instruction.

use mdspiral_jit::m68k::{Flags, Instruction, Operand, Operation, Register, Size};

use super::operand::{Byte, Long, Width, Word};
use super::operations::{self, Calculation};
use super::ports::PORTS;
use crate::cpu::{Cpu, SUPERVISOR};
use crate::memory::{ADDRESS_MASK, Memory, is_ram};

/// Runs an instruction, and takes the cycles that depend on data from the budget. Returns `None`,
/// with nothing changed, if it meets anything but plain ROM and RAM or would raise an exception.
pub(super) type Handler = fn(&mut Cpu, &mut Memory, &Instruction, &mut i32) -> Option<Flow>;

/// Where an instruction leads.
#[derive(Clone, Copy)]
pub(super) enum Flow {
    Next,
    Jump(u32),
    /// Goes there with another status register, which may let an interrupt in.
    NewStatus(u32),
}

const NEXT: Option<Flow> = Some(Flow::Next);
const DECLINE: Handler = |_, _, _, _| None;

pub(super) fn handler_for(instruction: &Instruction) -> Handler {
    macro_rules! handlers {
        ($($calculation:ident)+; $($other:pat => $handler:expr,)+) => {
            match instruction.operation {
                $(Operation::$calculation => calculator::<operations::$calculation>(instruction),)+
                $($other => $handler,)+
            }
        };
    }
    let is_long = instruction.size == Size::Long;
    handlers! {
        Move And Or Eor Not Clr Tst Swap Ext Add Sub Neg Addx Subx Negx Cmp Movea Adda Suba Cmpa
        Mulu Muls Btst Bchg Bclr Bset Asl Lsl Asr Lsr Rol Ror Roxl Roxr
        MoveToCcr AndToCcr OrToCcr EorToCcr;
        Operation::Divu | Operation::Divs => divide,
        Operation::Scc(_) => set_if,
        Operation::MoveToSr | Operation::AndToSr | Operation::OrToSr => change_status,
        Operation::MoveFromSr => |cpu, memory, instruction, _| store::<Word>(cpu, memory, &instruction.destination, cpu.sr().into()),
        Operation::Rte => return_from_exception,
        Operation::Nop => |_, _, _, _| NEXT,
        Operation::Exg => exchange,
        Operation::Pea => |cpu, memory, instruction, _| store::<Long>(cpu, memory, &instruction.destination, cpu.value(&instruction.source)?),
        Operation::Link { .. } => link,
        Operation::Unlk => unlink,
        Operation::MovemToMemory => if is_long { store_registers::<Long> } else { store_registers::<Word> },
        Operation::MovemToRegisters => if is_long { load_registers::<Long> } else { load_registers::<Word> },
        Operation::Jmp => jump,
        Operation::Jsr => call,
        Operation::Bcc(_) => branch,
        Operation::Dbcc(_) => count_and_branch,
        Operation::Delay => delay,
        Operation::Wait { .. } => wait,
        Operation::Unknown => DECLINE,
    }
}

fn calculator<C: Calculation>(instruction: &Instruction) -> Handler {
    fn sized<C: Calculation, Z: Width>(instruction: &Instruction) -> Handler {
        if instruction.destination.in_memory().is_some() {
            calculate_in_memory::<C, Z>
        } else if let Some(from) = instruction.source.in_memory() {
            let is_port = from.constant().is_some_and(|at| PORTS.contains(&(at & ADDRESS_MASK)));
            if is_port { DECLINE } else { calculate_from_memory::<C, Z> }
        } else {
            calculate::<C, Z>
        }
    }
    match instruction.size {
        Size::Byte => sized::<C, Byte>(instruction),
        Size::Word => sized::<C, Word>(instruction),
        Size::Long => sized::<C, Long>(instruction),
    }
}

fn calculate<C: Calculation, Z: Width>(
    cpu: &mut Cpu,
    _: &mut Memory,
    instruction: &Instruction,
    budget: &mut i32,
) -> Option<Flow> {
    let source = cpu.value(&instruction.source)? & Z::MASK;
    let mask = if C::WIDENS { Long::MASK } else { Z::MASK };
    let old = cpu.value(&instruction.destination)?;
    let new = C::apply::<Z>(&mut cpu.flags, source, old & mask);
    if C::STORES
        && let Operand::Register(register) = instruction.destination
    {
        cpu.set(register, old & !mask | new & mask);
    }
    *budget -= C::extra_cycles(source) as i32;
    NEXT
}

fn calculate_from_memory<C: Calculation, Z: Width>(
    cpu: &mut Cpu,
    memory: &mut Memory,
    instruction: &Instruction,
    budget: &mut i32,
) -> Option<Flow> {
    let source = Operand::Immediate(take_source::<Z>(cpu, memory, instruction)?);
    calculate::<C, Z>(cpu, memory, &Instruction { source, ..*instruction }, budget)
}

fn calculate_in_memory<C: Calculation, Z: Width>(
    cpu: &mut Cpu,
    memory: &mut Memory,
    instruction: &Instruction,
    _: &mut i32,
) -> Option<Flow> {
    let destination = instruction.destination.in_memory()?;
    let source = take_source::<Z>(cpu, memory, instruction)?;
    let address = cpu.locate(destination);
    let apply = |old| C::apply::<Z>(&mut cpu.flags, source, old);
    let done = if C::STORES {
        Z::update(memory, address, apply)
    } else {
        Z::load(memory, address).map(apply).map(drop)
    };
    if done.is_none() {
        cpu.step(instruction.source.in_memory()?, -1);
        return None;
    }
    cpu.step(destination, 1);
    NEXT
}

/// Reads the source and steps its register. One copy for each size keeps the handlers small.
#[inline(never)]
fn take_source<Z: Width>(cpu: &mut Cpu, memory: &Memory, instruction: &Instruction) -> Option<u32> {
    let value = cpu.read::<Z>(memory, &instruction.source)?;
    cpu.step_past(&instruction.source);
    Some(value)
}

/// Writes an operand, and leaves the flags alone.
fn store<Z: Width>(
    cpu: &mut Cpu,
    memory: &mut Memory,
    destination: &Operand,
    value: u32,
) -> Option<Flow> {
    if let Operand::Register(register) = destination {
        cpu.merge::<Z>(*register, value);
    } else {
        Z::update(memory, cpu.locate(destination.in_memory()?), |_| value)?;
        cpu.step_past(destination);
    }
    NEXT
}

fn register(operand: Operand) -> Option<Register> {
    if let Operand::Register(register) = operand { Some(register) } else { None }
}

fn divide(
    cpu: &mut Cpu,
    memory: &mut Memory,
    instruction: &Instruction,
    budget: &mut i32,
) -> Option<Flow> {
    let divisor = cpu.read::<Word>(memory, &instruction.source)? as u16;
    let register = register(instruction.destination)?;
    let divide: fn(&mut Flags, u16, u32) -> _ = if instruction.operation == Operation::Divu {
        operations::divide_unsigned
    } else {
        operations::divide_signed
    };
    let dividend = cpu.get(register);
    let (result, cycles) = divide(&mut cpu.flags, divisor, dividend)?;
    cpu.step_past(&instruction.source);
    cpu.set(register, result);
    *budget -= cycles as i32;
    NEXT
}

fn set_if(
    cpu: &mut Cpu,
    memory: &mut Memory,
    instruction: &Instruction,
    budget: &mut i32,
) -> Option<Flow> {
    let Operation::Scc(condition) = instruction.operation else { return None };
    let holds = cpu.flags.satisfy(condition);
    *budget -= 2 * i32::from(holds && instruction.destination.in_memory().is_none());
    store::<Byte>(cpu, memory, &instruction.destination, if holds { 0xFF } else { 0 })
}

fn change_status(
    cpu: &mut Cpu,
    memory: &mut Memory,
    instruction: &Instruction,
    _: &mut i32,
) -> Option<Flow> {
    if cpu.system & SUPERVISOR == 0 {
        return None;
    }
    let value = take_source::<Word>(cpu, memory, instruction)? as u16;
    cpu.set_sr(match instruction.operation {
        Operation::AndToSr => cpu.sr() & value,
        Operation::OrToSr => cpu.sr() | value,
        _ => value,
    });
    Some(Flow::NewStatus(instruction.next_pc))
}

fn return_from_exception(
    cpu: &mut Cpu,
    memory: &mut Memory,
    instruction: &Instruction,
    _: &mut i32,
) -> Option<Flow> {
    let sr =
        cpu.read::<Word>(memory, &instruction.source).filter(|_| cpu.system & SUPERVISOR != 0)?;
    let target =
        plain_target(Long::load(memory, cpu.get(Register::STACK_POINTER).wrapping_add(2))?)?;
    cpu.step_past(&instruction.source);
    cpu.set_sr(sr as u16);
    Some(Flow::NewStatus(target))
}

fn exchange(cpu: &mut Cpu, _: &mut Memory, instruction: &Instruction, _: &mut i32) -> Option<Flow> {
    cpu.registers
        .swap(register(instruction.source)?.number(), register(instruction.destination)?.number());
    NEXT
}

fn link(
    cpu: &mut Cpu,
    memory: &mut Memory,
    instruction: &Instruction,
    _: &mut i32,
) -> Option<Flow> {
    let Operation::Link { frame_offset } = instruction.operation else { return None };
    let frame_pointer = register(instruction.source)?;
    store::<Long>(cpu, memory, &instruction.destination, cpu.get(frame_pointer))?;
    let frame = cpu.get(Register::STACK_POINTER);
    cpu.set(frame_pointer, frame);
    cpu.set(Register::STACK_POINTER, frame.wrapping_add_signed(frame_offset.into()));
    NEXT
}

fn unlink(
    cpu: &mut Cpu,
    memory: &mut Memory,
    instruction: &Instruction,
    _: &mut i32,
) -> Option<Flow> {
    let (saved, frame_pointer) =
        (cpu.read::<Long>(memory, &instruction.source)?, register(instruction.destination)?);
    cpu.set(Register::STACK_POINTER, cpu.get(frame_pointer).wrapping_add(4));
    cpu.set(frame_pointer, saved);
    NEXT
}

fn store_registers<Z: Width>(
    cpu: &mut Cpu,
    memory: &mut Memory,
    instruction: &Instruction,
    _: &mut i32,
) -> Option<Flow> {
    let (list, destination) =
        (cpu.value(&instruction.source)?, instruction.destination.in_memory()?);
    let address = even(cpu.locate(destination)).filter(|&address| is_ram(address))?;
    let length = (list.count_ones() * Z::BYTES) as usize;
    let slots = memory.ram[usize::from(address as u16)..]
        .get_mut(..length)?
        .chunks_exact_mut(Z::BYTES as usize);
    for (slot, register) in slots.zip(Register::listed(list)) {
        slot.copy_from_slice(&cpu.get(register).to_be_bytes()[4 - Z::BYTES as usize..]);
    }
    cpu.step(destination, 1);
    NEXT
}

fn load_registers<Z: Width>(
    cpu: &mut Cpu,
    memory: &mut Memory,
    instruction: &Instruction,
    _: &mut i32,
) -> Option<Flow> {
    let (source, list) = (instruction.source.in_memory()?, cpu.value(&instruction.destination)?);
    let address = even(cpu.locate(source))?;
    let length = list.count_ones() * Z::BYTES;
    // The 68000 reads one word more than it needs.
    let (bytes, _) =
        memory.rest_of_page(address).get(..length as usize + 2)?.split_last_chunk::<2>()?;
    for (slot, register) in bytes.chunks_exact(Z::BYTES as usize).zip(Register::listed(list)) {
        cpu.set(
            register,
            Z::sign_extend(slot.iter().fold(0, |value, &byte| value << 8 | u32::from(byte))),
        );
    }
    if source.step != 0 {
        cpu.set(source.base?, address.wrapping_add(length));
    }
    NEXT
}

fn jump(
    cpu: &mut Cpu,
    memory: &mut Memory,
    instruction: &Instruction,
    _: &mut i32,
) -> Option<Flow> {
    let target = plain_target(cpu.read::<Long>(memory, &instruction.source)?)?;
    cpu.step_past(&instruction.source);
    Some(Flow::Jump(target))
}

fn call(
    cpu: &mut Cpu,
    memory: &mut Memory,
    instruction: &Instruction,
    _: &mut i32,
) -> Option<Flow> {
    let target = plain_target(cpu.value(&instruction.source)?)?;
    // The first word there is fetched before the push, which could change it.
    if is_ram(target) && (cpu.get(Register::STACK_POINTER).wrapping_sub(target) as u16) < 8 {
        return None;
    }
    store::<Long>(cpu, memory, &instruction.destination, instruction.next_pc)?;
    Some(Flow::Jump(target))
}

fn branch(
    cpu: &mut Cpu,
    _: &mut Memory,
    instruction: &Instruction,
    budget: &mut i32,
) -> Option<Flow> {
    let Operation::Bcc(condition) = instruction.operation else { return None };
    if cpu.flags.satisfy(condition) { take_branch(instruction, budget) } else { NEXT }
}

#[inline(always)]
fn take_branch(instruction: &Instruction, budget: &mut i32) -> Option<Flow> {
    let Operand::Immediate(target) = instruction.source else { return None };
    *budget += i32::from(instruction.cycles) - i32::from(Instruction::TAKEN_BRANCH_CYCLES);
    Some(Flow::Jump(target))
}

fn wait(
    cpu: &mut Cpu,
    _: &mut Memory,
    instruction: &Instruction,
    budget: &mut i32,
) -> Option<Flow> {
    let Operation::Wait { condition, round_cycles } = instruction.operation else {
        return None;
    };
    if !cpu.flags.satisfy(condition) {
        return NEXT;
    }
    cpu.idle_cycles += u64::from(round_cycles);
    take_branch(instruction, budget)
}

fn count_and_branch(
    cpu: &mut Cpu,
    _: &mut Memory,
    instruction: &Instruction,
    budget: &mut i32,
) -> Option<Flow> {
    if matches!(instruction.operation, Operation::Dbcc(condition) if cpu.flags.satisfy(condition)) {
        *budget -= 2;
        return NEXT;
    }
    let register = register(instruction.destination)?;
    let counter = cpu.get(register) & Word::MASK;
    cpu.merge::<Word>(register, counter.wrapping_sub(1));
    if counter != 0 {
        return take_branch(instruction, budget);
    }
    *budget -= 4;
    NEXT
}

/// Skips all rounds within the budget but the last.
fn delay(
    cpu: &mut Cpu,
    memory: &mut Memory,
    instruction: &Instruction,
    budget: &mut i32,
) -> Option<Flow> {
    let (register, round_cycles) =
        (register(instruction.destination)?, i32::from(instruction.cycles));
    let counter = cpu.get(register) & Word::MASK;
    let rounds = (*budget / round_cycles).min(counter as i32);
    *budget -= rounds * round_cycles;
    cpu.merge::<Word>(register, counter - rounds as u32);
    count_and_branch(cpu, memory, instruction, budget)
}

fn even(address: u32) -> Option<u32> {
    (address & 1 == 0).then_some(address)
}

/// The target, if nothing can come of fetching two words there.
#[inline(always)]
pub(super) fn plain_target(target: u32) -> Option<u32> {
    let is_in_ram = is_ram(target) && target as u16 <= u16::MAX - 3;
    even(target).filter(|_| target & ADDRESS_MASK <= Instruction::LAST_PLAIN_TARGET || is_in_ram)
}
