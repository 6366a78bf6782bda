//! Writes pictures as a looping GIF, each frame holding only the pixels that changed.

use std::borrow::Cow;
use std::io::Write;

use color_quant::NeuQuant;
use glam::UVec2;
use image::RgbaImage;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::level::TICK_RATE;

/// Viewers slow down a GIF that is much faster than this makes it.
pub const TICKS_A_FRAME: u64 = 2;
/// The colours of a frame's palette. The index after them is for pixels that stay as they were.
const COLORS: usize = 255;

/// A GIF in the making.
pub struct Film<W: Write> {
    encoder: gif::Encoder<W>,
    /// The last picture written, or an empty one, and then those that wait to be encoded side by side.
    pictures: Vec<RgbaImage>,
    written: u64,
}

impl<W: Write> Film<W> {
    /// Every picture must be opaque, and of the size of the `first`.
    pub fn new(out: W, first: RgbaImage) -> Result<Self, gif::EncodingError> {
        let (width, height) = first.dimensions();
        let mut encoder = gif::Encoder::new(out, width as u16, height as u16, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self { encoder, pictures: vec![RgbaImage::new(width, height), first], written: 0 })
    }

    pub fn add(&mut self, picture: RgbaImage) -> Result<(), gif::EncodingError> {
        self.pictures.push(picture);
        if self.pictures.len() > 2 * rayon::current_num_threads() { self.write_waiting() } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<(), gif::EncodingError> {
        self.write_waiting()?;
        Ok(self.encoder.into_inner()?.flush()?)
    }

    fn write_waiting(&mut self) -> Result<(), gif::EncodingError> {
        // Delays are whole hundredths of a second, so they vary to keep the pace.
        let hundredths = |frames: u64| (100.0 * (frames * TICKS_A_FRAME) as f64 / TICK_RATE).round() as u64;
        for mut frame in self.pictures.par_windows(2).map(|pair| change(&pair[0], &pair[1])).collect::<Vec<_>>() {
            frame.delay = (hundredths(self.written + 1) - hundredths(self.written)) as u16;
            self.encoder.write_lzw_pre_encoded_frame(&frame)?;
            self.written += 1;
        }
        self.pictures.drain(..self.pictures.len() - 1);
        Ok(())
    }
}

/// The compressed frame that turns one picture into the next.
fn change(before: &RgbaImage, after: &RgbaImage) -> gif::Frame<'static> {
    let (mut min, mut max, mut changed) = (UVec2::MAX, UVec2::ZERO, Vec::new());
    for ((x, y, new), _) in after.enumerate_pixels().zip(before.pixels()).filter(|((.., new), old)| new != old) {
        (min, max) = (min.min(UVec2::new(x, y)), max.max(UVec2::new(x, y)));
        changed.push(new.0);
    }
    let min = min.min(max);
    let (palette, indices) = palette(&changed);
    let (size, mut indices) = (max - min + 1, indices.into_iter());
    let spots = (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| (x, y)));
    let buffer = spots.map(|spot| (after[spot] != before[spot]).then(|| indices.next()).flatten());
    let mut frame = gif::Frame {
        left: min.x as u16,
        top: min.y as u16,
        width: size.x as u16,
        height: size.y as u16,
        dispose: gif::DisposalMethod::Keep,
        transparent: Some(COLORS as u8),
        palette: Some(palette),
        buffer: Cow::Owned(buffer.map(|index| index.unwrap_or(COLORS as u8)).collect()),
        ..gif::Frame::default()
    };
    frame.make_lzw_pre_encoded();
    frame
}

/// A whole palette as red, green and blue bytes, and each pixel's index. Few enough colours are kept exactly.
fn palette(pixels: &[[u8; 4]]) -> (Vec<u8>, Vec<u8>) {
    /// How many pixels the quantiser learns from, where it can: more are slower and hardly better.
    const SAMPLES: usize = 20_000;
    let mut indices = FxHashMap::default();
    let mut palette = vec![0; 3 * (COLORS + 1)];
    let is_exact = pixels.iter().all(|&pixel| {
        let next = indices.len();
        indices.entry(pixel).or_insert_with(|| {
            palette[3 * next..][..3].copy_from_slice(&pixel[..3]);
            next as u8
        });
        indices.len() <= COLORS
    });
    if is_exact {
        return (palette, pixels.iter().map(|pixel| indices[pixel]).collect());
    }
    // It learns poorly from a few pixels unless it sees them many times.
    let lessons = pixels.as_flattened().repeat((SAMPLES / pixels.len()).max(1));
    let quantiser = NeuQuant::new(pixels.len().div_ceil(SAMPLES).min(30) as i32, COLORS, &lessons);
    palette[..3 * COLORS].copy_from_slice(&quantiser.color_map_rgb());
    indices.clear();
    let nearest = |pixel: &[u8; 4]| *indices.entry(*pixel).or_insert_with(|| quantiser.index_of(pixel) as u8);
    (palette, pixels.iter().map(nearest).collect())
}
