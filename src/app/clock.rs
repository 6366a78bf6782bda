//! Turns the time that passes into ticks.

use std::time::{Duration, Instant};

use crate::level::TICK_RATE;

/// The most ticks that one frame runs. A slower machine slows the game down rather than falling ever further behind.
const MOST_TICKS: f64 = 5.0;

/// The fixed step.
#[derive(Default)]
pub(super) struct Clock {
    last_frame: Option<Instant>,
    /// How far into the next tick the last frame was, from 0 to 1.
    blend: f64,
}

impl Clock {
    /// How many ticks a frame at `now` has to run, at `speed` times the usual. The first frame runs one.
    pub(super) fn advance(&mut self, now: Instant, speed: f64) -> u32 {
        let passed = self.last_frame.replace(now).map_or(1.0, |last| (now - last).as_secs_f64() * TICK_RATE);
        let owed = self.blend + passed * speed;
        self.blend = owed.fract();
        owed.min(MOST_TICKS) as u32
    }

    /// How far to draw things between their last two positions.
    pub(super) fn blend(&self) -> f32 {
        self.blend as f32
    }
}

/// Spaces frames out to the display's rate, which vsync does not do on every driver, nor for a hidden window.
pub(super) struct Pace {
    period: Duration,
    next: Instant,
}

impl Pace {
    pub(super) fn new() -> Self {
        Self { period: period(None), next: Instant::now() }
    }

    /// Follows a display that refreshes at this rate, if that is known.
    pub(super) fn follow(&mut self, millihertz: Option<u32>) {
        self.period = period(millihertz);
    }

    /// When the next frame is due.
    pub(super) fn next(&self) -> Instant {
        self.next
    }

    /// Whether it is time for a frame, which then counts as made. Late ones are not made up for.
    pub(super) fn is_due(&mut self, now: Instant) -> bool {
        let is_due = now >= self.next;
        if is_due {
            self.next = (self.next + self.period).max(now);
        }
        is_due
    }
}

fn period(millihertz: Option<u32>) -> Duration {
    /// Virtual displays report rates that no real one has.
    const PLAUSIBLE_HERTZ: std::ops::RangeInclusive<f64> = 20.0..=1000.0;
    /// Windows rounds 59.94 Hz down to 59. Where there is vsync, that and not this pace should be what waits.
    const HASTE: f64 = 1.02;
    let hertz = millihertz.map(|rate| f64::from(rate) / 1000.0).filter(|rate| PLAUSIBLE_HERTZ.contains(rate));
    Duration::from_secs_f64(hertz.map_or(TICK_RATE, |hertz| hertz * HASTE).recip())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_frame_rate_gives_sixty_ticks_a_second() {
        for rate in [15, 30, 59, 60, 144, 500] {
            let (mut clock, start) = (Clock::default(), Instant::now());
            let ticks: u32 =
                (0..=10 * rate).map(|frame| clock.advance(start + Duration::from_secs(frame) / rate as u32, 1.0)).sum();
            let drawn = ticks as f32 + clock.blend();
            assert!((drawn - 601.0).abs() < 1e-3, "{drawn} ticks at {rate} frames a second");
        }
    }

    #[test]
    fn a_stall_is_caught_up_by_five_ticks_and_then_forgotten() {
        let (mut clock, start) = (Clock::default(), Instant::now());
        let ticks = [0, 10_000, 10_017].map(|ms| clock.advance(start + Duration::from_millis(ms), 1.0));
        assert_eq!(ticks, [1, 5, 1]);
    }

    #[test]
    fn frames_keep_their_rhythm_through_late_wakes_and_early_redraws() {
        let mut pace = Pace::new();
        pace.period = Duration::from_millis(10);
        let start = pace.next();
        let due = [1, 4, 12, 500].map(|ms| {
            pace.is_due(start + Duration::from_millis(ms));
            (pace.next() - start).as_millis()
        });
        assert_eq!(due, [10, 10, 20, 500]);
    }

    #[test]
    fn a_display_with_no_rate_gets_the_tick_rate() {
        assert_eq!(period(Some(0)), Duration::from_secs_f64(1.0 / 60.0));
    }
}
