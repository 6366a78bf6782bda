//! Shapes, overlap, sweeps, rays and the broad phase.
