//! What the player is doing, as a tick sees it.

use std::collections::BTreeSet;

use glam::Vec2;

use crate::level::{Button, Game, InputEvent};

/// Worn sticks rest up to this far from their centre.
const DEAD_ZONE: f32 = 0.2;
/// How far a stick must lean to hold an action down.
const LEAN: f32 = 0.5;

/// One of the level's `controls` during a tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct ActionState {
    /// From 0 to 1. Only a stick gives anything between.
    pub amount: f32,
    pub held: bool,
    pub pressed: bool,
    pub released: bool,
    /// Whether it was still down when the tick began.
    down: bool,
}

/// The input devices. Actions are remembered by name, so a key stays down from one level to the next.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// One for each of the level's `controls`.
    pub actions: Vec<ActionState>,
    /// In the view's px.
    pub mouse: Vec2,
    sticks: [Vec2; 2],
    pressed: BTreeSet<String>,
    /// Whether `actions` holds anything that lasts for one tick only.
    stale: bool,
}

impl Input {
    /// Turns to another level's controls. What is already down does not count as pressed again.
    pub fn bind(&mut self, game: &Game) {
        self.actions = vec![ActionState::default(); game.controls.len()];
        self.settle(game);
        self.stale = true;
    }

    /// Begins a tick with what happened since the last.
    pub fn apply(&mut self, game: &Game, events: &[InputEvent]) {
        if !std::mem::replace(&mut self.stale, !events.is_empty()) && events.is_empty() {
            return;
        }
        self.actions.iter_mut().for_each(|action| (action.pressed, action.released) = (false, false));
        self.settle(game);
        for event in events {
            match event {
                InputEvent::Press(name) => _ = self.pressed.insert(name.clone()),
                InputEvent::Release(name) => _ = self.pressed.remove(name),
                InputEvent::Stick(stick, lean) => self.sticks[*stick] = *lean,
                InputEvent::Mouse(point) => self.mouse = *point,
                InputEvent::Restart => {}
            }
            self.settle(game);
        }
    }

    fn settle(&mut self, game: &Game) {
        for (action, control) in self.actions.iter_mut().zip(&game.controls) {
            let leans = control.buttons.iter().map(|button| match *button {
                Button::Stick { stick, axis, positive } => self.sticks[stick][axis] * if positive { 1.0 } else { -1.0 },
                _ => 0.0,
            });
            let lean = leans.fold(0.0, f32::max);
            let down = lean > LEAN || self.pressed.contains(&control.name);
            action.pressed |= down && !action.down;
            action.released |= !down && action.down;
            action.down = down;
            // A press that is over before the tick begins still holds for that tick.
            action.held = down || action.pressed;
            action.amount = if lean > DEAD_ZONE { lean } else { f32::from(action.held) };
        }
    }
}
