//! Wider vectors than the program was built for: for ordinary Rust, and for two loops of drawing that
//! need shuffles. Each has a plain form with the same results.

mod cells;
mod colours;

pub use cells::{PackedCell, unpack_pairs, unpack_row};
pub use colours::ColourTable;

/// Runs `work`, with AVX2 where the processor has it. Only what is inlined into it gains, and
/// integer code gives the same results either way.
#[inline(always)]
pub fn with_wide_vectors<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[expect(unsafe_code)]
        // SAFETY: the processor has just been asked.
        return unsafe { with_avx2(work) };
    }
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
    work()
}
