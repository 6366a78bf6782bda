//! Moving one character about a `Grid`.

use glam::{IVec2, Vec2};

use super::edit::Change;
use super::value::within;
use crate::level::{DEFAULT_CELL, EMPTY_CELLS};
use crate::source::Problem;
use crate::source::ron::Node;
use crate::source::splice::{self, Step};

/// A grid, and one of its characters.
pub(super) struct Grid {
    /// The route to its `rows`.
    route: Vec<Step>,
    rows: Vec<Vec<char>>,
    pub cell_size: Vec2,
    cell: IVec2,
}

impl Grid {
    /// The grid with a character at `byte`, which lies in the row that `route` leads to.
    pub fn around(root: Node, route: &[Step], byte: usize) -> Option<Self> {
        let [map @ .., field @ Step::Field(_), Step::Item(y)] = route else { return None };
        let (grid, row) = (splice::find(root, map).filter(|map| map.name() == "Grid")?, splice::find(root, route)?);
        let plain = |row: Node| {
            let inside = row.written().strip_prefix('"')?.strip_suffix('"')?;
            (!inside.contains('\\')).then(|| inside.chars().collect())
        };
        let rows = grid.field("rows")?.children().map(plain).collect::<Option<_>>()?;
        let x = row.written().get(1..byte - row.span().range().start)?.chars().count();
        let cell_size = grid.field("cell").and_then(Node::present).and_then(|cell| cell.vector(0.0..=f32::MAX));
        let (route, cell) = (within(map, field.clone()), IVec2::new(x as i32, *y as i32));
        Some(Self { route, rows, cell_size: cell_size.unwrap_or(DEFAULT_CELL), cell })
    }

    pub fn move_by(&self, px: Vec2) -> Result<Vec<Change>, Problem> {
        match self.cell.saturating_add((px / self.cell_size).round().as_ivec2()) {
            to if to == self.cell => Ok(Vec::new()),
            to if self.is_free(to) => Ok(self.write(&[(self.cell, self.blank()), (to, self.character())])),
            _ => Err(Problem::new("a grid's character can move only to an empty cell of that grid")),
        }
    }

    pub fn copy_by(&self, px: Vec2) -> Result<Vec<Change>, Problem> {
        let (wanted, size) = (self.cell.as_vec2() + px / self.cell_size, self.size());
        let cells = (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y)));
        let distance = |cell: &IVec2| cell.as_vec2().distance_squared(wanted).to_bits();
        let free = cells.filter(|&cell| self.is_free_within(cell, size)).min_by_key(distance);
        let free = free.ok_or_else(|| Problem::new("the grid is full").help("add a row to it in the file"))?;
        Ok(self.write(&[(free, self.character())]))
    }

    pub fn clear(&self) -> Vec<Change> {
        self.write(&[(self.cell, self.blank())])
    }

    fn size(&self) -> IVec2 {
        IVec2::new(self.rows.iter().map(Vec::len).max().unwrap_or(0) as i32, self.rows.len() as i32)
    }

    fn is_free(&self, cell: IVec2) -> bool {
        self.is_free_within(cell, self.size())
    }

    fn is_free_within(&self, cell: IVec2, size: IVec2) -> bool {
        let is_inside = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(size).all();
        is_inside && self.rows[cell.y as usize].get(cell.x as usize).is_none_or(|it| EMPTY_CELLS.contains(it))
    }

    fn character(&self) -> char {
        self.rows[self.cell.y as usize][self.cell.x as usize]
    }

    /// What this grid's author writes for an empty cell.
    fn blank(&self) -> char {
        self.rows.iter().flatten().copied().find(|it| EMPTY_CELLS.contains(it)).unwrap_or('.')
    }

    fn write(&self, cells: &[(IVec2, char)]) -> Vec<Change> {
        let quoted = |row: &[char]| Some(format!("\"{}\"", String::from_iter(row)));
        let change = |cells: &[(IVec2, char)]| {
            let y = cells[0].0.y as usize;
            let mut row = self.rows[y].clone();
            for &(cell, character) in cells {
                row.resize(row.len().max(cell.x as usize + 1), self.blank());
                row[cell.x as usize] = character;
            }
            Change { route: within(&self.route, Step::Item(y)), before: quoted(&self.rows[y]), after: quoted(&row) }
        };
        cells.chunk_by(|a, b| a.0.y == b.0.y).map(change).collect()
    }
}
