//! `maps`, which place many entities at once.

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::tiled::Tiled;
use super::values::{COORDINATE, POSITIVE};
use super::{Compiler, Context};
use crate::expr::Binary;
use crate::level::{DEFAULT_CELL, EMPTY_CELLS, Expr, Field, MAX_COORDINATE, Numbers, Placement, Prop};
use crate::source::ron::{Kind, Node};
use crate::source::{Problem, Span};

const MAX_CELLS: usize = 1 << 24;

type Legend = FxHashMap<char, Vec<Placement>>;

impl<'a> Compiler<'a> {
    /// `tiled` has an entry for each of `maps`.
    pub fn maps(&mut self, tiled: &[Option<Tiled<'a>>]) {
        let legend = self.legend();
        for (node, tiled) in self.level.items("maps").zip(tiled) {
            if let Some(map) = tiled {
                self.place_actors(map);
            } else if node.variant("map", &["Grid", "Tiled"]) == Some("Grid") {
                self.grid(node, &legend);
            }
        }
    }

    fn legend(&mut self) -> Legend {
        let mut legend = Legend::default();
        for (character, key, value) in self.level.all("legend").into_iter().flat_map(|map| map.entries(Node::character))
        {
            if EMPTY_CELLS.contains(&character) {
                key.error::<()>(Problem::new("space and `.` are always empty").help("choose another character"));
            }
            let placement = |node: Node<'a>| match node.kind() {
                Kind::Text | Kind::Word => Some(Placement {
                    sprite: self.sprite(node)?,
                    span: node.span(),
                    numbers: Numbers::default(),
                    extra: None,
                }),
                _ => self.placement(node, &Context::default(), false),
            };
            legend.insert(character, value.one_or_list().filter_map(placement).collect());
        }
        legend
    }

    fn grid(&mut self, node: Node, legend: &Legend) -> Option<()> {
        let [rows, at, cell] = node.fields(["rows", "at", "cell"])?;
        let origin = at.and_then(|node| node.vector(COORDINATE)).unwrap_or_default();
        let cell = cell.and_then(|node| node.vector(POSITIVE)).unwrap_or(DEFAULT_CELL);
        let mut cells = 0;
        for (y, row) in rows?.list().enumerate() {
            let text = row.text().unwrap_or_default();
            // Without escapes, each character can be pointed at.
            let is_verbatim = row.written().len() == text.len() + 2;
            cells += text.chars().count();
            if cells > MAX_CELLS {
                return row
                    .error(Problem::new(format!("a map is limited to {MAX_CELLS} cells")).help("make it smaller"));
            }
            for (x, (byte, character)) in text.char_indices().enumerate().filter(|(_, (_, c))| !EMPTY_CELLS.contains(c))
            {
                let centre = origin + (Vec2::new(x as f32, y as f32) + 0.5) * cell;
                let problem = match legend.get(&character) {
                    None => Problem::new(format!("{character:?} is not in the legend")).help(format!(
                        "add `{character:?}: \"sprite\"` to the level's `legend`, or write `.` for nothing"
                    )),
                    Some(_) if centre.abs().max_element() > MAX_COORDINATE => {
                        Problem::new(format!("this cell lies beyond the limit of {MAX_COORDINATE} px from the origin"))
                            .help("move the grid, or make its cells smaller")
                    }
                    Some(placements) => {
                        let start = row.span().start + 1 + byte as u32;
                        let own = Span { start, end: start + character.len_utf8() as u32, ..row.span() };
                        let span = if is_verbatim { own } else { row.span() };
                        for placement in placements {
                            self.add_placement(Placement { span, ..moved(placement, centre) }, row)?;
                        }
                        continue;
                    }
                };
                row.error_inside::<()>(byte..byte + character.len_utf8(), problem);
                if row.document().is_swamped() {
                    return None;
                }
            }
        }
        Some(())
    }
}

/// A legend's placement, whose position is measured from `centre`.
fn moved(placement: &Placement, centre: Vec2) -> Placement {
    let (mut numbers, mut extra) = (placement.numbers.clone(), placement.extra.clone());
    for (prop, shift) in [(Prop::Y, centre.y), (Prop::X, centre.x)] {
        let mut settings = extra.iter_mut().flat_map(|extra| &mut extra.settings);
        if let Some(setting) = settings.find(|setting| setting.field == Field::Position(prop)) {
            let sum = [setting.value.expr.clone(), Expr::Constant(shift.into())];
            setting.value.expr = Expr::Binary(Binary::Add, Box::new(sum));
        } else {
            *numbers.entry(prop) += shift;
        }
    }
    Placement { numbers, extra, ..*placement }
}
