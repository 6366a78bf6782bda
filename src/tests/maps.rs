use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{Affine2, IVec2, Vec2, Vec4};

use super::*;
use crate::assets::Map;
use crate::assets::map::{Content, Object};
use crate::collision::{Aabb, Transform};

fn layer(data: &str) -> String {
    format!(r#"<layer width="2" height="2"><data {data}</data></layer>"#)
}

fn load(shelf: &Shelf, text: &str) -> Result<Arc<Map>, Problem> {
    shelf.library.map(&Files::disk(), &shelf.put("a.tmx", text).path("a.tmx"))
}

/// The cells of the first layer whose feet lie near `area`.
fn cells_near(map: &Map, area: Aabb) -> Vec<IVec2> {
    let Content::Cells(cells) = &map.layers[0].content else { panic!("not a tile layer") };
    let mut found = Vec::new();
    cells.near(&map.grid, &area, |cell| {
        assert_eq!(cells.get(cell.slot), Some(cell));
        found.push(cell.at);
    });
    found
}

fn all_cells(map: &Map) -> Vec<IVec2> {
    cells_near(map, Aabb::around(Vec2::ZERO, Vec2::splat(1e9)))
}

fn objects(map: &Map) -> &[Object] {
    let Content::Objects { objects, .. } = &map.layers[0].content else { panic!("not an object layer") };
    objects
}

#[test]
fn every_encoding_gives_the_same_cells() {
    let bytes = [0_u32, 1, 2, 0].map(u32::to_le_bytes).concat();
    let base64 =
        |name, bytes: &[u8]| format!(r#"encoding="base64" compression="{name}"> {} "#, BASE64_STANDARD.encode(bytes));
    let encodings = [
        r#"><tile/><tile gid="1"/><tile gid="2"/><tile/>"#.into(),
        "encoding=\"csv\">\n0,1,\r\n2,0\n".into(),
        base64("", &bytes),
        base64("zlib", &zlib(&bytes)),
        base64("gzip", &gzip(&bytes)),
        base64("zstd", &zstd::encode_all(&bytes[..], 1).unwrap()),
    ];
    for data in encodings {
        assert_eq!(all_cells(&load(&shelf(), &tmx("", &layer(&data))).unwrap()), [IVec2::X, IVec2::Y], "{data}");
    }
}

#[test]
fn each_orientation_puts_its_cells_where_tiled_does() {
    let staggered = r#"orientation="hexagonal" hexsidelength="8" staggeraxis="x" staggerindex="even""#;
    for (attributes, feet) in [
        ("", [(0, 16), (16, 16), (0, 32), (16, 32)]),
        (r#"orientation="isometric""#, [(8, 16), (16, 24), (0, 24), (8, 32)]),
        (r#"orientation="staggered""#, [(0, 16), (16, 16), (8, 24), (24, 24)]),
        (staggered, [(0, 24), (12, 16), (0, 40), (12, 32)]),
        (r#"orientation="oblique" skewx="4""#, [(4, 16), (20, 16), (8, 32), (24, 32)]),
    ] {
        let map = load(&shelf(), &tmx(attributes, &layer(r#"encoding="csv">1,1,1,1"#))).unwrap();
        for (cell, foot) in all_cells(&map).into_iter().zip(feet.map(|foot| IVec2::from(foot).as_vec2())) {
            assert_eq!(map.grid.foot(cell), foot, "{attributes}: {cell}");
            assert!(cells_near(&map, Aabb::around(foot, Vec2::ZERO)).contains(&cell), "{attributes}: {cell}");
        }
    }
}

#[test]
fn hexagons_of_an_odd_size_lie_as_in_the_version_of_tiled_that_saved_them() {
    for (version, size, feet) in [
        ("1.8.2", 33, [(0, 32), (16, 53)]),
        ("2018.07.19", 33, [(0, 32), (16, 53)]),
        ("1.10.0", 32, [(0, 32), (16, 53)]),
        ("1.10.1", 33, [(0, 33), (16, 55)]),
        ("1.12.0", 32, [(0, 31), (16, 52)]),
    ] {
        let cells = format!(r#"orientation="hexagonal" hexsidelength="11" tilewidth="{size}" tileheight="{size}""#);
        let map = load(&shelf(), &format!(r#"<map version="1.10" tiledversion="{version}" {cells}/>"#)).unwrap();
        assert_eq!(
            [IVec2::ZERO, IVec2::Y].map(|cell| map.grid.foot(cell).as_ivec2()),
            feet.map(IVec2::from),
            "{version}"
        );
    }
}

/// The values are measured in pictures from `tmxrasterizer`.
#[test]
fn diamonds_of_an_odd_size_are_rounded_as_tiled_exports_them() {
    for (width, height, feet) in [
        (15, 8, [(8, 8), (16, 12), (1, 12), (8, 16)]),
        (16, 9, [(8, 10), (16, 14), (0, 14), (8, 19)]),
        (13, 7, [(7, 8), (14, 11), (1, 11), (7, 15)]),
        (11, 11, [(6, 12), (12, 17), (1, 17), (6, 23)]),
    ] {
        let text = tmx(r#"orientation="isometric""#, &layer(r#"encoding="csv">1,1,1,1"#));
        let text =
            text.replace(r#"tilewidth="16" tileheight="16""#, &format!(r#"tilewidth="{width}" tileheight="{height}""#));
        let map = load(&shelf(), &text).unwrap();
        let Content::Cells(cells) = &map.layers[0].content else { panic!("not a tile layer") };
        let drawn = all_cells(&map).into_iter().map(|cell| cells.drawn_foot(&map.grid, cell).as_ivec2().into());
        assert_eq!(drawn.collect::<Vec<(i32, i32)>>(), feet, "{width} x {height}");
    }
}

#[test]
fn an_infinite_map_may_be_sparse_and_reach_behind_the_origin() {
    let chunk = |x, y| format!(r#"<chunk x="{x}" y="{y}" width="2" height="1">0,1</chunk>"#);
    let data = format!(r#"encoding="csv">{}{}{}"#, chunk(60_000, 60_000), chunk(-17, -1), chunk(500, -1));
    let map = load(&shelf(), &tmx(r#"infinite="1""#, &(layer(&data) + &layer(r#"encoding="csv">"#)))).unwrap();
    assert_eq!(all_cells(&map), [IVec2::new(-16, -1), IVec2::new(501, -1), IVec2::new(60_001, 60_000)]);
    assert_eq!(cells_near(&map, Aabb { min: Vec2::splat(-300.0), max: Vec2::new(0.0, 1e6) }), [IVec2::new(-16, -1)]);
}

#[test]
fn shapes_agree_with_the_picture_in_all_eight_flips() {
    for flags in 0..8_u32 {
        let map = load(&shelf(), &tmx("", &layer(&format!(r#"encoding="csv">{},0,0,0"#, flags << 29 | 1)))).unwrap();
        // As the TMX specification has it: swap the axes, then flip x, then flip y.
        let mut expected = Vec2::new(-4.0, -6.0);
        if flags & 1 != 0 {
            expected = Vec2::new(expected.y, expected.x);
        }
        expected *= Vec2::new(if flags & 4 != 0 { -1.0 } else { 1.0 }, if flags & 2 != 0 { -1.0 } else { 1.0 });
        expected += Vec2::new(8.0, -8.0);

        let transform @ Transform { position, scale, angle_deg } = map.stamps[0].transform;
        let picture = Affine2::from_scale_angle_translation(scale, angle_deg.to_radians(), position);
        assert!(picture.transform_point2(Vec2::new(-4.0, -6.0)).abs_diff_eq(expected, 1e-4), "{flags:03b}");
        assert_eq!(map.tiles[0].shapes[0].1.bounds(&transform).centre(), expected, "{flags:03b}");
    }
}

#[test]
fn a_tile_object_can_be_flipped_diagonally_too() {
    let object =
        format!(r#"<objectgroup><object gid="{}" x="0" y="64" width="32" height="16"/></objectgroup>"#, 1 << 29 | 1);
    let map = load(&shelf(), &tmx("", &object)).unwrap();
    let Object { shapes, transform, .. } = &objects(&map)[0];
    assert_eq!(shapes[0].1.bounds(transform), Aabb { min: Vec2::new(0.0, 32.0), max: Vec2::new(4.0, 48.0) });
}

#[test]
fn groups_pass_on_their_settings() {
    let inner = r##"<layer name="moss" class="soft" offsetx="1" opacity="0.5" parallaxx="0.5"/>"##;
    let group =
        format!(r##"<group name="back" offsetx="2" tintcolor="#ff0000" parallaxx="0.5" visible="0">{inner}</group>"##);
    let map = load(&shelf(), &tmx("", &group)).unwrap();
    let layer = &map.layers[0];
    assert_eq!(layer.tags, ["back", "moss", "soft"]);
    assert_eq!(
        (layer.offset.x, layer.parallax.x, layer.tint.with_w(layer.opacity), layer.visible),
        (3.0, 0.25, Vec4::new(1.0, 0.0, 0.0, 0.5), false)
    );
}

#[test]
fn animated_tiles_keep_time() {
    let map = load(&shelf(), &tmx("", &layer(r#"encoding="csv">2,0,0,0"#))).unwrap();
    let colors = [0.0, 0.099, 0.1, 0.499, 0.5].map(|seconds| pixels(map.tiles[0].frame_at(seconds))[0]);
    assert_eq!(colors, [BLUE, BLUE, RED, RED, BLUE]);
}

#[test]
fn objects_stand_where_tiled_shows_them() {
    let group = r#"<objectgroup>
        <object gid="2" x="32" y="32" width="16" height="16"/>
        <object x="32" y="32" width="16" height="16"/>
        <object x="32" y="32" width="16" height="8" rotation="90"/>
        <object gid="2" x="32" y="32" width="32" height="8"/>
        <object x="32" y="32" width="40" height="20"><ellipse/></object>
        <object x="32" y="32"><polygon points="0,0 -8,0 0,-4"/></object>
        <object x="32" y="32"><polygon points="0,0 20,20 20,0 0,20"/></object>
    </objectgroup>"#;
    let map = load(&shelf(), &tmx("", group)).unwrap();
    let expected = [
        [32, 16, 48, 32],
        [32, 32, 48, 48],
        [24, 32, 32, 48],
        [32, 24, 64, 32],
        [32, 32, 72, 52],
        [24, 28, 32, 32],
        [32, 32, 52, 52],
    ];
    for (index, (object, expected)) in objects(&map).iter().zip(expected).enumerate() {
        let Aabb { min, max } = object.shapes[0].1.bounds(&object.transform);
        let crosses_itself = index == 6;
        let error = (Vec4::from((min, max)) - glam::IVec4::from(expected).as_vec4()).abs().max_element();
        assert!(error <= f32::from(crosses_itself), "{index}: {min} to {max}");
    }
}

#[test]
fn an_object_takes_from_its_template_and_its_tile() {
    let shelf = shelf();
    let property = |name, kind, value| {
        format!(r#"<properties><property name="{name}" type="{kind}" value="{value}"/></properties>"#)
    };
    let template = format!(r#"<object gid="7" width="32" height="32">{}</object>"#, property("lit", "bool", "true"));
    shelf.put("art/lamp.tx", format!(r#"<template><tileset firstgid="7" source="set.tsx"/>{template}</template>"#));
    let object =
        format!(r#"<object template="art/lamp.tx" x="0" y="32">{}</object>"#, property("heat", "float", "0.1"));
    let map = load(&shelf, &tmx("", &format!("<objectgroup>{object}</objectgroup>"))).unwrap();
    let object = &objects(&map)[0];
    assert_eq!(
        (&*object.class, object.transform.position, object.transform.scale),
        ("corner", Vec2::splat(16.0), Vec2::splat(2.0))
    );
    assert_eq!(object.properties, [("heat".into(), 3.0), ("lit".into(), 1.0), ("heat".into(), 0.1)]);
}

#[test]
fn a_map_is_read_again_when_a_file_behind_it_changes() {
    let (shelf, text) = (shelf(), tmx("", &layer(r#"encoding="csv">1,0,0,0"#)));
    let first = load(&shelf, &text).unwrap();
    assert!(Arc::ptr_eq(&first, &load(&shelf, &text).unwrap()));
    shelf.put("art/set.png", png(16, &[GREEN; 256]));
    assert_eq!(pixels(&load(&shelf, &text).unwrap().tiles[0].frame)[0], GREEN);
}

#[test]
fn mistakes_name_the_file_and_its_line() {
    let shelf = shelf();
    let good = tmx("", &layer(r#"encoding="csv">1,1,1,1"#));
    refused(load(&shelf, &good.replace("set.tsx", "sett.tsx")), &["a.tmx", "line 2", "sett.tsx", "did you mean"]);
    refused(load(&shelf, &good.replace("1,1,1,1", "1,1,1")), &["line 3", "fewer tiles"]);
    refused(load(&shelf, &good.replace("1,1,1,1", "1,1,1,9")), &["line 3", "`set` has no tile 8"]);
    refused(load(&shelf, &good[..good.len() - 9]), &["a.tmx", "cut short"]);
    refused(load(&shelf, r#"{ "type": "map" }"#), &["JSON", "Save As"]);
    refused(load(&shelf, &good.replace("<layer", r#"<layer mode="multiplied""#)), &["line 3", "`multiply`"]);
    refused(load(&shelf, TILESET), &["not a Tiled map"]);
    shelf.put("art/set.tsx", TILESET.replace("set.png", "gone.png"));
    refused(load(&shelf, &good), &["a.tmx", "set.tsx", "line 2", "gone.png"]);
}

#[test]
fn limits_are_met_before_the_memory_is_taken() {
    let shelf = shelf();
    let check = |layers: &str, words: &[&str]| refused(load(&shelf, &tmx("", layers)), words);
    let bomb = BASE64_STANDARD.encode(zstd::encode_all(std::io::Read::take(std::io::repeat(0), 300 << 20), 1).unwrap());
    check(&layer(&format!(r#"encoding="base64" compression="zstd">{bomb}"#)), &["line 3", "more tiles"]);
    check(&layer(r#"encoding="csv">0"#).replace("\"2\"", "\"4097\""), &["line 3", "16777216 cells"]);
    check(&("<group>".repeat(40) + &"</group>".repeat(40)), &["limit of 32"]);
    check(r#"<group parallaxx="100"><layer parallaxx="100"/></group>"#, &["parallax", "limit of 1000"]);
    check(r#"<objectgroup><object x="2000000"/></objectgroup>"#, &["1000000 px"]);
    check(
        &format!(r#"<objectgroup><object><polygon points="{}"/></object></objectgroup>"#, "1,1 ".repeat(4097)),
        &["4096 points"],
    );
}

#[test]
fn a_damaged_map_is_refused_or_sound() {
    let shelf = shelf();
    let objects = r#"<objectgroup><object gid="1" x="3" y="9" width="9"/><object x="1" rotation="30"><polyline points="0,0 9,1 3,3"/></object></objectgroup>"#;
    let text =
        tmx(r#"orientation="hexagonal" hexsidelength="8""#, &(layer(r#"encoding="csv">1,2,0,536870913"#) + objects));
    for bytes in mutations(text.as_bytes(), 1500) {
        match shelf.library.map(&Files::disk(), &shelf.put("a.tmx", bytes).path("a.tmx")) {
            Ok(map) => assert!(map.stamps.iter().all(|stamp| stamp.transform.position.is_finite())),
            Err(problem) => assert!(!problem.message.contains(PANICKED), "{problem}"),
        }
    }
}
