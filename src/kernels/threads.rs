//! The one way that work is split over threads.
//!
//! The chunks do not depend on the number of threads and their results are merged in order, so
//! any number of threads gives the same bits.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::team::Team;
use crate::base::{Control, Error, ErrorKind, Result};

/// The multiply-adds of a call that pay for starting one thread, and those of a job that pay for
/// handing it a share.
const WORK_PER_THREAD: f64 = 3e6;
const WORK_PER_SHARE: f64 = 4e5;
/// Chunks that may be under way or waiting to be merged, for each thread. This bounds memory.
const CHUNKS_AHEAD: usize = 2;

/// What a call keeps between its jobs.
#[derive(Default)]
struct Crew {
    team: Team,
    /// The multiply-adds so far that threads could have shared.
    work: f64,
}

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
    let shares = chunks.min((cost / WORK_PER_SHARE) as usize);
    let mut crew = (shares > 1).then(|| control.kept::<Crew>());
    let wanted = crew.as_mut().map_or(1, |crew| {
        crew.work += cost;
        shares.min((crew.work / WORK_PER_THREAD) as usize)
    });
    let threads = if wanted > 1 { wanted.min(control.threads()) } else { 1 };
    let mut own_scratch = scratch()?;
    let Some(mut crew) = crew.filter(|_| threads > 1) else {
        for chunk in 0..chunks {
            control.poll()?;
            merge(work(&mut own_scratch, chunk)?);
        }
        return Ok(());
    };
    let state = State { taken: 0, merged: 0, waiting: BTreeMap::new(), merge, failure: None };
    let window = CHUNKS_AHEAD * threads;
    let queue = Queue { state: Mutex::new(state), advanced: Condvar::new(), chunks, window };
    crew.team.run(
        threads - 1,
        &|| {
            // A helper without memory leaves its share to the others.
            if let Ok(Ok(mut scratch)) = catch_unwind(AssertUnwindSafe(&scratch)) {
                queue.serve(&mut |chunk| work(&mut scratch, chunk));
            }
        },
        &mut || {
            queue.serve(&mut |chunk| control.poll().and_then(|()| work(&mut own_scratch, chunk)))
        },
    );
    queue.lock().failure.take().map_or(Ok(()), Err)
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
