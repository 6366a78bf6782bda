//! Turns keys, buttons, the mouse and sticks into the events of a tick.

use std::collections::VecDeque;

use glam::Vec2;
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

use crate::level::{Button, Control, InputEvent};

/// What the player holds, and what they did that no tick has seen yet.
#[derive(Default)]
pub(super) struct Input {
    controls: Vec<Control>,
    down: Vec<Button>,
    /// The actions that are held once all of `queue` has happened.
    held: Vec<String>,
    mouse: Option<Vec2>,
    sticks: [Vec2; 2],
    queue: VecDeque<InputEvent>,
}

/// The key at a physical position. winit names its keys by their W3C codes, as levels do.
pub(super) fn key(code: KeyCode) -> Button {
    Button::Key(format!("{code:?}"))
}

/// A mouse button, if levels have a name for it.
pub(super) fn mouse_button(button: MouseButton) -> Option<Button> {
    match button {
        MouseButton::Left => Some(Button::Mouse("Left")),
        MouseButton::Right => Some(Button::Mouse("Right")),
        MouseButton::Middle => Some(Button::Mouse("Middle")),
        _ => None,
    }
}

impl Input {
    /// Takes up a level's controls. Keys that are down count at once for what they now mean.
    pub(super) fn bind(&mut self, controls: &[Control]) {
        if self.controls != controls {
            self.controls = controls.to_vec();
            self.update_actions();
        }
    }

    /// Whether some action uses this button.
    pub(super) fn binds(&self, button: &Button) -> bool {
        self.controls.iter().any(|control| control.buttons.contains(button))
    }

    /// A button goes down or comes up. An action is held for as long as any of its buttons is.
    pub(super) fn set(&mut self, button: Button, is_down: bool) {
        self.down.retain(|other| *other != button);
        self.down.extend(is_down.then_some(button));
        self.update_actions();
    }

    /// The mouse moves to a point of the view.
    pub(super) fn point(&mut self, at: Vec2) {
        if self.mouse.replace(at) != Some(at) {
            self.slide(InputEvent::Mouse(at));
        }
    }

    /// A stick moves. The tick works out which actions that holds.
    pub(super) fn tilt(&mut self, stick: usize, to: Vec2) {
        if std::mem::replace(&mut self.sticks[stick], to) != to {
            self.slide(InputEvent::Stick(stick, to));
        }
    }

    /// Asks for the level to start again.
    pub(super) fn restart(&mut self) {
        self.queue.push_back(InputEvent::Restart);
    }

    /// Forgets the presses that no tick has seen, and tells the next how everything truly stands, as a rewound game needs.
    pub(super) fn resend(&mut self) {
        let state =
            |name: String| if self.held.contains(&name) { InputEvent::Press(name) } else { InputEvent::Release(name) };
        let sticks = self.sticks.into_iter().enumerate().map(|(stick, to)| InputEvent::Stick(stick, to));
        let actions = self.controls.iter().map(|control| state(control.name.clone()));
        let restart = self.queue.contains(&InputEvent::Restart).then_some(InputEvent::Restart);
        self.queue =
            restart.into_iter().chain(self.mouse.map(InputEvent::Mouse)).chain(sticks).chain(actions).collect();
    }

    /// Lets go of everything, since a window without the focus is not told of releases.
    pub(super) fn release_all(&mut self) {
        self.down.clear();
        self.update_actions();
        (0..self.sticks.len()).for_each(|stick| self.tilt(stick, Vec2::ZERO));
    }

    /// The events of the next tick. Whatever would hide an earlier one waits for the tick after: so the briefest tap is
    /// held for a tick, a double tap is two, and a click is seen where it was made.
    pub(super) fn next_tick(&mut self) -> Vec<InputEvent> {
        let mut events = Vec::new();
        while let Some(event) = self.queue.pop_front_if(|next| !events.iter().any(|earlier| hides(next, earlier))) {
            events.push(event);
        }
        events
    }

    /// Queues a movement in place of any of its kind since the last press or release.
    fn slide(&mut self, event: InputEvent) {
        let mut movements = self.queue.iter_mut().rev().take_while(|queued| action(queued).is_none());
        let same = movements.find(|queued| match (&event, queued) {
            (InputEvent::Stick(stick, _), InputEvent::Stick(other, _)) => stick == other,
            (event, queued) => matches!((event, queued), (InputEvent::Mouse(_), InputEvent::Mouse(_))),
        });
        match same {
            Some(queued) => *queued = event,
            None => self.queue.push_back(event),
        }
    }

    fn update_actions(&mut self) {
        let is_held = |control: &&Control| control.buttons.iter().any(|button| self.down.contains(button));
        let held: Vec<String> = self.controls.iter().filter(is_held).map(|control| control.name.clone()).collect();
        self.queue.extend(self.held.iter().filter(|name| !held.contains(name)).cloned().map(InputEvent::Release));
        self.queue.extend(held.iter().filter(|name| !self.held.contains(name)).cloned().map(InputEvent::Press));
        self.held = held;
    }
}

fn action(event: &InputEvent) -> Option<&str> {
    match event {
        InputEvent::Press(name) | InputEvent::Release(name) => Some(name),
        _ => None,
    }
}

/// Whether a tick that saw both events would miss something of the earlier one.
fn hides(later: &InputEvent, earlier: &InputEvent) -> bool {
    action(earlier).is_some_and(|name| action(later) == Some(name) || matches!(later, InputEvent::Mouse(_)))
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    fn control(name: &str, buttons: &[Button]) -> Control {
        Control { name: name.into(), buttons: buttons.to_vec() }
    }

    fn input() -> Input {
        let mut input = Input::default();
        input.bind(&[
            control("right", &[Button::Key("KeyD".into()), Button::Key("ArrowRight".into())]),
            control("click", &[Button::Mouse("Left")]),
        ]);
        input
    }

    fn press(name: &str) -> InputEvent {
        InputEvent::Press(name.into())
    }

    fn release(name: &str) -> InputEvent {
        InputEvent::Release(name.into())
    }

    #[test]
    fn an_action_is_held_until_its_last_key_comes_up() {
        let mut input = input();
        let steps =
            [(KeyCode::KeyD, true), (KeyCode::ArrowRight, true), (KeyCode::KeyD, false), (KeyCode::ArrowRight, false)];
        let ticks = steps.map(|(code, is_down)| {
            input.set(key(code), is_down);
            input.next_tick()
        });
        assert_eq!(ticks, [vec![press("right")], vec![], vec![], vec![release("right")]]);
    }

    #[test]
    fn two_taps_between_ticks_each_reach_a_tick_of_their_own() {
        let mut input = input();
        [true, false, true, false].into_iter().for_each(|is_down| input.set(key(KeyCode::KeyD), is_down));
        let ticks = [(); 4].map(|()| input.next_tick());
        assert_eq!(ticks, [[press("right")], [release("right")], [press("right")], [release("right")]]);
        assert_eq!(input.next_tick(), []);
    }

    #[test]
    fn a_click_is_seen_where_it_was_made() {
        let mut input = input();
        input.point(vec2(1.0, 1.0));
        input.point(vec2(2.0, 2.0));
        input.set(mouse_button(MouseButton::Left).unwrap(), true);
        input.point(vec2(9.0, 9.0));
        assert_eq!(input.next_tick(), [InputEvent::Mouse(vec2(2.0, 2.0)), press("click")]);
        assert_eq!(input.next_tick(), [InputEvent::Mouse(vec2(9.0, 9.0))]);
    }

    #[test]
    fn losing_the_focus_releases_keys_and_centres_sticks() {
        let mut input = input();
        input.set(key(KeyCode::KeyD), true);
        input.tilt(1, Vec2::ONE);
        input.next_tick();
        input.release_all();
        assert_eq!(input.next_tick(), [release("right"), InputEvent::Stick(1, Vec2::ZERO)]);
    }

    #[test]
    fn a_held_key_takes_its_new_meaning_when_the_controls_change() {
        let mut input = input();
        input.set(key(KeyCode::KeyD), true);
        input.next_tick();
        input.bind(&[control("dash", &[key(KeyCode::KeyD)])]);
        assert_eq!(input.next_tick(), [release("right"), press("dash")]);
    }
}
