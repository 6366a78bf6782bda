//! Layers and the groups around them.

use std::sync::Arc;

use glam::{BVec2, IVec2, Vec2, Vec4};

use super::cells::Builder;
use super::{Cells, Content, Layer, PARALLAX, Reader, check_reach, class, color, data, properties, unit_color};
use crate::assets::xml::Element;
use crate::assets::{Blend, Frame};
use crate::collision::Aabb;
use crate::source::{LARGEST_FILE, MAX_NESTING, Problem};

/// The most cells in one layer.
const MOST_CELLS: u64 = 1 << 24;

/// The group that the map itself is.
pub(super) fn outermost() -> Layer {
    Layer {
        tags: Vec::new(),
        offset: Vec2::ZERO,
        parallax: Vec2::ONE,
        tint: Vec4::ONE,
        opacity: 1.0,
        blend: Blend::Normal,
        visible: true,
        z: None,
        content: Content::Cells(Cells::default()),
    }
}

impl Layer {
    /// The empty layer that `element` describes within this group.
    fn inner(&self, element: Element) -> Result<Self, Problem> {
        let own_tags = [element.text("name").unwrap_or_default(), class(element)];
        let tint = color(element, "tintcolor")?.map_or(Vec4::ONE, unit_color);
        let z = properties(element)?.into_iter().rfind(|(name, _)| name == "z");
        let layer = Self {
            tags: self
                .tags
                .iter()
                .map(String::as_str)
                .chain(own_tags)
                .filter(|tag| !tag.is_empty())
                .map(String::from)
                .collect(),
            offset: self.offset + element.pair("offsetx", "offsety", Vec2::ZERO)?,
            parallax: self.parallax * element.pair("parallaxx", "parallaxy", Vec2::ONE)?,
            tint: self.tint * tint,
            opacity: self.opacity * element.number("opacity", 1.0)?.clamp(0.0, 1.0),
            blend: element.choose("mode", &Blend::NAMES.map(|(blend, _, word)| (word, blend)))?,
            visible: self.visible && element.flag("visible", true),
            z: z.map(|(_, z)| z as f32).or(self.z),
            content: Content::Cells(Cells::default()),
        };
        if !layer.parallax.to_array().iter().all(|factor| PARALLAX.contains(factor)) {
            return Err(element.blame(Problem::new(format!("its parallax passes the limit of {}", PARALLAX.end()))));
        }
        check_reach(element, Aabb::around(layer.offset, Vec2::ZERO)).map(|()| layer)
    }
}

impl Reader<'_, '_> {
    /// Adds the layers within `element` to the map.
    pub(super) fn group(&mut self, element: Element, group: &Layer, depth: usize) -> Result<(), Problem> {
        if depth > MAX_NESTING {
            return Err(element.blame(Problem::new(format!("groups nest deeper than the limit of {MAX_NESTING}"))));
        }
        let is_layer = |child: &Element| matches!(child.name(), "group" | "layer" | "objectgroup" | "imagelayer");
        for child in element.children().filter(is_layer) {
            let layer = group.inner(child)?;
            self.is_tinted = layer.tint != Vec4::ONE;
            let content = match child.name() {
                "group" => {
                    self.group(child, &layer, depth + 1)?;
                    continue;
                }
                "layer" => Content::Cells(self.cells(child)?),
                "objectgroup" => self.objects(child)?,
                // Tiled writes an image layer even while it has no picture.
                _ => match child.child("image").filter(|image| image.text("source") != Some("")) {
                    Some(image) => Content::Image {
                        frame: self.image(image, self.path).and_then(|frame| self.under_tint(frame))?,
                        repeat: BVec2::new(child.flag("repeatx", false), child.flag("repeaty", false)),
                    },
                    None => Content::Cells(Cells::default()),
                },
            };
            self.map.layers.push(Layer { content, ..layer });
        }
        Ok(())
    }

    /// A frame as the current layer's tint finds it. Tiled lays it on white first, and restores its alpha afterwards.
    pub(super) fn under_tint(&self, frame: Arc<Frame>) -> Result<Arc<Frame>, Problem> {
        let is_sharp = || frame.pixels.pixels().all(|pixel| matches!(pixel[3], 0 | u8::MAX));
        if !self.is_tinted || *self.sharp.borrow_mut().entry(frame.key).or_insert_with(is_sharp) {
            return Ok(frame);
        }
        self.library.budget.spend_on_frames(frame.size, 1)?;
        let mut pixels = frame.pixels.clone();
        for [color @ .., alpha] in pixels.as_chunks_mut::<4>().0 {
            *color = color.map(|channel| !((u16::from(!channel) * u16::from(*alpha) + 127) / 255) as u8);
        }
        Ok(Arc::new(Frame::trimmed(frame.size, frame.offset, pixels)))
    }

    fn cells(&mut self, layer: Element) -> Result<Cells, Problem> {
        let mut builder = Builder::default();
        let mut claimed = 0;
        for data in layer.all("data") {
            let chunks: Vec<_> = data.all("chunk").map(|chunk| (chunk, chunk)).collect();
            // A layer of an infinite map that has nothing painted on it has neither chunks nor numbers.
            let is_blank = data.content().trim().is_empty() && data.children().next().is_none();
            for (area, block) in if chunks.is_empty() && !is_blank { vec![(layer, data)] } else { chunks } {
                let size = area.size("width", "height")?;
                let count = u64::from(size.x) * u64::from(size.y);
                claimed += count;
                self.check_cells(area, claimed, builder.slots())?;
                let corner = IVec2::new(area.or("x", 0)?, area.or("y", 0)?);
                check_reach(area, self.map.grid.feet_bounds(corner, corner.saturating_add_unsigned(size)))?;
                let numbers = data::tile_numbers(data, block, count as usize)?;
                for (y, row) in (corner.y..).zip(numbers.chunks(size.x.max(1) as usize)) {
                    for (x, &number) in (corner.x..).zip(row).filter(|&(_, &number)| number != 0) {
                        builder.set(IVec2::new(x, y), self.stamp(number, block)?);
                    }
                }
            }
        }
        self.cells += claimed.max(builder.slots().into());
        self.library.budget.spend(4 * u64::from(builder.slots()))?;
        let mut cells = builder.finish();
        if let Some((min, max)) = cells.span() {
            cells.nudges = self.map.grid.nudges(min, max, self.tilesets.reach(&cells.stamps));
        }
        Ok(cells)
    }

    /// Refuses a layer that `claimed` too many cells, or scatters its few over too many chunks, which it has `stored`.
    fn check_cells(&self, area: Element, claimed: u64, stored: u32) -> Result<(), Problem> {
        let limit = if claimed > MOST_CELLS {
            format!("the layer passes the limit of {MOST_CELLS} cells")
        } else if 4 * (self.cells + claimed.max(stored.into())) > LARGEST_FILE {
            format!("decompressed, the map passes the limit of {} MiB", LARGEST_FILE >> 20)
        } else {
            return Ok(());
        };
        Err(area.blame(Problem::new(limit).help("split the map between levels")))
    }
}
