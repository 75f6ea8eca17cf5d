//! What both compilers need of the host: an assembler, and memory to run its output from.

use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicPtr, AtomicUsize};

use dynasmrt::AssemblyOffset;
use dynasmrt::mmap::{ExecutableBuffer, MutableBuffer};
use dynasmrt::x64::X64Relocation;

pub(crate) type Assembler = dynasmrt::VecAssembler<X64Relocation>;

pub(crate) const RAX: u8 = 0;
pub(crate) const RCX: u8 = 1;
pub(crate) const RDX: u8 = 2;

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

/// Code that has been assembled together.
pub(crate) struct Unit {
    pub(crate) code: Assembler,
    /// The function that leads from Rust to any entry.
    pub(crate) enter: AssemblyOffset,
    /// Each with its index in the table.
    pub(crate) entries: Vec<(usize, AssemblyOffset)>,
}

/// Executable code, and the ways into it. This is what upholds invariant 1.
pub(crate) struct CodeTable<Kept> {
    /// Host addresses, or zeros.
    entries: Box<[AtomicUsize]>,
    enter: AtomicPtr<u8>,
    /// Each with what its code holds the address of.
    units: Mutex<Vec<(ExecutableBuffer, Kept)>>,
    max_bytes: usize,
}

impl<Kept> CodeTable<Kept> {
    /// The system provides each page of entries only when it is first written.
    #[expect(unsafe_code)]
    pub(crate) fn new(length: usize, max_bytes: usize) -> Self {
        // SAFETY: zero is a valid `AtomicUsize`.
        let entries = unsafe { Box::new_zeroed_slice(length).assume_init() };
        Self { entries, enter: AtomicPtr::default(), units: Mutex::default(), max_bytes }
    }

    /// Returns `false` if that would be too much, or the system refuses executable memory.
    pub(crate) fn add(&self, Unit { code, enter, entries }: Unit, kept: Kept) -> bool {
        let code = code.finalize().expect("every label is defined");
        let mut units = self.units.lock().expect("nothing panics with this lock");
        let used_bytes: usize = units.iter().map(|(pages, _)| pages.size()).sum();
        if used_bytes + code.len() > self.max_bytes {
            return false;
        }
        let Ok(pages) = executable_copy(&code) else { return false };
        self.enter.store(pages.ptr(enter).cast_mut(), Release);
        for (index, offset) in entries {
            self.entries[index].store(pages.ptr(offset).expose_provenance(), Release);
        }
        units.push((pages, kept));
        true
    }

    /// A [`Unit::enter`] and the entry with this index, if there is one.
    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Option<(*const u8, usize)> {
        let entry = self.entries.get(index)?.load(Acquire);
        (entry != 0).then(|| (self.enter.load(Acquire).cast_const(), entry))
    }

    /// For compiled code, whose plain loads are atomic and in order on this processor.
    #[inline(always)]
    pub(crate) fn as_ptr(&self) -> *const usize {
        self.entries.as_ptr().cast()
    }
}

fn executable_copy(code: &[u8]) -> std::io::Result<ExecutableBuffer> {
    let mut pages = MutableBuffer::new(code.len())?;
    pages.set_len(code.len());
    pages.copy_from_slice(code);
    pages.make_exec()
}
