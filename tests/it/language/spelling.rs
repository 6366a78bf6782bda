//! The many ways to write and save one level. The `ron` crate is the judge of what is RON, and of what it means.

use std::collections::BTreeMap;
use std::fs;

use duszek::assets::Library;
use duszek::source::Files;
use duszek::{Playthrough, Project};
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde::Deserialize;

use super::state;
use crate::program::{duszek, outcome};
use crate::support::{Folder, GAMES, shipped};

const LEVEL: &str = r#"Level(
    // Zażółć gęślą jaźń.
    title: "Łódź podwodna",
    size: (200, 200),
    assets: "moje obrazki",
    include: ["wspólne części.ron"],
    vars: { "życia": 3 },
    sprites: {
        "żółta łódź": (like: "łódź", image: "łódź 1.svg", collider: Circle(radius: 8), velocity: (200, 0), rules: [
            (on: After(0.1), when: "count('żółta łódź') == 2
                && życia > 0", do: [Add("życia", -1), Log("zostało
{życia}")]),
        ]),
    },
    place: [(sprite: "żółta łódź", count: 2, at: (200, "i * 10"))],
)
"#;

type Save<'a> = &'a dyn Fn(&str) -> Vec<u8>;

#[test]
fn a_level_gives_the_same_game_however_it_is_saved_and_wherever_it_is_run_from() {
    let utf_16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| format!("\u{FEFF}{text}").encode_utf16().flat_map(bytes).collect();
    let ways: [(&str, Save); 13] = [
        ("as it is", &|text| text.into()),
        ("a byte order mark", &|text| format!("\u{FEFF}{text}").into()),
        ("CRLF", &|text| text.replace('\n', "\r\n").into()),
        ("UTF-16 LE and CRLF", &|text| utf_16(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
        ("UTF-16 BE", &|text| utf_16(text, u16::to_be_bytes)),
        ("a header", &|text| format!("#![enable(implicit_some, unwrap_variant_newtypes)]\n{text}").into()),
        ("no name", &|text| text.replace("Level(", "(").into()),
        ("Some", &|text| text.replace("Circle(radius: 8)", "Some(Circle(radius: Some(8)))").into()),
        ("named structs", &|text| text.replace("(on:", "Rule(on:").replace("(like:", "Sprite(like:").into()),
        ("decimals", &|text| text.replace("200", "200.0").replace("count: 2", "count: 2.0").into()),
        ("tabs", &|text| text.replace("    ", "\t").into()),
        ("spaces that do not break", &|text| text.replace("    ", "\u{A0}").into()),
        ("no last line end", &|text| text.trim_end().into()),
    ];
    let mut first = None;
    for (index, (way, save)) in ways.into_iter().enumerate() {
        let folder = Folder::new();
        let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16"><circle r="9"/></svg>"#;
        folder.write("moja gra/moje obrazki/łódź 1.svg", svg);
        folder.write("moja gra/wspólne części.ron", save(r#"Level(sprites: { "łódź": (spin: 200) })"#));
        let whole = folder.write("moja gra/głębia.ron", save(LEVEL));
        let starts =
            [("", "moja gra/głębia.ron"), ("moja gra", "głębia.ron"), ("moja gra/moje obrazki", "../głębia.ron")];
        let (from, level) = starts.get(index % 4).copied().unwrap_or(("moja gra", whole.to_str().unwrap()));
        let game =
            outcome(duszek().current_dir(folder.path(from)).args(["run", level, "--ticks", "9", "--state", "-"]));
        assert_eq!((game.0, &*game.2), (0, "zostało\n2\nzostało\n1\n"), "{way}");
        assert_eq!(first.get_or_insert(game.1.clone()), &game.1, "{way}");
    }
}

#[test]
fn the_shipped_games_are_ron() {
    for game in GAMES {
        let text = fs::read_to_string(shipped(&format!("levels/{game}.ron"))).unwrap();
        ron::from_str::<ron::Value>(&text).unwrap_or_else(|error| panic!("{game}: {error}"));
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Level {
    vars: Option<BTreeMap<String, f64>>,
    #[serde(rename = "sprites")]
    _sprites: Option<ron::Value>,
    place: Option<Vec<Place>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Place {
    #[serde(rename = "sprite")]
    _sprite: String,
    name: Option<String>,
    at: Option<(f32, f32)>,
}

const NUMBERS: &str = "0 -0 7 +7 -12 1.5 -.25 5. 1e3 1E-2 2.5e+2 1_000 0.000_1 007 123456.789 1e-320";
const TEXTS: [&str; 10] = [
    r#""plain""#,
    r#""gęś // no /* comment""#,
    r#""\"\\\n\t\r\0\'""#,
    r#""\u{17C}\x41\u{1F600}""#,
    r#"r"raw \n""#,
    r###"r##"a "# b"##"###,
    "\"two\nlines\"",
    r#""( [ { , : ' #""#,
    r#""\\""#,
    r#"" ""#,
];
const GAPS: [&str; 8] = ["", "", " ", "\n", "\t\r\n", "// ) \" \n", "/* ] /* ' */ */", "\u{2028}"];

/// A level's tokens, in any of the ways that RON allows.
fn tokens(pick: &mut impl FnMut(usize) -> usize) -> Vec<&'static str> {
    let numbers: Vec<_> = NUMBERS.split(' ').collect();
    let mut template = String::from(["Level ( ", "( ", "#![enable(implicit_some)] Level ( "][pick(3)]);
    template += "vars : { T : N , T : N ; } , sprites : { \"s\" : ( ) ; } , place : [ ";
    for _ in 0..pick(3) {
        template += ["( sprite : \"s\" , ", "Place ( r#sprite : r\"s\" , "][pick(2)];
        template += ["name : T , ", "name : None , ", "name : Some ( T ) , "][pick(3)];
        template += ["at : ( N , N ; ) ; ) , ", "at : Some ( ( N , N ) ) ) , "][pick(2)];
    }
    let mut text = pick(TEXTS.len());
    let token = |word: &'static str| match word {
        "N" => numbers[pick(numbers.len())],
        "T" => {
            text += 1;
            TEXTS[text % TEXTS.len()]
        }
        ";" => [",", ""][pick(2)],
        word => word,
    };
    (template + "] ; )").leak().split(' ').map(token).filter(|token| !token.is_empty()).collect()
}

#[test]
fn we_read_what_the_ron_crate_reads_and_refuse_what_it_refuses() {
    let mut rng = Pcg32::seed_from_u64(1);
    let mut pick = |limit: usize| rng.next_u32() as usize % limit;
    let oracle = ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
    let mut verdicts = [0; 2];
    for round in 0..3000 {
        let mut tokens = tokens(&mut pick);
        // Two thirds of them lose or gain a sign.
        let signs: Vec<_> = (0..tokens.len()).filter(|&index| "()[]{},:".contains(tokens[index])).collect();
        let place = signs[pick(signs.len())];
        match round % 3 {
            1 => tokens[place] = " ",
            2 => tokens.insert(place, tokens[signs[pick(signs.len())]]),
            _ => {}
        }
        let text: String = tokens.iter().flat_map(|token| [*token, GAPS[pick(GAPS.len())]]).collect();
        let path = "level.ron".as_ref();
        let ours = Project::load(&Files::built_in().overlaid(path, &text), &Library::default(), path);
        match (oracle.from_str::<Level>(&text), ours.project) {
            (Ok(level), Some(project)) => {
                let state = state(&Playthrough::new(project, 0, &[]));
                let vars: BTreeMap<String, f64> = serde_json::from_value(state["vars"].clone()).unwrap();
                assert_eq!(vars, level.vars.unwrap(), "{text}");
                let (entities, place) = (state["entities"].as_array().unwrap(), level.place.unwrap());
                assert_eq!(entities.len(), place.len(), "{text}");
                for (entity, place) in entities.iter().zip(place) {
                    let at = ["x", "y"].map(|axis| entity[axis].as_f64().unwrap() as f32);
                    assert_eq!((entity["name"].as_str(), Some(at.into())), (place.name.as_deref(), place.at), "{text}");
                }
                verdicts[0] += 1;
            }
            (Err(_), None) => verdicts[1] += 1,
            (Ok(_), None) => panic!("only we refuse\n{text}\n{}", ours.diagnostics[0]),
            // `Some` means nothing here, so it may stand anywhere, and end in a comma.
            (Err(error), Some(_)) => assert!(round % 3 != 0 && text.contains("Some"), "only we read\n{text}\n{error}"),
        }
    }
    assert!(verdicts.iter().all(|&count| count >= 1000), "{verdicts:?}");
}
