//! `Attach`: entities that keep their place on others.

use glam::Vec2;

use super::run::Run;
use super::{Entity, flag};
use crate::level::{BehaviorKind, MAX_COORDINATE, Subject};

/// One entity held to another.
#[derive(Clone, Copy)]
struct Link {
    id: u32,
    me: Entity,
    holder: Option<Entity>,
    offset: Vec2,
    turn: bool,
    to_parent: bool,
    done: bool,
}

#[derive(Default)]
pub(super) struct Scratch {
    links: Vec<Link>,
    /// Indices into `links`, each held by the next.
    chain: Vec<usize>,
}

impl Run<'_> {
    /// Puts every attached entity in its place, holders first, and destroys those whose parent is gone.
    pub fn attach(&mut self) {
        let Scratch { mut links, mut chain } = std::mem::take(&mut self.work.attachments);
        for (sprite, behavior) in self.behaviors() {
            let BehaviorKind::Attach { to, offset, turn } = &behavior.kind else { continue };
            self.each(sprite, behavior, |run, me, active| {
                let holder = run.entity(*to).filter(|&holder| holder != me);
                let spawned = run.world.tables[sprite].detail[me.row as usize].parent != super::Handle::NOBODY;
                if active && (holder.is_some() || (*to == Subject::Parent && spawned)) {
                    let (id, offset) = (run.world.id(run.game, me), run.vector(offset));
                    links.push(Link {
                        id,
                        me,
                        holder,
                        offset,
                        turn: *turn,
                        to_parent: *to == Subject::Parent,
                        done: false,
                    });
                }
            });
        }
        links.sort_unstable_by_key(|link| link.id);
        for first in 0..links.len() {
            let mut next = Some(first);
            while let Some(index) = next.filter(|&index| !links[index].done) {
                links[index].done = true;
                chain.push(index);
                // A parent is older than its child, so it is in place already.
                let younger = links[index]
                    .holder
                    .map(|holder| self.world.id(self.game, holder))
                    .filter(|&id| id > links[first].id);
                next = younger.and_then(|id| links.binary_search_by_key(&id, |link| link.id).ok());
            }
            chain.drain(..).rev().for_each(|index| self.hold(links[index]));
        }
        links.clear();
        self.work.attachments = Scratch { links, chain };
    }

    fn hold(&mut self, Link { me, holder, offset, turn, to_parent, .. }: Link) {
        let Some(holder) = holder.filter(|&holder| self.world.is_alive(holder)) else {
            // The chain of causes starts here, so it cannot be too long.
            _ = to_parent.then(|| self.destroy(me));
            return;
        };
        let (table, row) = (&self.world.tables[holder.sprite], holder.row as usize);
        let (angles, flips) =
            ([table.last_angle[row], table.angle[row]], table.flags[row] & (flag::FLIP_X | flag::FLIP_Y));
        let [before, now] =
            [(table.last_position[row], angles[0]), (table.position[row], angles[1])].map(|(at, angle)| {
                (at + table.turned(row, angle, offset)).clamp(Vec2::splat(-MAX_COORDINATE), Vec2::splat(MAX_COORDINATE))
            });

        let (table, row) = (&mut self.world.tables[me.sprite], me.row as usize);
        if table.set_position(row, now) {
            table.last_position[row] = before;
        }
        let flags = table.flags[row] & !(flag::FLIP_X | flag::FLIP_Y) | flips;
        if turn && (table.angle[row], table.flags[row]) != (angles[1], flags) {
            ([table.last_angle[row], table.angle[row]], table.flags[row]) = (angles, flags);
            table.reshape(row);
        }
    }
}
