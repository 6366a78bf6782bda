use glam::Vec2;

use super::*;

/// Red, green and blue in a row, and the same turned clockwise in a column.
fn shelf() -> Shelf {
    let shelf = Shelf::new();
    shelf.put("sheet.png", png(4, &[RED, GREEN, BLUE, RED, CLEAR, CLEAR, CLEAR, GREEN, CLEAR, CLEAR, CLEAR, BLUE]));
    shelf
}

const STARLING: &str = r#"<TextureAtlas imagePath="renamed.png">
    <SubTexture name="flag.png" x="3" y="0" width="1" height="3" rotated="true"
        frameX="-1" frameY="-1" frameWidth="4" frameHeight="2" pivotX="2" pivotY="1"/>
    <SubTexture name="hero_walk10.png" x="2" y="0" width="1" height="1"/>
    <SubTexture name="hero_walk9.png" x="1" y="0" width="1" height="1"/>
    <SubTexture name="hero_jump_01.png" x="0" y="0" width="1" height="1"/>
</TextureAtlas>"#;

const FLAG: &str = r#""frame": {"x": 3, "y": 0, "w": 3, "h": 1}, "rotated": true, "pivot": {"x": 0.5, "y": 0.5},
    "spriteSourceSize": {"x": 1, "y": 1, "w": 3, "h": 1}, "sourceSize": {"w": 4, "h": 2}"#;

#[test]
fn rotation_and_trimming_are_undone_in_every_format() {
    let shelf = shelf();
    let array = format!(r#""frames": [{{"filename": "flag.png", {FLAG}}}]"#);
    shelf.put("sheet.xml", STARLING);
    shelf.put("hash.json", format!(r#"{{"frames": {{"flag.png": {{{FLAG}}}}}, "meta": {{"image": "sheet.png"}}}}"#));
    shelf.put("array.json", format!(r#"{{{array}, "meta": {{"image": "sheet.png"}}}}"#));
    shelf.put("pages.json", format!(r#"{{"textures": [{{"image": "sheet.png", {array}}}]}}"#));
    for written in ["sheet.xml#flag", "hash.json#flag.png", "array.json#flag", "pages.json"] {
        assert_eq!(shelf.pixels(written), [CLEAR, CLEAR, CLEAR, CLEAR, CLEAR, RED, GREEN, BLUE], "{written}");
        let picture = shelf.picture(written).unwrap();
        assert_eq!([picture.frames[0].alpha(0, 0), picture.frames[0].alpha(1, 1)], [0, 255]);
        assert_eq!(picture.marks[0].pivot, Some(Vec2::new(2.0, 1.0)));
    }
}

#[test]
fn numbered_frames_are_animations_in_the_order_of_their_numbers() {
    let shelf = shelf();
    shelf.put("sheet.xml", STARLING);
    let played = |written| {
        let picture = shelf.picture(written).unwrap();
        let colors = |steps: &[(u32, f32)]| {
            Vec::from_iter(steps.iter().flat_map(|step| pixels(&picture.frames[step.0 as usize])))
        };
        Vec::from_iter(picture.animations.iter().map(|clip| (clip.name.clone(), colors(&clip.steps))))
    };
    assert_eq!(played("sheet.xml#hero_walk"), [("hero_walk".into(), vec![GREEN, BLUE])]);
    assert_eq!(played("sheet.xml#hero_"), [("walk".into(), vec![GREEN, BLUE]), ("jump".into(), vec![RED])]);
}

#[test]
fn in_a_level_trimming_moves_no_collider_and_runs_play() {
    let shelf = shelf();
    shelf.put("sheet.xml", STARLING);
    assert_eq!(shelf.left_edge(r#"image: "sheet.xml#flag", collider: Box()"#), -2.0);
    assert_eq!(shelf.left_edge(r#"image: "sheet.xml#flag", collider: Pixels()"#), -1.0);
    assert_eq!(shelf.left_edge(r#"image: "sheet.xml#flag", collider: Hull(), anchor: Left"#), 1.0);

    let mut play = shelf.start(
        r#"(place: [(sprite: "hero")], sprites: {"hero": (image: "sheet.xml#hero_", rules: [
            (on: After(0.2), do: [Animate("jump")]),
        ])})"#,
    );
    assert_eq!([5, 1, 6].map(|ticks| (play.run(ticks), play.get("hero.frame")).1), [1.0, 0.0, 2.0]);
}

#[test]
fn an_export_from_aseprite_keeps_its_tags_and_durations() {
    let frame = |x| format!(r#"{{"filename": "{x}", "frame": {{"x": {x}, "y": 0, "w": 1, "h": 1}}, "duration": 250}}"#);
    let tags = r#"[{"name": "blink", "from": 0, "to": 2, "direction": "pingpong_reverse"},
        {"name": "die", "from": 0, "to": 1, "repeat": "2"}]"#;
    let shelf = shelf();
    shelf.put(
        "sheet.json",
        format!(r#"{{"frames": [{}], "meta": {{"frameTags": {tags}}}}}"#, [0, 1, 2].map(frame).join(",")),
    );
    assert_eq!(shelf.picture("sheet.json").unwrap().animations[0].steps, [2, 1, 0, 1].map(|frame| (frame, 0.25)));
    let die = &shelf.picture("sheet.json").unwrap().animations[1];
    assert_eq!((die.steps.len(), die.repeat), (4, false));
    shelf.put(
        "sheet.json",
        std::fs::read_to_string(shelf.path("sheet.json")).unwrap().replace(r#""2"}"#, r#""4000000000"}"#),
    );
    refused(shelf.picture("sheet.json"), &["2 GiB"]);
}

#[test]
fn mistakes_name_the_atlas_and_the_frame() {
    let shelf = shelf();
    refused(shelf.put("sheet.xml", STARLING).picture("sheet.xml#flga"), &["sheet.xml", "did you mean `flag`"]);
    refused(shelf.put("lost.xml", STARLING).picture("lost.xml#flag"), &["lost.xml", "renamed.png"]);
    refused(shelf.put("sheet.xml", STARLING.replace("x=\"3\"", "x=\"4\"")).picture("sheet.xml"), &["flag", "outside"]);
    refused(
        shelf.put("sheet.xml", STARLING.replace("x=\"1\"", "x=\"one\"")).picture("sheet.xml"),
        &["line 5", "`one`"],
    );
    refused(shelf.put("self.xml", STARLING.replace("renamed.png", "self.xml")).picture("self.xml"), &["not a picture"]);
    refused(shelf.put("other.json", "{}").picture("other.json"), &["no frames"]);
    refused(shelf.picture("sheet.png#flag"), &["no part named `flag`"]);
}

#[test]
fn a_damaged_atlas_is_refused_or_sound() {
    let shelf = shelf();
    let json = format!(r#"{{"frames": {{"a1": {{{FLAG}}}}}, "animations": {{"wave": ["a1", "a1"]}}}}"#);
    for (name, text) in [("sheet.xml", STARLING), ("sheet.json", &json)] {
        for bytes in mutations(text.as_bytes(), 400) {
            match shelf.put(name, bytes).picture(name) {
                Ok(picture) => assert!(
                    picture
                        .animations
                        .iter()
                        .flat_map(|clip| &clip.steps)
                        .all(|step| (step.0 as usize) < picture.frames.len())
                ),
                Err(problem) => assert!(!problem.message.contains(PANICKED), "{problem}"),
            }
        }
    }
}

#[test]
fn the_picture_that_an_atlas_names_is_taken_up_when_it_appears() {
    let shelf = shelf();
    assert_eq!(shelf.put("sheet.xml", STARLING).pixels("sheet.xml#hero_jump_01"), [RED]);
    assert_eq!(shelf.put("renamed.png", png(4, &[BLUE; 12])).pixels("sheet.xml#hero_jump_01"), [BLUE]);
}
