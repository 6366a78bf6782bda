//! PNG, JPEG, WebP, BMP and GIF.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::budget::Budget;
use super::{Frame, Picture, damaged};
use crate::source::Problem;

pub(super) fn decode(bytes: &[u8], format: ImageFormat, budget: &Budget) -> Result<Picture, Problem> {
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    budget.spend_on_frames(decoder.dimensions().into(), 1)?;
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    image.apply_orientation(orientation);
    Ok(Picture::of([Frame::new(image.into_rgba8())]))
}
