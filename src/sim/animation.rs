//! Playing animations.

use super::run::Run;
use super::{Entity, Table};
use crate::level::{CelId, STEP_SLACK};

impl Run<'_> {
    pub fn advance_animations(&mut self) {
        let game = self.game;
        self.work.ended.clear();
        for &sprite in &game.schedule.animated {
            let (step, heard) =
                (self.step(game.sprites[sprite].hud), !game.sprites[sprite].on_animation_end.is_empty());
            let table = &mut self.world.tables[sprite];
            for row in table.oldest..table.rows() {
                let animations = &game.looks[game.cels[table.cel[row]].look].animations;
                let playing = animations.get(table.detail[row].animation as usize).filter(|_| table.is_alive(row));
                let Some((animation, &(_, length))) = playing.and_then(|it| Some((it, it.steps.last()?))) else {
                    continue;
                };
                let before = f64::from(table.detail[row].played);
                let mut played = before + step;
                if played + STEP_SLACK >= length {
                    if heard && (animation.repeat || before + STEP_SLACK < length) {
                        self.work.ended.push(Entity { sprite, row: row as u32 });
                    }
                    played =
                        if animation.repeat { (played - length).max(0.0) % length.max(STEP_SLACK) } else { length };
                }
                table.detail[row].played = played as f32;
                show(table, row, animation.cel_after(played));
            }
        }
    }

    /// Starts an animation, unless it is the current one.
    pub fn animate(&mut self, entity: Entity, key: u32) {
        let (table, row) = (&mut self.world.tables[entity.sprite], entity.row as usize);
        let animations = &self.game.looks[self.game.cels[table.cel[row]].look].animations;
        if let Some(index) = animations.iter().position(|animation| animation.key == key)
            && table.detail[row].animation != index as u32
        {
            (table.detail[row].animation, table.detail[row].played) = (index as u32, 0.0);
            show(table, row, animations[index].steps[0].0);
        }
    }
}

fn show(table: &mut Table, row: usize, cel: CelId) {
    if std::mem::replace(&mut table.cel[row], cel) != cel {
        table.reshape(row);
    }
}
