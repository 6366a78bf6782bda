//! An edit is written in its author's own words.

use duszek::collision::Vec2;
use duszek::editor::{Draft, Form};

use super::{collider, edges, open, placed, read, reshape};

/// The text of a level after an edit is saved.
fn edited(text: &str, edit: impl FnOnce(&mut Draft)) -> String {
    let (folder, mut draft) = open(text);
    edit(&mut draft);
    draft.save().unwrap();
    read(&folder, "level.ron")
}

#[track_caller]
fn assert_becomes(before: &str, change: impl FnOnce(&mut Form), after: &str) {
    let level = |collider| format!(r#"Level(sprites: {{"ship": (image: "ship.png", collider: {collider})}})"#);
    assert_eq!(edited(&level(before), |draft| reshape(draft, "ship", change)), level(after));
}

#[test]
fn a_trim_stays_a_trim_and_a_size_a_size() {
    assert_becomes("Box(trim: (left: 40))", edges(-7.0, 0.0), "Box(trim: (left: 33))");
    assert_becomes("Box( trim:(left:40.0 /* px */) )", edges(2.0, 0.0), "Box( trim:(left:42.0 /* px */) )");
    assert_becomes("Box(trim: (left: 0x28))", edges(0.0, -3.0), "Box(trim: (left: 0x28, right: 3))");
    assert_becomes("Box(trim: Some((left: Some(4))))", edges(1.0, -1.0), "Box(trim: Some((left: Some(5), right: 1)))");
    assert_becomes("Box()", edges(5.0, 0.0), "Box(trim: (left: 5))");
    assert_becomes("Box(size: (20, 1e1))", edges(-1.0, 0.0), "Box(size: (21, 1e1), offset: (-0.5, 0))");
    assert_becomes("Capsule()", edges(2.0, -2.0), "Capsule(size: (96, 40))");
}

#[test]
fn a_box_that_outgrows_its_image_gets_a_size() {
    assert_becomes("Box(trim: (left: 4))", edges(-10.0, 0.0), "Box(trim: (left: 0), size: (106, 40), offset: (-3, 0))");
}

#[test]
fn moving_a_collider_of_any_kind_changes_only_its_offset() {
    for start in
        ["Box(trim: (left: 4)", "Circle(fit: Outer", "Polygon(points: [(0, 0), (9, 0), (0, 9)]", "Pixels(threshold: 9"]
    {
        let moved = |form: &mut Form| *form = form.moved(Vec2::new(2.0, -0.25));
        assert_becomes(&format!("{start})"), moved, &format!("{start}, offset: (2, -0.25))"));
    }
}

#[test]
fn a_radius_takes_the_place_of_a_fit() {
    let grow = |form: &mut Form| *form = Form::Circle(form.centre(), 25.0);
    assert_becomes("Circle(fit: Inner)", grow, "Circle(radius: 25)");
    assert_becomes(
        "Compound([Hull(), Circle(radius: 3, offset: (1, 1))])",
        grow,
        "Compound([Hull(), Circle(radius: 25, offset: (1, 1))])",
    );
}

#[test]
fn a_polygon_gains_loses_and_moves_points() {
    let square = "Polygon(points: [(0, 0), (9.0, 0), (9, 9), (0, 9)], offset: (1, 1))";
    let with = |change: fn(&mut Vec<Vec2>)| {
        move |form: &mut Form| {
            if let Form::Polygon(points) = form {
                change(points)
            }
        }
    };
    assert_becomes(square, with(|points| points[1].x += 2.0), &square.replace("9.0", "11.0"));
    assert_becomes(square, with(|points| _ = points.remove(0)), &square.replace("(0, 0), ", ""));
    assert_becomes(
        square,
        with(|points| points.insert(1, Vec2::new(5.0, -3.0))),
        &square.replace("(9.0", "(4, -4), (9.0"),
    );
}

#[test]
fn an_anchored_bar_with_no_image_grows_at_the_dragged_end_alone() {
    let level = r#"Level(sprites: {"bar": (anchor: Left, collider: Box(size: (50, 10)))})"#;
    assert_eq!(edited(level, |draft| reshape(draft, "bar", edges(0.0, 8.0))), level.replace("50", "58"));
}

#[test]
fn an_inherited_collider_gets_a_local_override() {
    let level = "Level(sprites: {\r\n  \"base\": (collider: Box(size: (8, 8))),\r\n  \"heir\": (\r\n    like: \"base\", // so\r\n  ),\r\n})";
    let wanted = level.replace("// so\r\n", "// so\r\n    collider: Box(size: (10, 8)),\r\n");
    assert_eq!(edited(level, |draft| reshape(draft, "heir", edges(-1.0, 1.0))), wanted);
}

#[test]
fn an_animation_keeps_its_own_collider_and_an_heir_gets_a_copy_of_the_animation() {
    let level = r#"Level(place: [(sprite: "ship")], sprites: {
        "ship": (image: "ship.png", collider: Circle(), animations: {"duck": (frames: [0], collider: Box())}),
        "heir": (like: "ship"),
    })"#;
    let text = edited(level, |draft| {
        reshape(draft, "heir", edges(1.0, 0.0));
        reshape(draft, "ship", edges(2.0, 0.0));
    });
    let copy = r#"like: "ship", animations: { "duck": (frames: [0], collider: Box(trim: (left: 1))) }"#;
    assert_eq!(text, level.replace("Box()", "Box(trim: (left: 2))").replace(r#"like: "ship""#, copy));
}

#[test]
fn an_edit_after_which_the_level_would_not_load_is_refused() {
    let (_folder, mut draft) = open(r#"Level(sprites: {"ship": (image: "ship.png", collider: Box())})"#);
    let refusal = draft.apply(collider(&draft, "ship").rewrite("Box(trim: (left: 100))").unwrap()).unwrap_err();
    assert!(refusal.message.contains("leaves nothing"), "{refusal}");
    assert!(draft.unsaved_files().is_empty());
}

const COINS: &str = r#"Level(
    sprites: {"coin": ()},
    place: [
        (sprite: "coin", at: ("100 + 5", 20)), // first
        (sprite: "coin", count: 2, at: ("i", "i")),
        (sprite: "coin"),
    ],
)"#;

#[test]
fn an_expression_is_never_replaced() {
    let text = edited(COINS, |draft| {
        draft.apply(placed(draft, 0).move_to(Vec2::new(7.0, 8.0)).unwrap()).unwrap();
        assert!(placed(draft, 1).move_to(Vec2::ONE).unwrap_err().message.contains("expressions"));
    });
    assert_eq!(text, COINS.replace("20", "8"));
}

#[test]
fn placements_are_copied_deleted_and_added_by_the_line() {
    let text = edited(COINS, |draft| {
        draft.apply(placed(draft, 1).delete().unwrap()).unwrap();
        draft.apply(placed(draft, 1).copy_to(Vec2::ONE).unwrap()).unwrap();
    });
    let wanted = COINS.replace(r#", count: 2, at: ("i", "i")"#, "").replace("\"),\n    ]", "\", at: (1, 1)),\n    ]");
    assert_eq!(text, wanted);

    let text =
        edited("Level(\n\tsprites: {\"coin\": ()}\n)", |draft| draft.apply(draft.placing("coin", Vec2::X)).unwrap());
    assert_eq!(text, "Level(\n\tsprites: {\"coin\": ()},\n\tplace: [\n\t\t(sprite: \"coin\", at: (1, 0)),\n\t]\n)");
}

#[test]
fn a_character_moves_about_its_grid() {
    let level =
        |rows| format!(r#"Level(sprites: {{"a": ()}}, legend: {{'ż': "a", '#': "a"}}, maps: [Grid(rows: {rows})])"#);
    let text = edited(&level(r#"["ż #", "ż"]"#), |draft| {
        let wall = placed(draft, 1);
        assert!(wall.move_to(wall.position() - Vec2::X * 64.0).is_err(), "that cell is taken");
        assert!(wall.move_to(wall.position() + Vec2::Y * 64.0).is_err(), "that is no cell");
        draft.apply(wall.move_to(wall.position() + Vec2::Y * 30.0).unwrap()).unwrap();
        draft.apply(placed(draft, 0).copy_to(Vec2::ZERO).unwrap()).unwrap();
        draft.apply(placed(draft, 0).delete().unwrap()).unwrap();
    });
    assert_eq!(text, level(r#"[" ż ", "ż #"]"#));
}
