//! What both compilers need of the host: an assembler, and memory to run its output from.

use std::sync::atomic::AtomicUsize;

use dynasmrt::mmap::{ExecutableBuffer, MutableBuffer};
use dynasmrt::x64::X64Relocation;

pub(crate) type Assembler = dynasmrt::VecAssembler<X64Relocation>;

/// Appends instructions to an [`Assembler`].
macro_rules! x64 {
    ($assembler:expr; $($code:tt)*) => {{
        #[allow(unused_imports)]
        use dynasmrt::{DynasmApi, DynasmLabelApi};
        dynasmrt::dynasm!($assembler; .arch x64; $($code)*)
    }};
}
pub(crate) use x64;

/// Processors since about 2013 have all of these.
pub(crate) fn is_supported() -> bool {
    is_x86_feature_detected!("movbe") && is_x86_feature_detected!("popcnt")
}

/// `None` if the system refuses executable memory.
pub(crate) fn make_executable(assembler: Assembler) -> Option<ExecutableBuffer> {
    let code = assembler.finalize().expect("every label is defined");
    let mut pages = MutableBuffer::new(code.len()).ok()?;
    pages.set_len(code.len());
    pages.copy_from_slice(&code);
    pages.make_exec().ok()
}

/// Host addresses, all zero. The system provides each page only when it is first written.
#[expect(unsafe_code)]
pub(crate) fn empty_table(length: usize) -> Box<[AtomicUsize]> {
    // SAFETY: zero is a valid `AtomicUsize`.
    unsafe { Box::new_zeroed_slice(length).assume_init() }
}
