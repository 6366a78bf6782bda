//! Draws a game into any texture view.
