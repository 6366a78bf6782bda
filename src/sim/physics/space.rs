//! Finds the entities and tiles that are near a box, a ray or a point.

use std::ops::ControlFlow;

use glam::Vec2;

use super::bodies::{Bodies, Stale};
use super::collide::Collider;
use super::layer::{Home, Layer, Store};
use super::movement::Mover;
use super::wanted::{FEW_ROWS, Wanted};
use super::{Blocked, Contacts};
use crate::collision::{Aabb, Index};
use crate::level::{Game, SpriteId, TagId, TileSolids};
use crate::sim::{Entity, World};

/// The px of a ray that are searched for tiles at a time: a few tiles, so that a diagonal ray visits little beside it.
const RAY_STRIDE: f32 = 64.0;

/// Spatial indexes and scratch space. It can be derived from the world, so a fresh one gives the same results.
/// It follows one world and one game: replace it when either is replaced.
#[derive(Default)]
pub struct Space {
    /// How many entities queries have looked at. Whoever limits that resets it.
    pub searched: usize,
    /// What blocking has reported in this tick.
    pub(super) blocked: Vec<Blocked>,
    pub(super) blocking: super::blocking::Plan,
    pub(super) store: Store,
    /// Those of the game, then one for each sprite that is in none.
    pub(super) layers: Vec<Layer>,
    /// By sprite.
    pub(super) movers: Vec<Mover>,
    pub(super) collider: Collider,
    /// By sprite.
    layer_of: Vec<usize>,
    /// By tag: the layers of the sprites that carry it, and those with the layers in which it is a name.
    layers_with: Vec<[Vec<usize>; 2]>,
    /// Scratch space for a compaction.
    new_slots: Vec<Option<u32>>,
}

impl Space {
    /// Makes a fresh space fit the game.
    #[inline]
    pub(super) fn prepare(&mut self, game: &Game) {
        if self.movers.len() != game.sprites.len() {
            *self = Self::new(game);
        }
    }

    fn new(game: &Game) -> Self {
        let mut layers: Vec<_> = game.layers.iter().map(|layer| Layer::new(game, &layer.sprites)).collect();
        let layer_of = |sprite: SpriteId| match game.sprites[sprite].layer {
            Some(layer) => layer as usize,
            None => {
                layers.push(Layer::new(game, &[sprite]));
                layers.len() - 1
            }
        };
        let layer_of: Vec<_> = game.sprite_ids().map(layer_of).collect();
        let layers_with = game.tags.iter().map(|tag| {
            [tag.sprites.len(), usize::MAX].map(|count| {
                let mut layers: Vec<_> = tag.candidates().take(count).map(|sprite| layer_of[sprite.index()]).collect();
                layers.sort_unstable();
                layers.dedup();
                layers
            })
        });
        Self {
            searched: 0,
            blocked: Vec::new(),
            blocking: super::blocking::Plan::new(game),
            store: Store { bodies: Bodies::new(game), ..Store::default() },
            movers: game.sprite_ids().map(|_| Mover::default()).collect(),
            collider: Collider::new(game),
            layers_with: layers_with.collect(),
            layers,
            layer_of,
            new_slots: Vec::new(),
        }
    }

    /// Notes that something changed in every row of a table.
    pub(super) fn outdate(&mut self, sprite: SpriteId, what: Stale) {
        let stale = &mut self.store.bodies.tracks[sprite.index()].stale;
        *stale = what.max(*stale);
    }

    /// Follows the compaction of a table, in which row `kept[n]` became row `n`.
    pub(super) fn rows_moved(&mut self, contacts: &mut Contacts, sprite: SpriteId, kept: &[u32]) {
        self.collider.loosen_foreign(contacts);
        contacts.renumber(sprite, kept);
        let Some(&layer) = self.layer_of.get(sprite.index()) else { return };
        self.movers[sprite.index()].forget();
        self.outdate(sprite, Stale::Everything);
        self.store.rows_moved(sprite, kept, &mut self.new_slots);
        let moved = |slot: u32| match self.store.bodies.slots.entity(slot) {
            entity if entity.sprite == sprite => *self.new_slots.get(entity.row as usize)?,
            _ => Some(slot),
        };
        self.layers[layer].rename(moved);
        self.collider.pairings_of(layer).for_each(|pairing| contacts.rename(pairing, moved));
    }

    /// Whether this tick has rebuilt an index or a list of pairs, so that a compaction had better wait for another.
    pub fn is_busy(&self) -> bool {
        self.collider.busy
    }

    /// Empties a table's list of edits.
    #[inline]
    pub(super) fn take_edits(&mut self, game: &Game, world: &mut World, sprite: SpriteId) {
        let table = &mut world.tables[sprite];
        if !table.edited.is_empty() {
            self.movers[sprite.index()].notice_edits(table);
            self.layers[self.layer_of[sprite.index()]].take_edits(game, &mut self.store, sprite, table);
        }
    }

    #[inline]
    fn refresh(&mut self, game: &Game, world: &mut World, sprite: SpriteId) {
        self.take_edits(game, world, sprite);
        self.layers[self.layer_of[sprite.index()]].refresh(game, &mut self.store, sprite, &world.tables[sprite]);
    }

    /// Brings all the bodies of a layer up to date, and into its indexes.
    pub(super) fn tidy(&mut self, game: &Game, world: &mut World, layer: usize) {
        for member in 0..self.layers[layer].sprites.len() {
            self.refresh(game, world, self.layers[layer].sprites[member]);
        }
        self.layers[layer].tidy(world, &mut self.store);
    }

    /// Prepares for questions about a tag. Their answers hold until one of its entities changes.
    pub(super) fn catch_up(&mut self, game: &Game, world: &mut World, tag: TagId) {
        self.prepare(game);
        let wanted = Wanted::new(game, world, tag);
        wanted.sprites(game).for_each(|sprite| self.refresh(game, world, sprite));
        for nth in 0..self.layer_numbers(wanted).len() {
            let layer = self.layer_numbers(wanted)[nth];
            if self.layers[layer].is_untidy() {
                self.tidy(game, world, layer);
            }
        }
    }

    /// Visits, in no fixed order and until `visit` breaks, the live entities and tiles with the tag whose collider
    /// may have met `area` at some time in this tick's move.
    pub(super) fn meeting(
        &self,
        game: &Game,
        world: &World,
        tag: TagId,
        area: Aabb,
        mut visit: impl FnMut(Entity) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let wanted = Wanted::new(game, world, tag);
        for layer in self.layers_with(wanted) {
            let mut offer = |slot: u32, home: Home| {
                let body = &self.store.bodies.all[slot as usize];
                let found = (body.is_solid() && body.bounds().meets(&area))
                    .then(|| self.tagged(game, world, wanted, slot, home));
                found.flatten().map_or(ControlFlow::Continue(()), &mut visit)
            };
            for (index, home) in indexes(layer) {
                index.meeting(area, &mut |slot| offer(slot, home))?;
            }
            layer.recent.iter().try_for_each(|&slot| offer(slot, Home::Recent))?;
        }
        if !game.tags[tag].named_in.is_empty() {
            wanted.unindexed(game, world).try_for_each(&mut visit)?;
        }
        let mut flow = ControlFlow::Continue(());
        for (sprite, tiles) in self.tiles(game, tag) {
            tiles.near(area, |row| {
                if flow.is_continue() {
                    flow = visit(Entity { sprite, row });
                }
            });
        }
        flow
    }

    /// Visits the live entities and tiles with the tag that a ray may hit within `reach` px along a unit `direction`.
    /// `visit` returns the px to its hit, or to the nearest so far, and whatever lies beyond that may be skipped.
    #[expect(clippy::too_many_arguments, reason = "three say where to look, and three are the ray")]
    pub(super) fn along_ray(
        &self,
        game: &Game,
        world: &World,
        tag: TagId,
        origin: Vec2,
        direction: Vec2,
        reach: f32,
        mut visit: impl FnMut(Entity) -> f32,
    ) {
        let search =
            |index: &Index, reach, visit: &mut dyn FnMut(u32) -> f32| index.along_ray(origin, direction, reach, visit);
        let mut reach = self.outward(game, world, tag, reach, search, &mut visit);
        for (sprite, tiles) in self.tiles(game, tag) {
            let Some(within) = span(tiles.bounds(), origin, direction) else { continue };
            let mut from = within.0;
            while from <= reach.min(within.1) {
                let start = origin + direction * from;
                // Grown, so that rounding cannot leave a gap between one stretch and the next.
                let stretch = Aabb { min: start, max: start }.swept(direction * RAY_STRIDE).grown(1.0);
                tiles.near(stretch, |row| reach = reach.min(visit(Entity { sprite, row })));
                from += RAY_STRIDE;
            }
        }
    }

    /// Visits the live entities with the tag, collider or not, whose position may be the nearest to `point`.
    /// `visit` returns the px to it, or to the nearest so far, and whatever lies beyond that may be skipped.
    pub(super) fn near(
        &self,
        game: &Game,
        world: &World,
        tag: TagId,
        point: Vec2,
        mut visit: impl FnMut(Entity) -> f32,
    ) {
        let offsets = game.tags[tag].candidates().map(|sprite| self.store.bodies.tracks[sprite.index()].max_offset);
        let slack = offsets.fold(0.0, f32::max);
        let search = |index: &Index, reach, visit: &mut dyn FnMut(u32) -> f32| index.near(point, reach, visit);
        self.outward(game, world, tag, f32::INFINITY, search, &mut |entity| visit(entity) + slack);
    }

    /// Runs a search whose reach shrinks as it goes over all the entities with the tag, and returns the last reach.
    fn outward(
        &self,
        game: &Game,
        world: &World,
        tag: TagId,
        mut reach: f32,
        search: impl Fn(&Index, f32, &mut dyn FnMut(u32) -> f32) -> f32,
        visit: &mut impl FnMut(Entity) -> f32,
    ) -> f32 {
        let wanted = Wanted::new(game, world, tag);
        if wanted.sprites(game).map(|sprite| world.tables[sprite].rows()).sum::<usize>() <= FEW_ROWS {
            return world.tagged(game, tag).map(visit).fold(reach, f32::min);
        }
        for layer in self.layers_with(wanted) {
            let mut offer =
                |slot, home| self.tagged(game, world, wanted, slot, home).map_or(f32::INFINITY, &mut *visit);
            for (index, home) in indexes(layer) {
                reach = search(index, reach, &mut |slot| offer(slot, home));
            }
            reach = layer.recent.iter().map(|&slot| offer(slot, Home::Recent)).fold(reach, f32::min);
        }
        wanted.unindexed(game, world).map(visit).fold(reach, f32::min)
    }

    fn layer_numbers(&self, wanted: Wanted) -> &[usize] {
        &self.layers_with[wanted.tag.index()][usize::from(wanted.is_common_name)]
    }

    fn layers_with(&self, wanted: Wanted) -> impl Iterator<Item = &Layer> {
        self.layer_numbers(wanted).iter().map(|&layer| &self.layers[layer])
    }

    fn tiles<'g>(&self, game: &'g Game, tag: TagId) -> impl Iterator<Item = (SpriteId, &'g TileSolids)> {
        let sprites = self.layers_with(Wanted { tag, is_common_name: false }).flat_map(|layer| &layer.tiles);
        sprites
            .filter(move |&&sprite| game.sprites[sprite].tags.contains(&tag))
            .filter_map(|&sprite| Some((sprite, game.sprites[sprite].tiles.as_deref()?)))
    }

    /// The entity in a slot, if it is alive and wanted, and it still lives where it was found.
    #[inline]
    fn tagged(&self, game: &Game, world: &World, wanted: Wanted, slot: u32, found_at: Home) -> Option<Entity> {
        let Store { bodies, homes, .. } = &self.store;
        let entity = bodies.slots.entity(slot);
        let current = homes[slot as usize] == found_at && bodies.all[slot as usize].exists();
        (current && wanted.is_indexed(game, world, entity)).then_some(entity)
    }
}

fn indexes(layer: &Layer) -> impl Iterator<Item = (&Index, Home)> {
    [(&layer.index, Home::Leashed), (&layer.stray_index, Home::Stray)]
        .into_iter()
        .filter(|(index, _)| !index.is_empty())
}

/// The px along a ray at which it enters and leaves `area`, if it does.
fn span(area: Aabb, origin: Vec2, direction: Vec2) -> Option<(f32, f32)> {
    // Grown, so that a ray along an edge does not divide zero by zero.
    let area = area.grown(1.0);
    let (a, b) = ((area.min - origin) / direction, (area.max - origin) / direction);
    let (enter, leave) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
    (enter <= leave && leave.is_finite()).then_some((enter, leave))
}
