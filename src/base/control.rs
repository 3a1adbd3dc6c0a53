//! The running state of one call: its threads, its clock, and the caller's progress callback.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;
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
    deadline: Option<Instant>,
    progress: Option<Progress>,
    last_report: Cell<Option<Instant>>,
    stage: Cell<(f64, &'static str)>,
}

impl Control {
    pub fn new(options: &Options) -> Self {
        let limit = options.time_limit.and_then(|limit| Duration::try_from_secs_f64(limit).ok());
        Self {
            isa: options.isa,
            threads: options.threads.map_or_else(OnceCell::new, OnceCell::from),
            deadline: limit.and_then(|limit| Instant::now().checked_add(limit)),
            progress: options.progress.clone(),
            last_report: Cell::new(None),
            stage: Cell::new((0.0, "starting")),
        }
    }

    /// For a piece of work that is itself one of several on threads, or whose progress is not the
    /// call's: one thread, no callback, the same deadline.
    pub fn subordinate(&self) -> impl Fn() -> Control + Sync + use<> {
        let (isa, deadline) = (self.isa, self.deadline);
        move || {
            let options = Options { isa, threads: Some(1), ..Options::default() };
            Control { deadline, ..Control::new(&options) }
        }
    }

    /// Asking the system reads files, so it waits until a problem is large enough for threads.
    pub fn threads(&self) -> usize {
        *self.threads.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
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
        let Some(progress) = &self.progress else { return Ok(()) };
        if self.last_report.get().is_some_and(|last| last.elapsed() < REPORT_INTERVAL) {
            return Ok(());
        }
        let (share, stage) = self.stage.get();
        if progress(share, stage) {
            return Err(Error::new(ErrorKind::Cancelled, "cancelled by the progress callback"));
        }
        self.last_report.set(Some(Instant::now()));
        Ok(())
    }
}

impl Default for Control {
    fn default() -> Self {
        Self::new(&Options::default())
    }
}
