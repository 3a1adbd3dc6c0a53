//! The running state of one call: its threads, its clock, and the caller's progress callback.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::isa::Isa;
use super::{Error, ErrorKind, Options, Result};

/// Receives the share of the work that is done and the name of the stage; `true` cancels.
pub type Progress = Arc<dyn Fn(f64, &str) -> bool + Send + Sync>;

/// Often enough for Ctrl-C to feel immediate, rarely enough for an interpreted callback.
const REPORT_INTERVAL: Duration = Duration::from_millis(20);

/// Not `Sync`, which keeps the callback on the calling thread.
pub struct Control {
    pub isa: Isa,
    threads: OnceCell<usize>,
    kept: RefCell<Option<Box<dyn Any>>>,
    deadline: Option<Instant>,
    progress: Option<Progress>,
    cancelled: Arc<AtomicBool>,
    last_report: Cell<Option<Instant>>,
    stage: Cell<(f64, &'static str)>,
}

impl Control {
    pub fn new(options: &Options) -> Self {
        let limit = options.time_limit.and_then(|limit| Duration::try_from_secs_f64(limit).ok());
        Self {
            isa: options.isa,
            threads: options.threads.map_or_else(OnceCell::new, OnceCell::from),
            kept: RefCell::default(),
            deadline: limit.and_then(|limit| Instant::now().checked_add(limit)),
            progress: options.progress.clone(),
            cancelled: Arc::default(),
            last_report: Cell::new(None),
            stage: Cell::new((0.0, "starting")),
        }
    }

    /// Makes the controls of pieces of work that run side by side. Each has one thread and the same
    /// deadline; the one on the calling thread polls, and its cancelling stops them all.
    pub fn subordinate(&self) -> impl Fn() -> Control + Sync + use<> {
        let (isa, deadline, stage) = (self.isa, self.deadline, self.stage.get());
        let (progress, caller) = (self.progress.clone(), std::thread::current().id());
        let (cancelled, last_report) = (self.cancelled.clone(), self.last_report.get());
        move || Control {
            isa,
            threads: OnceCell::from(1),
            kept: RefCell::default(),
            deadline,
            progress: progress.clone().filter(|_| std::thread::current().id() == caller),
            cancelled: cancelled.clone(),
            last_report: Cell::new(last_report),
            stage: Cell::new(stage),
        }
    }

    /// Asking the system reads files, so it waits until a problem is large enough for threads.
    pub fn threads(&self) -> usize {
        *self.threads.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    /// The one value that lives as long as the call: its running threads, whose type lies above
    /// this module.
    pub fn kept<T: Any + Default>(&self) -> RefMut<'_, T> {
        RefMut::map(self.kept.borrow_mut(), |kept| {
            let kept = kept.get_or_insert_with(|| Box::new(T::default()));
            kept.downcast_mut().expect("a call keeps one type")
        })
    }

    pub fn out_of_time(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Notes how far the call has come, then polls. The share that is reported never falls.
    pub fn report(&self, share: f64, stage: &'static str) -> Result<()> {
        self.stage.set((share.min(1.0).max(self.stage.get().0), stage));
        self.poll()
    }

    /// Gives the caller a chance to cancel. Cheap enough for every iteration of a solver.
    pub fn poll(&self) -> Result<()> {
        let due = || self.last_report.get().is_none_or(|last| last.elapsed() >= REPORT_INTERVAL);
        let mut cancelled = self.cancelled.load(Ordering::Relaxed);
        if let Some(progress) = self.progress.as_ref().filter(|_| !cancelled && due()) {
            let (share, stage) = self.stage.get();
            cancelled = progress(share, stage);
            self.cancelled.store(cancelled, Ordering::Relaxed);
            self.last_report.set(Some(Instant::now()));
        }
        if cancelled {
            return Err(Error::new(ErrorKind::Cancelled, "cancelled by the progress callback"));
        }
        Ok(())
    }
}

/// For calls without options: they start no thread, since the caller could not forbid it.
impl Default for Control {
    fn default() -> Self {
        Self::new(&Options { threads: Some(1), ..Options::default() })
    }
}
