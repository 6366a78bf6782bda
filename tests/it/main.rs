//! Tests through the public surface: the library, the command line and the window.

mod assets;
mod shapes;
mod support;
