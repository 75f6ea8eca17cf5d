//! The 68000.

mod instruction;

pub use instruction::{Address, Condition, Index, Instruction, Operand, Operation, Register, Size};
