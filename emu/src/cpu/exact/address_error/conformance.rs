//! Every address error in the public vectors.

use crate::cpu::test_vectors::{self, Vector};
use crate::cpu::{Cpu, STACK_POINTER, SUPERVISOR, TRACE};
use crate::memory::ADDRESS_MASK;

use super::Aborted;

#[test]
fn single_step_vectors() {
    let Some(files) = test_vectors::files() else { return };
    let mut count = 0;
    for vector in files.flatten().filter(|vector| vector.is_address_error) {
        let Vector { name, before, old_words, after, new_words, cycles, .. } = vector;
        let top = after.registers[STACK_POINTER];
        let frame =
            [0, 2, 4, 6, 8, 10, 12].map(|at| new_words[&(top.wrapping_add(at) & ADDRESS_MASK)]);
        let word = |at| old_words.get(&(at & ADDRESS_MASK)).copied().unwrap_or(0);
        let aborted = Aborted::new(&before, 0, word);
        assert_eq!((aborted.frame(), aborted.cycles), (frame, cycles), "{name}");
        let mut cpu = aborted.cpu;
        cpu.set_sr(cpu.sr() & !TRACE | SUPERVISOR);
        cpu.registers[STACK_POINTER] -= 14;
        let registers = |cpu: &Cpu| (cpu.registers, cpu.other_stack_pointer);
        assert_eq!(registers(&cpu), registers(&after), "{name}");
        count += 1;
    }
    assert!(count > 50_000, "{count}");
}
