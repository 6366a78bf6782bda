//! Draws the particles of every burst.

use std::sync::LazyLock;

use glam::{Affine2, FloatExt, Mat2, Vec2, Vec4};

use super::atlas::Stamp;
use super::canvas::{Canvas, Ink, transformed};
use super::list::{Order, Tint};
use super::stage::Stage;
use crate::collision::{Aabb, Shape};
use crate::level::{Blend, ParticleStyle};
use crate::playthrough::Cloud;

pub(super) fn draw(canvas: &mut Canvas, stage: &Stage) {
    let spaces = [stage.world(Vec2::ONE), stage.hud()];
    for cloud in stage.view.particles.clouds() {
        let (burst, space) = (&cloud.burst, &spaces[usize::from(cloud.burst.hud)]);
        let (style, moment) = (&*burst.style, cloud.moment(stage.lag));
        // Particles scatter over the ground, but face the viewer and fall down the screen.
        let scatter = space.projection.unwrap_or(Mat2::IDENTITY);
        let middle = scatter * burst.at + Vec2::Y * moment.fallen;
        let flight = Affine2::from_mat2_translation(scatter * moment.travel, middle);
        let Some(stamp) = stamp_if_seen(canvas, cloud, &flight, &space.upright, moment.age) else { continue };

        let [color, end_color] = [style.color, style.end_color].map(|color| Vec4::from(color.map(f32::from)));
        let (order, additive) = (Order::over(space.plane, burst.z), style.blend == Blend::Additive);
        for particle in cloud.particles().filter(|particle| moment.age < particle.life) {
            let spent = moment.age / particle.life;
            let size = Mat2::from_diagonal(Vec2::splat(particle.size * 1.0.lerp(style.end_scale, spent)));
            let placement = Affine2::from_mat2_translation(size, flight.transform_point2(particle.velocity));
            let tint = Tint::mixed(color.lerp(end_color, spent), 1.0 - spent).adding(additive);
            canvas.stamp(&stamp, &placement, &Ink { lens: space.upright, order, tint });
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
    let Some(frame) = picture else { return canvas.shape_stamp(&DISC, Vec2::splat(stretched.x_axis.x), true) };
    let Stamp { rect, texels } = canvas.picture_stamp(frame, &stretched)?;
    let [min, max] = [rect.min, rect.max].map(|corner| (corner - art_size / 2.0) / art_size.x);
    Some(Stamp { rect: Aabb { min, max }, texels })
}
