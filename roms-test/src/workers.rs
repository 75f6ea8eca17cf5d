//! Spreading work over cores and machines, with the results in a fixed order.

use std::collections::BTreeMap;
use std::fmt;
use std::num::{NonZeroU32, NonZeroUsize};
use std::ops::Range;
use std::str::FromStr;
use std::sync::mpsc;

use mdspiral_game::syntax::SyntaxError;
use serde::{Deserialize, Serialize};

/// A sweep recurses each time that its combinations' inputs diverge.
const STACK_BYTES: usize = 64 << 20;
/// With thousands of threads, rayon spends all its time looking for work to steal.
const MAX_THREADS: usize = 256;

/// The threads that run scenarios and sweeps.
#[derive(Debug)]
pub struct Workers(rayon::ThreadPool);

/// One of several equal parts of a job: `I/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub(crate) number: NonZeroU32,
    pub(crate) count: NonZeroU32,
}

impl Workers {
    /// Starts so many threads, up to 256, or else one for each core.
    pub fn new(threads: Option<NonZeroUsize>) -> std::io::Result<Self> {
        let builder = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES);
        let pool = builder.num_threads(threads.map_or(0, |it| it.get().min(MAX_THREADS))).build();
        pool.map(Self).map_err(std::io::Error::other)
    }

    /// Runs `work`, whose parallel iterators use these threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.0.install(work)
    }

    /// Lets `work` deliver results numbered from `first`, in any order, and hands each to `take` on
    /// this thread as soon as all before it are there.
    pub(crate) fn in_order<T: Send, R: Send, E>(
        &self,
        first: u64,
        work: impl FnOnce(&(dyn Fn(u64, T) + Sync)) -> R + Send,
        mut take: impl FnMut(u64, T) -> Result<(), E>,
    ) -> Result<R, E> {
        let (sender, receiver) = mpsc::channel();
        std::thread::scope(|scope| {
            // If `take` has failed, nobody listens any more.
            let deliver = move |number, result| drop(sender.send((number, result)));
            let worker = scope.spawn(move || self.install(|| work(&deliver)));
            let (mut next, mut early) = (first, BTreeMap::new());
            for (number, result) in receiver {
                early.insert(number, result);
                while let Some(result) = early.remove(&next) {
                    take(next, result)?;
                    next += 1;
                }
            }
            Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }
}

impl Shard {
    /// Which part it is, from 1.
    pub fn number(self) -> u32 {
        self.number.get()
    }

    /// How many parts there are.
    pub fn count(self) -> u32 {
        self.count.get()
    }

    /// This shard's part of `0..total`, in one piece, so that neighbours stay together.
    pub(crate) fn part_of(self, total: u64) -> Range<u64> {
        let edge = |number: u32| total * u64::from(number) / u64::from(self.count.get());
        edge(self.number.get() - 1)..edge(self.number.get())
    }

    /// Whether this shard gets an item when they are dealt out in turn.
    pub fn is_dealt(self, index: usize) -> bool {
        index % self.count.get() as usize + 1 == self.number.get() as usize
    }
}

impl Default for Shard {
    /// The whole job.
    fn default() -> Self {
        Self { number: NonZeroU32::MIN, count: NonZeroU32::MIN }
    }
}

impl FromStr for Shard {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let parse = || {
            let (number, count) = text.split_once('/')?;
            Some(Self { number: number.trim().parse().ok()?, count: count.trim().parse().ok()? })
        };
        let shard = parse().filter(|shard| shard.number <= shard.count);
        shard.ok_or_else(|| SyntaxError::new("shard", text, "expected I/N, with I from 1 to N"))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
