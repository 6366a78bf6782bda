//! Ctrl+C, and the system's request to end.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// Lets a game end tidily on such a signal.
pub(crate) struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub(crate) fn catch() -> Self {
        let has_come = Arc::new(AtomicBool::new(false));
        // A second Ctrl+C ends it at once. A second SIGTERM must not, since `timeout` sends two.
        _ = flag::register_conditional_default(SIGINT, has_come.clone());
        for signal in [SIGINT, SIGTERM] {
            // One that cannot be caught still ends the game, only less tidily.
            _ = flag::register(signal, has_come.clone());
        }
        Self(has_come)
    }

    pub(super) fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
