//! Valid levels that use the whole language, chosen by any source of numbers. They load from the `levels` folder.

/// In a pattern, `<name>` stands for one of that name's patterns, and `<name*>` for up to four with commas between.
/// `<name?>` is one or nothing. Patterns are parted by a `|` between spaces.
const GRAMMAR: &[(&str, &str)] = &[
    (
        "level",
        r#"Level(assets: "../assets", game: "random", <setting?> <view?> <camera?>
    vars: { "a": <number>, "b": "a + random(0, 9)", "c": 0 }, keep: ["a"], saved: ["c"], controls: { "start": [Enter] },
    sprites: {
        "all": (vars: { "v": <number>, "w": 0 }),
        "s0": (like: "all", tags: ["even"], <sprite>),
        "s1": (like: "all", <sprite>),
        "s2": (like: "all", tags: ["even"], <sprite>),
        "s3": (like: "s0", <motion?> <scale?> behaviors: [<behavior*>], rules: [<rule*>]),
    },
    place: [(sprite: <kind>, name: "hero", at: (<spot>, <spot>)), <placement*> <placement*>],
    legend: { '#': <kind>, 'o': [<kind>, (sprite: <kind>, at: (4, "a % 9"), angle: 30)] },
    maps: [Grid(at: (<spot>, <spot>), cell: (<side>, <side>), rows: [<row*>])],
    rules: [(on: Every(0.4), do: [Signal("ping")]), (on: Signal("ping"), do: [Add("c", 1)]), <level rule*>],
)"#,
    ),
    ("setting", "touching_counts: true, | filter: Pixelated, | seed: 5, | hitboxes: true,"),
    ("view", "size: (320, 240), | size: (1, 1), | projection: Isometric(tile: (64, 32), cell: 32),"),
    (
        "camera",
        "camera: (follow: <tag>, smoothing: 0.1),
        | camera: (bounds: (0, 0, 400, 300), zoom: 2, offset: (9, 9)),",
    ),
    ("row", r##""o.o" | "" | " #.#" | ".### ""##),
    ("kind", r#""s0" | "s1" | "s2" | "s3""#),
    ("name", "s0 | s1 | s2 | s3 | all | even | hero"),
    ("tag", r#""<name>""#),
    ("control", "left | right | up | down | fire | jump | click"),
    ("spot", "0 | 40 | 64 | 100 | 100 | 100.5 | 128 | 160 | 200"),
    ("side", "1 | 8 | 16 | 32 | 32 | 100"),
    ("number", "0 | 1 | -1 | 2 | 0.5 | 30 | -90 | 200 | 0.001 | 6000"),
    ("amount", r#"0 | 0.05 | 0.2 | 1 | 200 | "c + <sum>""#),
    ("value", r#"<number> | "<own>" | "c + <sum>" | true"#),
    (
        "sprite",
        "<look> <motion?> <scale?> <turn?> <drawing?> <anchor?>
            blocked_by: { <blocker?> <other blocker?> }, behaviors: [<behavior*>],
            rules: [<rule*> <contact rule*>]",
    ),
    (
        "look",
        r#"collider: <shape>, | collider: <shape>, color: "teal", | image: "asteroid.png", collider: <traced>,
        | <nothing> | text: "{a} {self.v:03.1} {self.width}", wrap: 60, collider: <shape>,
        | text: "{self.w}", font_size: "c + <sum>",
        | image: "asteroid.png", sheet: (32, 32), collider: <traced>,
            animations: { "x": (frames: [0, 1, 3], fps: 20), "y": (frames: [2, 0], repeat: false, collider: <shape>) },"#,
    ),
    ("nothing", ""),
    (
        "shape",
        "Box(size: (<side>, <side>)) | Box(size: (200, 16), offset: (0, 8)) | Circle(radius: <side>)
        | Circle(radius: 0) | Capsule(size: (<side>, <side>)) | Polygon(points: [(-20, 20), (20, -20), (20, 20)])
        | Polygon(points: [(0, 0), (40, 0), (10, 10), (0, 40)])
        | Compound([Circle(radius: 6, offset: (12, 0)), Box(size: (<side>, 4))])",
    ),
    (
        "traced",
        "Box() | Box(trim: (left: 9, top: 1)) | Circle() | Circle(fit: Outer) | Capsule() | Pixels()
        | Pixels(threshold: 1) | Hull() | Compound([Pixels(), <shape>])",
    ),
    ("motion", "velocity: (<value>, <value>), | speed: <value>, heading: <value>, | velocity: (<number>, 0),"),
    ("scale", r#"scale: 2, | scale: (0.5, 3), | scale: 0, | scale: (-1, 1), | scale: "<sum> % 4","#),
    ("turn", "angle: <value>, | spin: <value>, | flip_x: true, | flip_y: <value>, angle: 90,"),
    (
        "drawing",
        "hud: true, | z: <value>, | parallax: 0.5, tiled: X, | blend: Additive, | visible: false,
        | flat: true, | blend: Overlay,",
    ),
    ("anchor", "anchor: TopLeft, | anchor: Bottom, | anchor: At(3, -40),"),
    ("blocker", r#""all": <response>, | "s0": <response>, | "s1": <response>,"#),
    ("other blocker", r#""even": <response>, | "s3": <response>, | "hero": <response>,"#),
    ("response", "Slide | Slide | OneWay | Bounce(1.0) | Bounce(<amount>) | Push"),
    (
        "behavior",
        r#"TopDown(speed: <amount>) | TopDown(acceleration: <amount>)
        | Platformer(speed: <amount>, jump: <amount>, coyote: <amount>, buffer: <amount>, short_hop: <amount>)
        | Gravity(900) | Gravity(<value>) | Drag(<amount>)
        | Path(points: [(60, 0), (<value>, -40)], speed: <amount>, mode: <mode>)
        | Attach(to: "parent", offset: (<value>, 9), turn: true) | Attach(to: <tag>) | Wrap | Confine
        | While("<sum>", <behavior>)"#,
    ),
    ("mode", "PingPong | Loop | Once"),
    (
        "placement",
        r#"(sprite: <kind>, at: (<spot>, <spot>))
        | (sprite: <kind>, count: 4, at: ("<spot> + 20 * i", "random(0, 200)"))
        | (sprite: <kind>, at: (<spot>, <spot>), velocity: (<number>, <number>), vars: { "v": "<plain>" })
        | (sprite: <kind>, name: "hero", scale: 1.5, angle: <number>, color: "red")"#,
    ),
    (
        "event",
        r#"Start | Tick | Tick | Every(<amount>) | After(<amount>) | Pressed("<control>") | Held("<control>")
        | Released("<control>") | Outside(<number>) | Destroyed | AnimationEnd | Becomes("<sum>")"#,
    ),
    ("guard", r#"when: "<sum>", | cooldown: <amount>,"#),
    (
        "rule",
        r#"(on: <event>, <guard?> do: [<action*>]) | (on: <event>, do: [<action*> <action>])
        | (on: Signal("ping"), do: [<action*>]) | (on: <event>, cooldown: 0.5, do: [Signal("ping")])"#,
    ),
    ("contact rule", "(on: <phase>(<tag>), <guard?> do: [<action*> <contact action*>])"),
    ("phase", "Enter | Enter | Touching | Exit"),
    (
        "contact action",
        r#"Destroy(Other) | Set("other.<property>", <value>) | Add("self.vx", "50 * normal.x")
        | Add("other.w", "contact.y + normal.y - contact.x")
        | Set("self.heading", "angle_to(other) + distance(other)") | Wait(<amount>)"#,
    ),
    (
        "action",
        r#"Set("<target>", <value>) | Set("<target>", <value>) | Add("<target>", <value>)
        | Set("self.scale<axis>", "<sum> % 4")
        | If(when: "count(all) < 20", do: [Spawn(sprite: <kind>, <spawned?>)]) | Destroy(Self) | Tint("gold")
        | Wait(<amount>) | Tween(target: "<target>", to: <value>, time: <amount>, ease: <ease>)
        | If(when: "<sum>", do: [<action>], else: [<action>]) | Log("{<sum>}") | <effect>"#,
    ),
    ("axis", " | _x | _y"),
    (
        "spawned",
        r#"count: 3, heading: "i * 120", speed: 90 | offset: (<value>, 20)
        | at: (<spot>, "self.y"), name: "hero""#,
    ),
    ("ease", "Linear | In | Out | InOut | Back | Bounce | Elastic"),
    (
        "effect",
        r#"Burst(count: 3, speed: <amount>, life: (0, <amount>), gravity: <value>, drag: <amount>, spread: <amount>) | Shake(strength: <amount>, time: <amount>) | Sound(file: "common/hit.ogg", volume: <amount>, pitch: <amount>) | Music(file: "common/hit.ogg") | Music()"#,
    ),
    (
        "level rule",
        r#"(on: Tick, do: [Set("<global>", "<plain>")])
        | (on: Pressed("<control>"), do: [Set("time_scale", "<plain> % 3")])
        | (on: Every(0.3), when: "count(all) < 20", do: [Spawn(sprite: <kind>, at: (<spot>, <spot>))])
        | (on: After(0.7), do: [<leaving>]) | (on: Becomes("<plain>"), do: [Wait(0.2), Destroy(All(<tag>))])
        | (on: Start, do: [Tween(target: "<global>", from: <number>, to: "<plain>")])"#,
    ),
    ("leaving", r#"Restart | GoTo("example.ron") | Wait(0.5), Quit"#),
    ("global", "a | b | c | camera.x | camera.y | camera.zoom | <name>.<property>"),
    ("target", "self.<property> | self.<property> | parent.<property> | <global>"),
    (
        "property",
        "x | y | vx | vy | speed | heading | angle | spin | flip_x | flip_y | visible | alpha | z | frame
        | v | w",
    ),
    (
        "sum",
        "<own> | <own> | <plain> | <own> <operator> <plain> | (<plain> <operator> <own>) * <number>
        | if(<own>, <sum>, <plain>)",
    ),
    (
        "own",
        "self.<property> | self.<read only> | parent.<property> | overlaps(<name>)
        | overlaps(<name>, <number>, <plain>) | overlaps(mouse) | min(ray(<name>, <plain>), 500) | distance(<name>)
        | angle_to(<name>)",
    ),
    ("read only", "width | height | age | grounded | crushed"),
    (
        "plain",
        "<number> | <number> | <global> | time | dt | mouse.x | mouse.y | held(<control>) | count(<name>)
        | random(<number>, <number>) | <function>(<plain>) | (<plain> <operator> <plain>)
        | <pair>(<plain>, <number>) | clamp(<plain>, -9, 9)",
    ),
    ("function", "abs | sign | floor | ceil | round | sqrt | sin | cos | ! | -"),
    ("pair", "min | max | atan2 | pow"),
    ("operator", "+ | - | * | / | % | < | >= | == | != | && | ||"),
];

/// Past this depth a name stands for its first pattern, which always comes to an end.
const DEEPEST: usize = 12;

/// `pick(n)` gives a number below `n`.
pub fn level(pick: &mut dyn FnMut(usize) -> usize) -> String {
    let mut text = String::new();
    expand("<level>", 0, pick, &mut text);
    text
}

fn expand(pattern: &str, depth: usize, pick: &mut dyn FnMut(usize) -> usize, out: &mut String) {
    let mut pieces = pattern.split('<');
    out.extend(pieces.next());
    for piece in pieces {
        let Some((name, rest)) = piece.split_once('>').filter(|_| piece.starts_with(char::is_alphabetic)) else {
            out.extend(["<", piece]);
            continue;
        };
        let (_, patterns) = GRAMMAR.iter().find(|(known, _)| *known == name.trim_end_matches(['*', '?'])).expect(name);
        let patterns: Vec<_> = patterns.split(" | ").map(str::trim).collect();
        let (times, end) = match name.chars().last() {
            Some('*') => (pick(5), ", "),
            Some('?') => (pick(2), ""),
            _ => (1, ""),
        };
        for _ in 0..times {
            expand(patterns[if depth < DEEPEST { pick(patterns.len()) } else { 0 }], depth + 1, pick, out);
            *out += end;
        }
        *out += rest;
    }
}
