//! Ctrl+C, and the system's request to end.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// Lets a game end tidily on such a signal.
#[derive(Default)]
pub(crate) struct Interrupt {
    ctrl_c: Arc<AtomicBool>,
    is_answered: bool,
    terminate: Arc<AtomicBool>,
}

impl Interrupt {
    pub(crate) fn catch() -> Self {
        let caught = Self::default();
        // A second Ctrl+C ends it at once. A second SIGTERM must not, since `timeout` sends two.
        _ = flag::register_conditional_default(SIGINT, caught.ctrl_c.clone());
        // One that cannot be caught still ends the game, only less tidily.
        _ = flag::register(SIGINT, caught.ctrl_c.clone());
        _ = flag::register(SIGTERM, caught.terminate.clone());
        caught
    }

    /// True once, after the first Ctrl+C.
    pub(super) fn asks_to_quit(&mut self) -> bool {
        self.ctrl_c.load(Ordering::Relaxed) && !std::mem::replace(&mut self.is_answered, true)
    }

    /// Whether the system wants the process gone, with nobody there to ask.
    pub(super) fn must_end(&self) -> bool {
        self.terminate.load(Ordering::Relaxed)
    }
}
