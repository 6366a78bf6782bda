//! Particles and shake. They are for the eye alone: no part of the world, and with random numbers of their own.
//!
//! A particle flies freely, so where it is follows from its burst's seed and age. Nothing is stored or stepped for it,
//! and a tick costs the same whatever a burst's `count`.

use std::collections::VecDeque;

use glam::{FloatExt, Vec2};
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::collision::direction;
use crate::level::TICK_RATE;
use crate::sim::{Burst, Effect};

/// Beyond this many, the oldest bursts give way.
const MAX_PARTICLES: u32 = 1_000_000;
/// Less drag than this is taken as none, since the formulas divide by it.
const LEAST_DRAG: f64 = 1e-4;

/// Every burst in the air, and the shake of the view.
#[derive(Clone)]
pub struct Particles {
    /// The oldest first.
    clouds: VecDeque<Cloud>,
    /// The sum of their counts.
    count: u32,
    shake: Shake,
    rng: Pcg64Mcg,
}

#[derive(Clone, Copy, Default)]
struct Shake {
    /// In px, now.
    strength: f32,
    /// What a tick takes off the strength.
    decay: f32,
    offset: Vec2,
}

/// The particles of one burst.
#[derive(Clone)]
pub struct Cloud {
    pub burst: Burst,
    rng: Pcg64Mcg,
    /// Seconds since the burst, at this tick and at the one before.
    age: f32,
    last_age: f32,
}

/// What the particles of a burst draw from: each from the first number to the second.
#[derive(Clone, Copy)]
pub struct Ranges {
    heading_deg: [f32; 2],
    speed: [f32; 2],
    life: [f32; 2],
    size: [f32; 2],
}

/// What one particle drew from its burst's ranges.
pub struct Particle {
    pub heading_deg: f32,
    /// Px a second, at first.
    pub speed: f32,
    /// Seconds.
    pub life: f32,
    /// Its width in px, at first.
    pub size: f32,
}

/// How far a burst has come. Each particle is at `burst.at + velocity * travel + (0, fallen)`.
pub struct Moment {
    pub age: f32,
    pub travel: f32,
    pub fallen: f32,
}

impl Default for Particles {
    fn default() -> Self {
        Self { clouds: VecDeque::new(), count: 0, shake: Shake::default(), rng: Pcg64Mcg::seed_from_u64(0) }
    }
}

impl Particles {
    /// Starts a burst or a shake. A shake replaces only a weaker one.
    pub fn hear(&mut self, effect: &Effect) {
        match *effect {
            Effect::Burst(ref burst) if burst.count > 0 => {
                let burst = Burst { count: burst.count.min(MAX_PARTICLES), ..burst.clone() };
                self.count += burst.count;
                while self.count > MAX_PARTICLES
                    && let Some(oldest) = self.clouds.pop_front()
                {
                    self.count -= oldest.burst.count;
                }
                self.clouds.push_back(Cloud { burst, rng: Pcg64Mcg::from_rng(&mut self.rng), age: 0.0, last_age: 0.0 });
            }
            Effect::Shake { strength, seconds } if strength >= self.shake.strength => {
                self.shake.strength = strength;
                self.shake.decay = strength / (seconds * TICK_RATE as f32).max(1.0);
            }
            _ => {}
        }
    }

    /// Lets a tick pass. Shake ignores `time_scale`, so that a pause does not leave the view askew.
    pub fn tick(&mut self, time_scale: f64) {
        self.clouds.retain_mut(|cloud| {
            let seconds = (if cloud.burst.hud { 1.0 } else { time_scale }) / TICK_RATE;
            (cloud.last_age, cloud.age) = (cloud.age, cloud.age + seconds as f32);
            let lives = cloud.last_age < cloud.life();
            self.count -= if lives { 0 } else { cloud.burst.count };
            lives
        });

        let Shake { strength, decay, offset } = &mut self.shake;
        *offset = Vec2::ZERO;
        if *strength > 0.0 {
            *offset = direction(f64::from(share(self.rng.next_u32())) * 360.0).as_vec2() * *strength;
            *strength = (*strength - *decay).max(0.0);
        }
    }

    /// Removes every particle, and stops the shake.
    pub fn clear(&mut self) {
        self.clouds.clear();
        self.count = 0;
        self.shake = Shake::default();
    }

    /// The bursts in the air, the oldest first.
    pub fn clouds(&self) -> impl Iterator<Item = &Cloud> {
        self.clouds.iter()
    }

    /// How far the world is shaken out of place, in the view's px.
    pub fn shake(&self) -> Vec2 {
        self.shake.offset
    }
}

impl Cloud {
    /// Seconds that its longest-lived particle can last.
    pub fn life(&self) -> f32 {
        self.burst.life[0].max(self.burst.life[1])
    }

    /// Where things stand `lag` ticks before the latest.
    pub fn moment(&self, lag: f32) -> Moment {
        let age = self.age.lerp(self.last_age, lag);
        let (time, drag) = (f64::from(age), f64::from(self.burst.drag));
        let (travel, fall) = if drag.abs() < LEAST_DRAG {
            (time, time * time / 2.0)
        } else {
            let travel = -libm::expm1(-drag * time) / drag;
            (travel, (time - travel) / drag)
        };
        Moment { age, travel: travel as f32, fallen: fall as f32 * self.burst.gravity }
    }

    pub fn ranges(&self) -> Ranges {
        let Burst { speed, life, size, heading, spread, .. } = self.burst;
        Ranges { heading_deg: [-0.5, 0.5].map(|side| heading % 360.0 + side * spread), speed, life, size }
    }

    /// Each particle's random bits, the same at each call, including those whose life is over.
    #[inline(always)]
    pub fn draws(&self) -> impl Iterator<Item = [u32; 2]> {
        let mut rng = self.rng.clone();
        (0..self.burst.count).map(move |_| {
            let bits = rng.next_u64();
            [bits as u32, (bits >> 32) as u32]
        })
    }
}

impl Ranges {
    #[inline(always)]
    pub fn particle(self, [low, high]: [u32; 2]) -> Particle {
        let within = |[from, to]: [f32; 2], bits| from.lerp(to, share(bits));
        Particle {
            heading_deg: within(self.heading_deg, low),
            speed: within(self.speed, low >> 16),
            life: within(self.life, high),
            size: within(self.size, high >> 16),
        }
    }
}

/// A number from 0 to 1, from the lower half of the bits.
#[inline(always)]
fn share(bits: u32) -> f32 {
    (bits & 0xffff).cast_signed() as f32 * (1.0 / 65_536.0)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::assets::Blend;
    use crate::level::ParticleStyle;

    fn burst() -> Burst {
        let (color, blend) = ([255; 4], Blend::Normal);
        Burst {
            style: Arc::new(ParticleStyle { picture: None, color, end_color: color, end_scale: 1.0, blend }),
            at: Vec2::ZERO,
            hud: false,
            z: 0.0,
            count: 500,
            speed: [50.0, 100.0],
            life: [0.5, 1.0],
            size: [2.0, 4.0],
            heading: -90.0,
            spread: 30.0,
            gravity: 100.0,
            drag: 0.0,
        }
    }

    fn after(effect: Effect, ticks: u32, time_scale: f64) -> Particles {
        let mut particles = Particles::default();
        particles.hear(&effect);
        (0..ticks).for_each(|_| particles.tick(time_scale));
        particles
    }

    #[test]
    fn particles_keep_to_their_ranges() {
        let particles = after(Effect::Burst(burst()), 1, 1.0);
        let cloud = &particles.clouds[0];
        assert_eq!(cloud.draws().count(), 500);
        for Particle { heading_deg, speed, life, size } in cloud.draws().map(|draw| cloud.ranges().particle(draw)) {
            assert!((50.0..=100.0).contains(&speed) && (-105.0..=-75.0).contains(&heading_deg));
            assert!((0.5..=1.0).contains(&life) && (2.0..=4.0).contains(&size));
        }
    }

    #[test]
    fn flight_agrees_with_small_steps() {
        for drag in [0.0, 3.0] {
            let moment = after(Effect::Burst(Burst { drag, ..burst() }), 30, 1.0).clouds[0].moment(0.0);
            let (mut at, mut velocity, dt) = (Vec2::ZERO, Vec2::new(80.0, 0.0), 0.0005);
            for _ in 0..1000 {
                velocity += (Vec2::Y * 100.0 - velocity * drag) * dt;
                at += velocity * dt;
            }
            assert!(at.abs_diff_eq(Vec2::new(80.0 * moment.travel, moment.fallen), 0.1), "{at} with drag {drag}");
        }
    }

    #[test]
    fn bursts_end_unless_paused() {
        let left = |hud, time_scale| after(Effect::Burst(Burst { hud, ..burst() }), 62, time_scale).count;
        assert_eq!([left(false, 1.0), left(false, 0.0), left(true, 0.0)], [0, 500, 0]);
    }

    #[test]
    fn the_oldest_bursts_give_way() {
        let mut particles = after(Effect::Burst(Burst { count: u32::MAX, ..burst() }), 1, 1.0);
        assert_eq!(particles.count, MAX_PARTICLES);
        particles.hear(&Effect::Burst(burst()));
        assert_eq!(particles.count, 500);
    }

    #[test]
    fn shake_dies_down_even_in_a_pause() {
        let offset = |ticks| after(Effect::Shake { strength: 8.0, seconds: 0.5 }, ticks, 0.0).shake().length().round();
        assert_eq!([1, 16, 32].map(offset), [8.0, 4.0, 0.0]);
    }
}
