//! Actions, and the keys and buttons that trigger them.

use crate::source::{Problem, nearest};

/// An action, and what is bound to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Control {
    pub name: String,
    pub buttons: Vec<Button>,
}

/// Something that a player presses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Button {
    /// A physical key by its W3C code, such as `KeyW` or `ArrowUp`.
    Key(String),
    /// `Left`, `Right` or `Middle`.
    Mouse(&'static str),
    /// One of [`PAD_BUTTONS`].
    Pad(&'static str),
    /// A stick (0 is the left one) pushed along an axis (0 is x) to the positive side (right, down) or the other.
    Stick { stick: usize, axis: usize, positive: bool },
}

/// Gamepad buttons, which a level writes behind `Pad`.
pub const PAD_BUTTONS: [&str; 16] = [
    "South", "East", "West", "North", "Left", "Right", "Up", "Down", "L1", "L2", "L3", "R1", "R2", "R3", "Start",
    "Select",
];

const NAMED_KEYS: &str = "Space Enter Escape Tab Backspace Delete Insert Home End PageUp PageDown CapsLock \
    ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight Minus Equal Comma Period Slash Backslash Semicolon \
    Quote Backquote BracketLeft BracketRight NumpadEnter NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide \
    NumpadDecimal";

/// The actions that every level has, until it binds them otherwise.
pub(super) const DEFAULTS: [(&str, &[&str]); 7] = [
    ("left", &["A", "Left", "StickLeft", "PadLeft"]),
    ("right", &["D", "Right", "StickRight", "PadRight"]),
    ("up", &["W", "Up", "StickUp", "PadUp"]),
    ("down", &["S", "Down", "StickDown", "PadDown"]),
    ("fire", &["Space", "X", "PadWest", "PadR2"]),
    ("jump", &["Space", "Z", "PadSouth"]),
    ("click", &["MouseLeft"]),
];

/// Every name that a level can write, with its button. Keys answer to a short name and to their W3C code.
static BUTTONS: std::sync::LazyLock<Vec<(String, Button)>> = std::sync::LazyLock::new(|| {
    const SIDES: [&str; 4] = ["Left", "Right", "Up", "Down"];
    let short = (('A'..='Z').map(|letter| ("Key", letter.to_string())))
        .chain(('0'..='9').map(|digit| ("Digit", digit.to_string())))
        .chain(SIDES.map(|side| ("Arrow", side.to_owned())));
    let mut keys = vec![("Esc".to_owned(), "Escape".to_owned())];
    for (prefix, name) in short {
        let code = format!("{prefix}{name}");
        keys.extend([(name, code.clone()), (code.clone(), code)]);
    }
    let plain = (NAMED_KEYS.split_whitespace().map(String::from))
        .chain((0..=9).map(|digit| format!("Numpad{digit}")))
        .chain((1..=12).map(|number| format!("F{number}")));
    keys.extend(plain.map(|code| (code.clone(), code)));

    let mut buttons: Vec<_> = keys.into_iter().map(|(name, code)| (name, Button::Key(code))).collect();
    buttons.extend(["Left", "Right", "Middle"].map(|name| (format!("Mouse{name}"), Button::Mouse(name))));
    buttons.extend(PAD_BUTTONS.map(|name| (format!("Pad{name}"), Button::Pad(name))));
    for (stick, prefix) in ["Stick", "RightStick"].into_iter().enumerate() {
        for (index, side) in SIDES.into_iter().enumerate() {
            buttons
                .push((format!("{prefix}{side}"), Button::Stick { stick, axis: index / 2, positive: index % 2 == 1 }));
        }
    }
    buttons
});

impl Button {
    pub(super) fn named(name: &str) -> Result<Self, Problem> {
        let found = BUTTONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, button)| button.clone()).ok_or_else(|| {
            let names = BUTTONS.iter().map(|(known, _)| known.as_str());
            let help = match nearest(name, names) {
                _ if ["shift", "ctrl", "control", "alt"].iter().any(|key| name.to_lowercase().contains(key)) => {
                    "say which one, as in `ShiftLeft`, `ControlRight` or `AltLeft`".into()
                }
                _ if name.eq_ignore_ascii_case("return") => "did you mean `Enter`?".into(),
                Some(known) => format!("did you mean `{known}`?"),
                None => "names look like `W`, `Up`, `Space`, `ShiftLeft`, `MouseLeft`, `PadSouth` and `StickUp`".into(),
            };
            Problem::new(format!("unknown key or button `{name}`")).help(help)
        })
    }
}
