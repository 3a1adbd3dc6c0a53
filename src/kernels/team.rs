//! The threads of one call. They wait between its jobs, and are joined when it ends.
//!
//! Starting a thread costs as much as a block of a stream takes, so they are not started for each
//! job. A pool that outlived the call would hang in a forked child.

use std::iter::successors;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{Builder, JoinHandle};
use std::time::{Duration, Instant};

/// The address space for one thread's stack and heap, with some to spare. glibc aborts the process
/// when a thread that has started finds no memory.
const THREAD_BYTES: usize = 160 << 20;
/// A thread looks out this long before it sleeps: about what waking it would take.
const ALERT: Duration = Duration::from_micros(100);

type Job<'a> = &'a (dyn Fn() + Sync);

#[derive(Default)]
pub struct Team {
    board: Arc<Board>,
    threads: Vec<JoinHandle<()>>,
    /// The most that were wanted. Those that could not start are not tried again.
    wanted: usize,
}

#[derive(Default)]
struct Board {
    notice: Mutex<Notice>,
    changed: Condvar,
    /// Counts the changes of the notice, so that it can be watched without the lock.
    changes: AtomicUsize,
}

#[derive(Default)]
struct Notice {
    job: Option<Job<'static>>,
    /// The threads that may still take the job, and those that are in it.
    places: usize,
    working: usize,
    dismissed: bool,
}

impl Team {
    /// Runs `own` on this thread, and meanwhile `job` up to `helpers` times on others. The job must
    /// not panic, and may not run at all.
    pub fn run(&mut self, helpers: usize, job: Job, own: &mut dyn FnMut()) {
        self.recruit(helpers);
        // SAFETY: `Posted` takes the job down and waits for all who took it, also when `own` panics.
        let job = unsafe { std::mem::transmute::<Job, Job<'static>>(job) };
        let _posted = Posted(&self.board);
        self.board.change(|notice| (notice.job, notice.places) = (Some(job), helpers));
        own();
    }

    fn recruit(&mut self, helpers: usize) {
        let more = helpers.saturating_sub(self.wanted);
        self.wanted += more;
        let fewer = successors(Some(more), |count| Some(count / 2)).take_while(|&count| count > 0);
        let fits = |count: &usize| can_map(count.saturating_mul(THREAD_BYTES));
        let start = |_| {
            let board = self.board.clone();
            Builder::new().spawn(move || board.serve()).ok()
        };
        self.threads.extend((0..fewer.into_iter().find(fits).unwrap_or(0)).map_while(start));
    }
}

impl Drop for Team {
    fn drop(&mut self) {
        self.board.change(|notice| notice.dismissed = true);
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}

struct Posted<'a>(&'a Board);

impl Drop for Posted<'_> {
    fn drop(&mut self) {
        self.0.lock().job = None;
        drop(self.0.wait_until(|notice| notice.working == 0));
    }
}

impl Board {
    fn lock(&self) -> MutexGuard<'_, Notice> {
        self.notice.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, edit: impl FnOnce(&mut Notice)) {
        edit(&mut self.lock());
        self.changes.fetch_add(1, Ordering::Release);
        self.changed.notify_all();
    }

    fn wait_until(&self, ready: impl Fn(&Notice) -> bool) -> MutexGuard<'_, Notice> {
        let start = Instant::now();
        while start.elapsed() < ALERT {
            let (seen, notice) = (self.changes.load(Ordering::Acquire), self.lock());
            if ready(&notice) {
                return notice;
            }
            drop(notice);
            while self.changes.load(Ordering::Acquire) == seen && start.elapsed() < ALERT {
                std::hint::spin_loop();
            }
        }
        let notice = self.changed.wait_while(self.lock(), |notice| !ready(notice));
        notice.unwrap_or_else(PoisonError::into_inner)
    }

    fn serve(&self) {
        loop {
            let mut notice = self
                .wait_until(|notice| notice.dismissed || notice.job.is_some() && notice.places > 0);
            let Some(job) = notice.job else { return };
            (notice.places, notice.working) = (notice.places - 1, notice.working + 1);
            drop(notice);
            job();
            self.change(|notice| notice.working -= 1);
        }
    }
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
