//! Draws the particles of every burst.

use std::sync::LazyLock;

use bytemuck::Zeroable;
use fearless_simd::{Level, dispatch};
use glam::{Affine2, FloatExt, Mat2, Vec2};

use super::atlas::Stamp;
use super::batch::{Batch, LANES, Lanes, facing};
use super::canvas::{Axes, Canvas, transformed};
use super::list::{Order, Tint};
use super::stage::{Space, Stage};
use crate::assets::Blend;
use crate::collision::{Aabb, Shape};
use crate::level::ParticleStyle;
use crate::playthrough::Cloud;

/// Some particles of one burst.
#[derive(Zeroable)]
struct Sparks {
    batch: Batch,
    draws: [Lanes<u32>; 2],
}

pub(super) fn draw(canvas: &mut Canvas, stage: &Stage) {
    if stage.view.particles.clouds().next().is_none() {
        return;
    }
    let (spaces, sparks) = ([stage.world(Vec2::ONE), stage.hud()], &mut Sparks::zeroed());
    for cloud in stage.view.particles.clouds() {
        let (space, moment) = (&spaces[usize::from(cloud.burst.hud)], cloud.moment(stage.lag));
        // Particles scatter over the ground, but face the viewer and fall down the screen.
        let scatter = space.projection.unwrap_or(Mat2::IDENTITY);
        let middle = scatter * cloud.burst.at + Vec2::Y * moment.fallen;
        let flight = Affine2::from_mat2_translation(scatter * moment.travel, middle);
        if let Some(stamp) = stamp_if_seen(canvas, cloud, &flight, &space.upright, moment.age) {
            sparks.batch.set_stamp(0..LANES.min(cloud.burst.count as usize), Some(stamp));
            canvas.blending(space.plane, cloud.burst.style.blend, |canvas| {
                dispatch!(Level::new(), _ => sparks.draw(canvas, cloud, Axes::of(&flight), moment.age, space));
            });
        }
    }
}

impl Sparks {
    #[inline(always)]
    fn draw(&mut self, canvas: &mut Canvas, cloud: &Cloud, flight: Axes, age: f32, space: &Space) {
        let ParticleStyle { color, end_color, end_scale, blend, .. } = *cloud.burst.style;
        let (ranges, [from, to]) = (cloud.ranges(), [color, end_color].map(|color| color.map(f32::from)));
        let (mut draws, count) = (cloud.draws(), cloud.burst.count as usize);
        for first in (0..count).step_by(LANES) {
            self.batch.len = count - first;
            for (lane, draw) in self.batch.lanes().zip(&mut draws) {
                [self.draws[0][lane], self.draws[1][lane]] = draw;
            }
            for lane in self.batch.lanes() {
                let particle = ranges.particle([self.draws[0][lane], self.draws[1][lane]]);
                let spent = age / particle.life;
                let size = particle.size * 1.0.lerp(end_scale, spent);
                let at = flight.point(facing(particle.heading_deg) * particle.speed);
                self.batch.placements.set(lane, Axes { right: Vec2::new(size, 0.0), down: Vec2::new(0.0, size), at });
                let channel = |at: usize| from[at].lerp(to[at], spent);
                let tint = Tint::mixed([channel(0), channel(1), channel(2), channel(3)], 1.0 - spent);
                self.batch.tints[lane] = tint.adding(blend == Blend::Additive).only_if(age < particle.life);
            }
            let quads = self.batch.quads(canvas, &space.upright);
            canvas.list.push_run(Order::over(space.plane, cloud.burst.z), quads);
        }
    }
}

/// The art of a cloud's particles, one unit wide about their middle. `flight` takes a velocity to where it has led.
fn stamp_if_seen(canvas: &mut Canvas, cloud: &Cloud, flight: &Affine2, lens: &Affine2, age: f32) -> Option<Stamp> {
    static DISC: LazyLock<Shape> = LazyLock::new(|| Shape::circle(Vec2::ZERO, 0.5));
    let largest = |[low, high]: [f32; 2]| low.abs().max(high.abs());
    let ParticleStyle { picture, end_scale, .. } = &*cloud.burst.style;
    let art_size = picture.as_ref().map_or(Vec2::ONE, |frame| frame.size.as_vec2());
    let width = largest(cloud.burst.size);
    let velocities = Aabb::around(Vec2::ZERO, Vec2::splat(largest(cloud.burst.speed)));
    let reach = width * largest([1.0, *end_scale]) * art_size.max_element() / art_size.x;
    if !transformed(transformed(velocities, flight).grown(reach), lens).meets(&canvas.area) {
        return None;
    }

    let typical_width = cloud.burst.size[0].midpoint(cloud.burst.size[1]) * 1.0.lerp(*end_scale, age / cloud.life());
    let stretched = lens.matrix2 * (typical_width / art_size.x);
    let Some(frame) = picture else {
        return canvas.shape_stamp(&DISC, Vec2::splat(stretched.x_axis.length_squared()), true);
    };
    let Stamp { rect, texels } = canvas.picture_stamp(frame, &stretched)?;
    let [min, max] = [rect.min, rect.max].map(|corner| (corner - art_size / 2.0) / art_size.x);
    Some(Stamp { rect: Aabb { min, max }, texels })
}
