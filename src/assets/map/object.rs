//! Objects and their templates.

use std::path::{Path, PathBuf};

use glam::{Affine2, Vec2};

use super::grid::Orientation;
use super::outline::Outline;
use super::tileset::Numbering;
use super::{Content, Look, Object, Reader, Text, check_reach, class, color, expect_root, properties};
use super::{rectangle_bounds, tiled_text, unit_color};
use crate::assets::xml::{self, Element};
use crate::assets::{Align, damaged};
use crate::collision::{Shape, Transform};
use crate::source::Problem;

/// What an object takes with a simple shape. A template or a tile can make a few bytes of a map stand for much more.
const OBJECT_BYTES: usize = 600;

/// A template's text, and the tilesets that it numbers for itself.
type Templates = rustc_hash::FxHashMap<PathBuf, (String, Numbering)>;

impl Reader<'_, '_> {
    pub(super) fn objects(&mut self, layer: Element) -> Result<Content, Problem> {
        let mut templates = Templates::default();
        let (mut objects, mut depths) = (Vec::new(), Vec::new());
        for element in layer.all("object") {
            objects.push(match element.text("template").map(|written| self.sources.beside(self.path, written)) {
                Some(path) => self.instance(element, path, &mut templates)?,
                None => self.object(element, &self.tilesets.of_map.clone())?,
            });
            depths.push(self.map.grid.object_space.transform_point2(element.pair("x", "y", Vec2::ZERO)?).y);
        }
        let mut draw_order: Vec<u32> = (0..objects.len() as u32).collect();
        if layer.choose("draworder", &[("topdown", true), ("index", false)])? {
            draw_order.sort_by(|&a, &b| depths[a as usize].total_cmp(&depths[b as usize]));
        }
        Ok(Content::Objects { objects, draw_order })
    }

    fn instance(&mut self, element: Element, path: PathBuf, templates: &mut Templates) -> Result<Object, Problem> {
        if !templates.contains_key(&path) {
            let bytes = self.sources.read(&path).map_err(|problem| element.blame(problem))?;
            let template = self.template(&bytes, &path).map_err(|problem| element.blame(problem.in_file(&path)))?;
            templates.insert(path.clone(), template);
        }
        let (text, of_template) = &templates[&path];
        let document = xml::parse(text)?;
        let template = Element::root(&document).child("object");
        let template = template.ok_or_else(|| element.blame(damaged("it holds no object").in_file(&path)))?;
        let numbering = if element.text("gid").is_some() { &self.tilesets.of_map } else { of_template };
        self.object(element.inheriting(template), &numbering.clone())
    }

    fn template(&mut self, bytes: &[u8], path: &Path) -> Result<(String, Numbering), Problem> {
        let text = tiled_text(bytes)?;
        let numbering = self.numbering(expect_root(&xml::parse(&text)?, "template")?, path)?;
        Ok((text, numbering))
    }

    fn object(&mut self, element: Element, numbering: &Numbering) -> Result<Object, Problem> {
        let mut object = Object {
            id: element.or("id", 0)?,
            name: element.or("name", String::new())?,
            class: class(element).into(),
            properties: properties(element)?,
            transform: Transform::IDENTITY,
            size: element.pair("width", "height", Vec2::ZERO)?,
            shapes: Vec::new(),
            opacity: f32::from(element.flag("visible", true)) * element.number("opacity", 1.0)?.clamp(0.0, 1.0),
            look: Look::Unseen,
        };
        if let Some(number @ 1..) = element.get("gid")? {
            self.dress_as_tile(&mut object, numbering, number).map_err(|problem| element.blame(problem))?;
        } else if let Some(words) = element.child("text") {
            object.transform.position = object.size / 2.0;
            object.look = Look::Text(text(words)?);
        } else {
            let outline = Outline::read(element)?;
            let (bounds, projection) = (outline.bounds(), self.map.grid.object_space.matrix2);
            check_reach(element, bounds)?;
            let centre = projection * bounds.centre();
            let shape = outline.shape(Affine2::from_mat2_translation(projection, -centre), &self.library.budget);
            object.shapes.push((String::new(), shape.map_err(|problem| element.blame(problem))?));
            (object.transform.position, object.size) = (centre, bounds.size());
        }
        let names = object.properties.iter().map(|(name, _)| name).chain([&object.name, &object.class]);
        let words = if let Look::Text(text) = &object.look { text.words.len() } else { 0 };
        let bytes = OBJECT_BYTES + words + names.map(|name| size_of::<(String, f64)>() + name.len()).sum::<usize>();
        self.library.budget.spend(bytes as u64).map_err(|problem| element.blame(problem))?;
        // So far the centre is measured from the object's own point, about which it turns.
        let angle_deg = element.number("rotation", 0.0)?;
        let point = self.map.grid.object_space.transform_point2(element.pair("x", "y", Vec2::ZERO)?);
        let turn = crate::collision::direction(angle_deg.into()).as_vec2();
        object.transform.position = point + turn.rotate(object.transform.position);
        object.transform.angle_deg += angle_deg;
        check_reach(element, rectangle_bounds(object.size, &object.transform)).map(|()| object)
    }

    fn dress_as_tile(&mut self, object: &mut Object, numbering: &Numbering, number: u32) -> Result<(), Problem> {
        let (index, set) = self.tile(numbering, number)?;
        let tile = &self.map.tiles[index as usize];
        let own = tile.frame.size.as_vec2();
        let size = Vec2::select(object.size.cmpeq(Vec2::ZERO), own, object.size);
        let usual = Vec2::new(if self.map.grid.orientation == Orientation::Isometric { 0.5 } else { 0.0 }, 1.0);
        object.transform = set.fit(number, own, size);
        object.transform.position += size * (0.5 - set.alignment.unwrap_or(usual));
        object.size = own;
        object.look = Look::Tile(index);
        object.properties.splice(..0, tile.properties.iter().cloned());
        if object.class.is_empty() {
            object.class.clone_from(&tile.class);
        }
        object.shapes.clone_from(&tile.shapes);
        if object.shapes.is_empty() {
            object.shapes.push((String::new(), Shape::rect(Vec2::ZERO, own)));
        }
        Ok(())
    }
}

fn text(element: Element) -> Result<Text, Problem> {
    let aligns = [("left", Align::Left), ("center", Align::Center), ("right", Align::Right), ("justify", Align::Left)];
    Ok(Text {
        words: element.content().into(),
        size: element.number("pixelsize", 16.0)?,
        color: unit_color(color(element, "color")?.unwrap_or([0, 0, 0, u8::MAX])),
        wrap: element.flag("wrap", false),
        align: element.choose("halign", &aligns)?,
        drop: element.choose("valign", &[("top", 0.0), ("center", 0.5), ("bottom", 1.0)])?,
    })
}
