//! Gamepads. All that are plugged in act as one.

use gilrs::{Axis, Button as Pad, Gilrs, GilrsBuilder};
use glam::{Vec2, vec2};

use super::input::Input;
use super::messages::say;
use crate::level::{Button, PAD_BUTTONS};

/// In the order of [`PAD_BUTTONS`].
const BUTTONS: [Pad; PAD_BUTTONS.len()] = {
    use Pad::*;
    [
        South,
        East,
        West,
        North,
        DPadLeft,
        DPadRight,
        DPadUp,
        DPadDown,
        LeftTrigger,
        LeftTrigger2,
        LeftThumb,
        RightTrigger,
        RightTrigger2,
        RightThumb,
        Start,
        Select,
    ]
};
const STICKS: [[Axis; 2]; 2] = [[Axis::LeftStickX, Axis::LeftStickY], [Axis::RightStickX, Axis::RightStickY]];

/// The system's gamepads, unless it would not tell of them.
pub(super) struct Gamepads(Option<Gilrs>);

impl Gamepads {
    pub(super) fn open() -> Self {
        // Rumble would cost a thread that never sleeps for long.
        let gilrs = GilrsBuilder::new().with_force_feedback(false).build();
        Self(gilrs.inspect_err(|error| say(&format!("note: playing without gamepads: {error}"))).ok())
    }

    /// Passes on what happened since the last frame, but only to a window that `has_focus`.
    pub(super) fn poll(&mut self, input: &mut Input, has_focus: bool) {
        let Some(gilrs) = &mut self.0 else { return };
        // Reading the whole state after each event catches the briefest tap, and lets go of an unplugged pad.
        while gilrs.next_event().is_some() {
            if has_focus {
                read(gilrs, input);
            }
        }
    }
}

fn read(gilrs: &Gilrs, input: &mut Input) {
    let pads = || gilrs.gamepads().map(|(_, pad)| pad);
    for (name, button) in PAD_BUTTONS.into_iter().zip(BUTTONS) {
        input.set(Button::Pad(name), pads().any(|pad| pad.is_pressed(button)));
    }
    for (stick, [x, y]) in STICKS.into_iter().enumerate() {
        let tilt: Vec2 = pads().map(|pad| vec2(pad.value(x), -pad.value(y))).sum();
        input.tilt(stick, tilt.clamp(Vec2::NEG_ONE, Vec2::ONE));
    }
}
