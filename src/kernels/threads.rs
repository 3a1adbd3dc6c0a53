//! The one way that work is split over threads.
//!
//! The chunks do not depend on the number of threads and their results are merged in order, so
//! any number of threads gives the same bits. No thread outlives the call: a pool would hang in a
//! forked child.

use std::collections::BTreeMap;
use std::iter::successors;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::base::{Control, Error, ErrorKind, Result};

/// The multiply-adds that pay for starting one thread.
const WORK_PER_THREAD: f64 = 3e6;
/// Chunks that may be under way or waiting to be merged, for each thread. This bounds memory.
const CHUNKS_AHEAD: usize = 2;
/// The address space for one thread's stack and heap, with some to spare. glibc aborts the process
/// when a thread that has started finds no memory.
const THREAD_BYTES: usize = 160 << 20;

/// Runs `work` on the chunks `0..chunks` and hands the results to `merge` in that order.
///
/// `cost` is the whole work in multiply-adds; small problems start no thread. Each thread makes
/// its own `scratch`. Of several failures, that of the earliest chunk is returned.
pub fn for_each_chunk<Scratch, Part: Send>(
    control: &Control,
    chunks: usize,
    cost: f64,
    scratch: impl Fn() -> Result<Scratch> + Sync,
    work: impl Fn(&mut Scratch, usize) -> Result<Part> + Sync,
    mut merge: impl FnMut(Part) + Send,
) -> Result<()> {
    let wanted = chunks.min((cost / WORK_PER_THREAD) as usize);
    let threads = if wanted > 1 { wanted.min(control.threads()) } else { 1 };
    let mut own_scratch = scratch()?;
    if threads == 1 {
        for chunk in 0..chunks {
            control.poll()?;
            merge(work(&mut own_scratch, chunk)?);
        }
        return Ok(());
    }
    let state = State { taken: 0, merged: 0, waiting: BTreeMap::new(), merge, failure: None };
    let window = CHUNKS_AHEAD * threads;
    let queue = Queue { state: Mutex::new(state), advanced: Condvar::new(), chunks, window };
    run_together(
        threads - 1,
        &|| {
            // A helper without memory leaves its share to the others.
            if let Ok(mut scratch) = scratch() {
                queue.serve(&mut |chunk| work(&mut scratch, chunk));
            }
        },
        &mut || {
            queue.serve(&mut |chunk| control.poll().and_then(|()| work(&mut own_scratch, chunk)))
        },
    );
    queue.lock().failure.take().map_or(Ok(()), Err)
}

/// Runs `helper` on up to `helpers` new threads and `own` on this one.
fn run_together(helpers: usize, helper: &(dyn Fn() + Sync), own: &mut dyn FnMut()) {
    let mut fewer = successors(Some(helpers), |&count| (count > 1).then_some(count / 2));
    let helpers = fewer.find(|&count| can_map(count.saturating_mul(THREAD_BYTES))).unwrap_or(0);
    std::thread::scope(|scope| {
        let start = |_| std::thread::Builder::new().spawn_scoped(scope, helper).ok();
        let started: Vec<_> = (0..helpers).map_while(start).collect();
        own();
        // The scope alone would return while the threads are still exiting.
        for thread in started {
            let _ = thread.join();
        }
    });
}

/// Whether the limit on the address space leaves this much.
#[cfg(unix)]
fn can_map(bytes: usize) -> bool {
    let private = libc::MAP_PRIVATE | libc::MAP_ANON;
    // SAFETY: the mapping is new, and is removed without being used.
    unsafe {
        let start = libc::mmap(std::ptr::null_mut(), bytes, libc::PROT_NONE, private, -1, 0);
        start != libc::MAP_FAILED && libc::munmap(start, bytes) == 0
    }
}

#[cfg(not(unix))]
fn can_map(_: usize) -> bool {
    true
}

struct State<Part, Merge> {
    taken: usize,
    merged: usize,
    waiting: BTreeMap<usize, Result<Part>>,
    merge: Merge,
    failure: Option<Error>,
}

struct Queue<Part, Merge> {
    state: Mutex<State<Part, Merge>>,
    advanced: Condvar,
    chunks: usize,
    window: usize,
}

impl<Part, Merge: FnMut(Part)> Queue<Part, Merge> {
    fn lock(&self) -> MutexGuard<'_, State<Part, Merge>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn serve(&self, work: &mut dyn FnMut(usize) -> Result<Part>) {
        let served = catch_unwind(AssertUnwindSafe(|| {
            while let Some(chunk) = self.take() {
                self.deliver(chunk, work(chunk));
            }
        }));
        if served.is_err() {
            self.lock().failure = Some(Error::new(ErrorKind::Internal, "a worker thread failed"));
            self.advanced.notify_all();
        }
    }

    fn take(&self) -> Option<usize> {
        let too_far_ahead = |state: &mut State<Part, Merge>| {
            state.failure.is_none() && state.taken >= state.merged + self.window
        };
        let state = self.advanced.wait_while(self.lock(), too_far_ahead);
        let mut state = state.unwrap_or_else(PoisonError::into_inner);
        (state.failure.is_none() && state.taken < self.chunks).then(|| {
            state.taken += 1;
            state.taken - 1
        })
    }

    fn deliver(&self, chunk: usize, part: Result<Part>) {
        let state = &mut *self.lock();
        state.waiting.insert(chunk, part);
        while let Some(part) = state.waiting.remove(&state.merged) {
            match part {
                Ok(part) => (state.merge)(part),
                Err(error) => _ = state.failure.get_or_insert(error),
            }
            state.merged += 1;
        }
        self.advanced.notify_all();
    }
}
