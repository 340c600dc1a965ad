//! How many requests the whole run may send, and how fast.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tfsmith_runtime::rest::Pace;

/// Set by Ctrl-C. Only cleaning up goes on after it.
pub static INTERRUPTED: AtomicBool = AtomicBool::new(false);

const TURN_POLL: Duration = Duration::from_millis(2);

pub struct Limits {
    most_requests: usize,
    /// Every engine of the run sends at this pace.
    pub pace: Arc<Pace>,
    sent: AtomicUsize,
    /// Makes the check against the cap and the count one step.
    admission: Mutex<()>,
    /// A response came that was no refusal of the credentials.
    is_reached: AtomicBool,
    /// Neither Ctrl-C nor the cap stops the requests that clean up.
    is_cleaning: AtomicBool,
    is_writing: AtomicBool,
}

impl Limits {
    pub fn new(per_second: u32, most_requests: usize) -> Self {
        let pace = Arc::new(Pace::default());
        pace.limit(Some(per_second.into()), None);
        Self {
            most_requests,
            pace,
            sent: AtomicUsize::new(0),
            admission: Mutex::default(),
            is_reached: false.into(),
            is_cleaning: false.into(),
            is_writing: false.into(),
        }
    }

    /// Fails, with the reason, once no more experiments may be made.
    pub fn check(&self) -> Result<(), &'static str> {
        if self.is_cleaning.load(SeqCst) {
            Ok(())
        } else if INTERRUPTED.load(SeqCst) {
            Err("the probe was interrupted")
        } else if self.sent.load(SeqCst) >= self.most_requests {
            Err("the probe reached --max-requests")
        } else {
            Ok(())
        }
    }

    /// Counts one request. Nothing stops an essential one.
    pub fn admit(&self, is_essential: bool) -> Result<(), &'static str> {
        let _admission = lock(&self.admission);
        if !is_essential {
            self.check()?;
        }
        self.sent.fetch_add(1, SeqCst);
        Ok(())
    }

    /// Writes take turns, since many servers fail on two at once under one parent.
    pub fn begin_write(&self) {
        while self.is_writing.swap(true, SeqCst) {
            std::thread::sleep(TURN_POLL);
        }
    }

    pub fn end_write(&self) {
        self.is_writing.store(false, SeqCst);
    }

    pub fn note_status(&self, status: u16) {
        self.is_reached.fetch_or(status != 401, SeqCst);
    }

    pub fn has_failed_to_reach(&self) -> bool {
        self.sent.load(SeqCst) > 0 && !self.is_reached.load(SeqCst)
    }

    pub fn set_cleaning(&self, is_cleaning: bool) {
        self.is_cleaning.store(is_cleaning, SeqCst);
    }
}

/// A panic on another thread must not keep this one from cleaning up.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
