//! The connection to the windowing system.

use std::panic;

use winit::error::EventLoopError;
use winit::event_loop::EventLoop;

use crate::render::instance_descriptor;
use crate::source::Problem;

/// Connects to the display. A process can do so once only.
pub(super) fn connect<T>() -> Result<EventLoop<T>, Problem> {
    // winit panics where a library that it loads is missing, and on a fresh system one usually is.
    let report = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(|| EventLoop::with_user_event().build());
    panic::set_hook(report);
    match outcome {
        Ok(connected) => connected.map_err(|error| {
            Problem::new(format!("there is no display to open a window on: {}", cause(&error)))
                .help("start it from a desktop")
        }),
        Err(panic) => {
            let cause = panic.downcast_ref::<String>().map_or("the windowing system failed", String::as_str);
            Err(Problem::new(format!("cannot open a window: {cause}"))
                .help("on Debian and Ubuntu, `apt install libxkbcommon-x11-0` brings what is usually missing"))
        }
    }
}

/// Loads the graphics drivers that can draw on this display.
pub(super) fn graphics<T>(event_loop: &EventLoop<T>) -> wgpu::Instance {
    wgpu::Instance::new(instance_descriptor().with_display_handle(Box::new(event_loop.owned_display_handle())))
}

/// The event loop ended of itself.
pub(super) fn lost(error: EventLoopError) -> Problem {
    Problem::new(format!("the connection to the display was lost: {}", cause(&error)))
}

/// The message without the place in winit's source that it begins with.
fn cause(error: &EventLoopError) -> String {
    let message = error.to_string();
    let cause = message.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    cause.map_or(message.as_str(), |(_, cause)| cause).trim_end_matches('.').to_owned()
}
