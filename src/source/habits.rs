//! The words that people bring from other engines, and the fields that they look for in the wrong place.

/// Words of the level format, each with what others call it.
const SYNONYMS: &[(&str, &str)] = &[
    ("at", "position pos location"),
    ("angle", "rotation rotate"),
    ("image", "texture picture img sprite"),
    ("collider", "hitbox shape collision"),
    ("color", "tint fill"),
    ("background", "background_color background_colour bg color colour"),
    ("title", "caption"),
    ("size", "resolution window dimensions"),
    ("like", "extends inherits base parent"),
    ("do", "then actions action"),
    ("on", "event trigger"),
    ("when", "if condition"),
    ("rules", "events"),
    ("time", "duration seconds"),
    ("file", "path src sound"),
    ("place", "entities objects placements"),
    ("sprite", "type kind template"),
    ("vars", "variables"),
    ("controls", "keys input bindings"),
    ("z", "layer depth z_index"),
    ("alpha", "opacity"),
    ("repeat", "loop looping"),
    ("points", "vertices corners"),
    ("Box", "Rect Rectangle Aabb Square"),
    ("Enter", "Collide Collides Collision Hit OnEnter OnCollision Overlap"),
    ("Touching", "Touch Stay"),
    ("Tick", "Update Frame Always"),
    ("Start", "Init Ready Create Spawned"),
    ("Pressed", "KeyDown KeyPressed Key Press"),
    ("Released", "KeyUp"),
    ("Every", "Timer Interval"),
    ("Becomes", "When If"),
    ("Destroy", "Kill Remove Delete Despawn"),
    ("Spawn", "Create Instantiate"),
    ("Sound", "Play PlaySound"),
    ("Log", "Print"),
    ("Wait", "Sleep Delay"),
    ("Self", "This Me"),
    ("Slide", "Stop Block Solid true"),
    ("Additive", "Add"),
    ("Pixelated", "Nearest Pixel"),
    ("Smooth", "Linear"),
    ("random", "rand randint"),
];

/// Each is a word that tells which list is meant, words that the list lacks, and what to do instead.
const ADVICE: &[(&str, &str, &str)] = &[
    ("legend", "width height", "write `size: (800, 600)`"),
    ("legend", "gravity", "give each sprite that falls `behaviors: [Gravity(900)]`"),
    ("legend", "music", "add the rule `(on: Start, do: [Music(file: \"theme.ogg\")])`"),
    (
        "blocked_by",
        "at x y pos position count",
        "a sprite is only a template; put it in the level with `place: [(sprite: \"name\", at: (100, 100))]`",
    ),
    (
        "blocked_by",
        "size width height radius offset",
        "this belongs in the collider, as in `Box(size: (32, 32))` or `Circle(radius: 8)`; `scale` resizes a picture",
    ),
    ("blocked_by", "name", "a sprite's name stands before its brackets: `\"ship\": (...)`"),
    ("blocked_by", "gravity", "write `behaviors: [Gravity(900)]`"),
    ("blocked_by", "solid static", "name it in the `blocked_by` of whatever it stops: `{ \"wall\": Slide }`"),
    ("blocked_by", "on do when", "a rule goes in `rules: [(on: ..., do: [...])]`"),
    ("blocked_by", "health hp lives score", "an entity's own numbers go in `vars: { \"health\": 3 }`"),
    ("velocity", "vx vy", "write `velocity: (x, y)`"),
    ("crushed", "text", "a text changes with the values in its braces, as in `text: \"Score {score}\"`"),
    ("crushed", "image sprite animation", "change the picture with `Animate(\"name\")`, or by writing `frame`"),
    ("crushed", "id name tag", "tell entities apart by a tag, or by a var that their placement sets to `\"i\"`"),
    ("crushed", "velocity", "write `vx` or `vy`"),
    ("crushed", "position pos at", "write `x` or `y`"),
    ("crushed", "color colour", "change a colour with the action `Tint(\"red\")`"),
    ("sprite", "x y", "write `at: (x, y)`"),
    (
        "sprite",
        "collider rules behaviors blocked_by anchor tags hud font font_size size like",
        "only a sprite has this; for a variation, define one that is `like` this one",
    ),
    ("trim", "width height w h", "write `size: (width, height)`"),
    ("cooldown", "else", "write the action `If(when: ..., do: [...], else: [...])`"),
    ("GoTo", "TopDown Platformer Gravity Drag Path Attach Wrap Confine While", "this goes in a sprite's `behaviors`"),
    ("GoTo", "Sub Subtract Increment Decrement", "write `Add(\"lives\", -1)`"),
    ("GoTo", "Move MoveTo Jump", "write `Set(\"self.vx\", 100)`, `Add(\"self.x\", 5)` or a `Tween`"),
    ("Confine", "Bounce Slide OneWay Push", "this goes in `blocked_by`, as in `{ \"wall\": Bounce(1.0) }`"),
    ("Becomes", "Click Clicked", "write `on: Pressed(\"click\"), when: \"overlaps(mouse)\"`"),
];

fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// The one of the `known` words that others call `word`.
pub(super) fn synonym<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    SYNONYMS.iter().find(|(ours, theirs)| lists(theirs, word) && known.contains(ours)).map(|&(ours, _)| ours)
}

/// What to do instead of writing `word` where one of the `known` words belongs.
pub(super) fn advice(word: &str, known: &[&str]) -> Option<&'static str> {
    ADVICE.iter().find(|(sign, words, _)| lists(words, word) && known.contains(sign)).map(|&(.., advice)| advice)
}
