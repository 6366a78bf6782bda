//! Playing in a window.

mod bench;
mod clock;
mod display;
#[cfg(any(feature = "gamepad", not(target_os = "linux")))]
mod gamepad;
mod input;
mod interrupt;
mod loader;
mod messages;
mod options;
mod recorder;
mod save_file;
mod saves;
mod screen;
mod session;
mod watch;
mod window;

pub(crate) use bench::{Canvas, race};
pub(crate) use interrupt::Interrupt;
pub(crate) use options::Options;
pub(crate) use window::play;
