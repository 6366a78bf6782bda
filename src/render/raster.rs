//! Pixels that are worked out a row at a time, so that shrinking a huge picture needs no copy of it.

use glam::{UVec2, Vec4};
use image::RgbaImage;

use super::batch::nearest_whole;

/// Premultiplied RGBA.
pub(super) type Texel = [u8; 4];
/// Writes the row with this index into one that is all transparent.
type Rows<'a> = Box<dyn Fn(u32, &mut [Texel]) + 'a>;

pub(super) struct Raster<'a> {
    pub size: UVec2,
    rows: Rows<'a>,
}

impl<'a> Raster<'a> {
    pub fn new(size: UVec2, rows: impl Fn(u32, &mut [Texel]) + 'a) -> Self {
        Self { size, rows: Box::new(rows) }
    }

    /// The same at a `size` that is no larger, through a tent filter.
    pub fn shrunk(self, size: UVec2) -> Self {
        if size == self.size {
            return self;
        }
        let across: Vec<_> = (0..size.x).map(|x| taps(x, self.size.x, size.x)).collect();
        Self::new(size, move |y, row| {
            let (mut source, mut sums) = (vec![[0; 4]; self.size.x as usize], vec![Vec4::ZERO; self.size.x as usize]);
            let (first, weights) = taps(y, self.size.y, size.y);
            for (y, weight) in (first..).zip(weights) {
                source.fill([0; 4]);
                (self.rows)(y, &mut source);
                for (sum, &channel) in
                    bytemuck::cast_slice_mut::<_, f32>(&mut sums).iter_mut().zip(source.as_flattened())
                {
                    *sum += f32::from(channel) * weight;
                }
            }
            for (texel, (first, weights)) in row.iter_mut().zip(&across) {
                let mean: Vec4 = sums[*first as usize..].iter().zip(weights).map(|(&sum, &weight)| sum * weight).sum();
                *texel = mean.to_array().map(|channel| nearest_whole(channel).0 as u8);
            }
        })
    }

    /// So many copies across and down.
    pub fn repeated(self, times: UVec2) -> Self {
        if times == UVec2::ONE {
            return self;
        }
        let (size, once) = (self.size, self.bordered([false; 2]));
        Self::new(size * times, move |y, row| {
            (0..).zip(row).for_each(|(x, texel)| *texel = once[(x % size.x + 1, y % size.y + 1)].0);
        })
    }

    /// Works it all out, inside a border of one texel. Along an axis that `wraps`, the border is the opposite edge;
    /// otherwise it repeats its own.
    pub fn bordered(&self, wraps: [bool; 2]) -> RgbaImage {
        let beyond = |length: u32, wraps| if wraps { [length as usize, 1] } else { [1, length as usize] };
        let ([left, right], [top, bottom]) = (beyond(self.size.x, wraps[0]), beyond(self.size.y, wraps[1]));
        let mut image = RgbaImage::new(self.size.x + 2, self.size.y + 2);
        let (texels, width) = (image.as_chunks_mut().0, self.size.x as usize + 2);
        for (y, row) in (0..self.size.y).zip(texels.chunks_exact_mut(width).skip(1)) {
            (self.rows)(y, &mut row[1..width - 1]);
            (row[0], row[width - 1]) = (row[left], row[right]);
        }
        for (from, to) in [(top, 0), (bottom, self.size.y as usize + 1)] {
            texels.copy_within(from * width..(from + 1) * width, to * width);
        }
        image
    }
}

/// The first of the `from` samples that go into sample `index` of `to`, and their weights.
fn taps(index: u32, from: u32, to: u32) -> (u32, Vec<f32>) {
    let radius = f64::from(from) / f64::from(to);
    let middle = (f64::from(index) + 0.5) * radius - 0.5;
    let near = (middle - radius + 1.0) as u32..((middle + radius).ceil() as u32).min(from);
    let weights = near.clone().map(|at| (radius - (f64::from(at) - middle).abs()) as f32);
    let total: f32 = weights.clone().sum();
    (near.start, weights.map(|weight| weight / total).collect())
}

#[cfg(test)]
mod tests {
    use image::imageops::{self, FilterType};

    use super::*;

    #[test]
    fn shrinking_agrees_with_the_image_crate() {
        let texel = |x: u32, y: u32| [x * 37, y * 91, x * y, 255].map(|channel| channel as u8);
        let whole = RgbaImage::from_fn(41, 23, |x, y| texel(x, y).into());
        for (width, height) in [(41, 23), (40, 23), (29, 16), (4, 22), (1, 1)] {
            let raster = Raster::new(UVec2::new(41, 23), |y, row| (0..).zip(row).for_each(|(x, to)| *to = texel(x, y)));
            let ours = raster.shrunk(UVec2::new(width, height)).bordered([false; 2]);
            for (x, y, theirs) in imageops::resize(&whole, width, height, FilterType::Triangle).enumerate_pixels() {
                let ours = ours[(x + 1, y + 1)];
                assert!((0..4).all(|at| ours[at].abs_diff(theirs[at]) <= 1), "{ours:?}, not {theirs:?} at {width}");
            }
        }
    }
}
