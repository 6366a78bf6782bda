//! Moving, copying, deleting and adding placements.

use std::sync::Arc;

use glam::Vec2;

use super::edit::{Change, Edit};
use super::grid::Grid;
use super::value::{Value, pair};
use crate::level::{Game, Placement, Prop};
use crate::source::Problem;
use crate::source::splice::{self, Step};

/// An entry of `place`, or a cell of a map.
#[derive(Clone)]
pub struct Placed {
    game: Arc<Game>,
    index: usize,
}

/// How a placement is written.
enum Home {
    /// By its index in `place`.
    List(usize),
    Grid(Grid),
}

impl Placed {
    pub(in crate::editor) fn new(game: &Arc<Game>, index: usize) -> Option<Self> {
        (index < game.placements.len()).then(|| Self { game: game.clone(), index })
    }

    fn placement(&self) -> &Placement {
        &self.game.placements[self.index]
    }

    /// Its sprite's name.
    pub fn sprite(&self) -> &str {
        &self.game.sprites[self.placement().sprite].name
    }

    /// Its text: an entry of `place`, a grid's character, or the mention of a Tiled map.
    pub fn written(&self) -> &str {
        self.game.sources.text(self.placement().span)
    }

    /// Whether it is written as an entry or a character, and not as the quoted name of a map.
    pub(in crate::editor) fn is_editable(&self) -> bool {
        !self.written().ends_with('"')
    }

    /// Where it puts its entities. A coordinate that has to be worked out reads as 0.
    pub fn position(&self) -> Vec2 {
        let number = |wanted| self.placement().numbers.iter().find(|&(prop, _)| prop == wanted).map(|(_, it)| it);
        Vec2::from([Prop::X, Prop::Y].map(|prop| number(prop).unwrap_or_default()))
    }

    /// The edit that moves it, or a grid's character to the nearest cell. An expression stays as it is.
    pub fn move_to(&self, at: Vec2) -> Result<Edit, Problem> {
        self.edit(|home| match home {
            Home::Grid(grid) => grid.move_by(at - self.position()),
            Home::List(_) if self.is_worked_out() => {
                Err(Problem::new("both of its coordinates are expressions").help("change them in the file"))
            }
            Home::List(index) => Ok(vec![entry(index, Some(self.written()), Some(&self.written_at(at)))]),
        })
    }

    /// The edit that adds another like it, or a grid's character to the nearest empty cell.
    pub fn copy_to(&self, at: Vec2) -> Result<Edit, Problem> {
        self.edit(|home| match home {
            Home::Grid(grid) => grid.copy_by(at - self.position()),
            Home::List(index) => Ok(vec![entry(index + 1, None, Some(&self.written_at(at)))]),
        })
    }

    /// The edit that takes it away.
    pub fn delete(&self) -> Result<Edit, Problem> {
        self.edit(|home| match home {
            Home::Grid(grid) => Ok(grid.clear()),
            Home::List(index) => Ok(vec![entry(index, Some(self.written()), None)]),
        })
    }

    /// The edit that gives an entry of `place` another text.
    pub(in crate::editor) fn rewrite(&self, text: &str) -> Result<Edit, Problem> {
        self.edit(|home| match home {
            Home::Grid(_) => Err(Problem::new("a grid's cell has no fields").help("change its entry in `legend`")),
            Home::List(index) => Ok(vec![entry(index, Some(self.written()), Some(text))]),
        })
    }

    /// The position a small step away: for a grid's character, in the next cell.
    pub(in crate::editor) fn beside(&self, step: Vec2) -> Vec2 {
        match self.home() {
            Some(Home::Grid(grid)) => self.position() + step.as_ivec2().signum().as_vec2() * grid.cell_size,
            _ => self.position() + step,
        }
    }

    fn is_worked_out(&self) -> bool {
        let (value, at) = (Value(self.written().into()), Step::field("at"));
        (0..2)
            .map(|axis| [at.clone(), Step::Item(axis)])
            .all(|route| value.has(&route) && value.number(&route).is_none())
    }

    fn written_at(&self, at: Vec2) -> String {
        let mut value = Value(self.written().into());
        value.set_pair(&[Step::field("at")], at, Vec2::ZERO);
        value.0
    }

    fn home(&self) -> Option<Home> {
        let span = self.placement().span;
        let document = splice::parse(&self.game.sources.file(span).text);
        let root = document.root()?;
        match &splice::route_to(root, span.range())[..] {
            [Step::Field(field), Step::Item(index)] if field == "place" => Some(Home::List(*index)),
            route => Grid::around(root, route, span.range().start).map(Home::Grid),
        }
    }

    fn edit(&self, changes: impl FnOnce(Home) -> Result<Vec<Change>, Problem>) -> Result<Edit, Problem> {
        let home = self.home().ok_or_else(|| {
            Problem::new(format!("this `{}` comes from a map that cannot be edited here", self.sprite()))
                .help("change a Tiled map in Tiled, and a grid that has escapes in the file")
        })?;
        Ok(Edit::new(self.game.sources.file(self.placement().span), subject(self.sprite()), changes(home)?))
    }
}

/// The edit that adds a sprite to the end of the level's own `place`.
pub(in crate::editor) fn add(game: &Game, sprite: &str, at: Vec2) -> Edit {
    let text = format!("(sprite: {sprite:?}, at: {})", pair(at));
    Edit::new(
        game.sources.file(crate::source::Span::default()),
        subject(sprite),
        [entry(usize::MAX, None, Some(&text))],
    )
}

fn subject(sprite: &str) -> String {
    format!("a placement of `{sprite}`")
}

fn entry(index: usize, before: Option<&str>, after: Option<&str>) -> Change {
    let route = vec![Step::field("place"), Step::Item(index)];
    Change { route, before: before.map(String::from), after: after.map(String::from) }
}
