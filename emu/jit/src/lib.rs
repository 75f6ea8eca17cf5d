//! Guest code as x86-64 code, and the host's [vectors]: the console's only `unsafe` code.
//!
//! Each compiler takes decoded instructions, and leaves whatever is rare to the console's
//! interpreter, which stays the definition of what they do. Where nothing can be compiled, on another
//! processor or a system that refuses executable memory, the interpreter simply gets all the work.
//!
//! # Invariants
//!
//! 1. Code is assembled in a `Vec`, copied to fresh pages, and those are made executable before their
//!    address is published. They are never writable again, and live as long as the table that leads
//!    to them. So threads share code without a lock.
//! 2. Compiled code touches only its frame and the arrays that the frame points to. Every index into
//!    them is a constant that was checked when compiling, or is masked or compared just before its
//!    use. This holds for any instructions and any guest state.
//! 3. It jumps only to its own labels and to the entries of its table. No guest value becomes a host
//!    address.
//! 4. The frame's pointers come from one exclusive borrow of the host. A call of the host ends that
//!    borrow, so they are taken anew after each.
//! 5. All compiled code of one processor uses the same registers and stack layout, so any piece can
//!    jump into any other. Towards Rust it follows the System V calling convention.

#![allow(clippy::useless_conversion, reason = "the assembler's macro converts every register")]

pub mod m68k;
pub mod vectors;
#[cfg(target_arch = "x86_64")]
mod x64;
pub mod z80;
