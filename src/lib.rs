//! Duszek.
