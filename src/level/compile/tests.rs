//! A level's `tests`, and the input events that they share with input files.

use super::values::{COORDINATE, flag, inside};
use super::{Compiler, Context};
use crate::level::{Condition, InputEvent, RECORDING_VERSION, Script, Test};
use crate::source::Problem;
use crate::source::ron::{Kind, Node};

const DEFAULT_TICKS: u64 = 60;
/// A day of play. A test of more would look like a hang.
const MOST_TICKS: u64 = 24 * 60 * 60 * 60;

impl<'a> Compiler<'a> {
    /// An included file's tests were written for that file alone.
    pub fn own_tests(&self) -> Vec<Node<'a>> {
        let own = self.level.0.last().and_then(|root| root.field("tests")?.present());
        own.into_iter().flat_map(Node::list).collect()
    }

    pub fn tests(&mut self) {
        for (index, node) in self.own_tests().into_iter().enumerate() {
            let test = self.test(node, index);
            self.game.tests.extend(test);
        }
    }

    fn test(&mut self, node: Node<'a>, index: usize) -> Option<Test> {
        let [name, seed, vars, place, input, hold, until, ticks, expect] =
            node.fields(["name", "seed", "vars", "place", "input", "hold", "until", "ticks", "expect"])?;
        let place = place.into_iter().flat_map(Node::list);
        let place = place.filter_map(|node| self.placement(node, &Context::default(), false)).collect();
        let var = |(name, key, value): (std::borrow::Cow<str>, Node, Node)| {
            let value = if value.kind() == Kind::Word { value.flag().map(f64::from) } else { value.number() };
            key.check(self.game.names.var(&name)).map(|index| index as usize).zip(value)
        };
        let vars = vars.into_iter().flat_map(|map| map.entries(Node::text)).filter_map(var).collect();

        // What it presses and expects may belong to a level that it goes on to, and then only playing it can tell.
        let may_leave = !self.exits.is_empty();
        let known = |action: &str| if may_leave { Ok(()) } else { self.game.names.control(action).map(drop) };
        let mut script = events(input, known);
        script.seed = seed.and_then(|node| node.whole(0..=u64::MAX));
        let condition = |node: Node| {
            let check = |text: &str| match may_leave {
                true => crate::expr::parse(text).map(drop),
                false => super::expectation(&self.game, text).map(drop),
            };
            inside(node, check).and(node.text()).map(|text| Condition { text: text.into_owned(), span: node.span() })
        };
        let hold = hold.into_iter().flat_map(|map| map.entries(Node::text));
        let hold = hold.filter_map(|(action, key, value)| {
            key.check(known(&action)).and(Some(action.into()).zip(condition(value)))
        });
        let expect = node.require(expect.or(until), "expect: \"score == 10\"")?;
        if expect.one_or_list().next().is_none() {
            return expect.error(Problem::new("this test expects nothing").help("write `expect: \"score == 10\"`"));
        }
        Some(Test {
            name: name.and_then(Node::text).map_or_else(|| format!("test {}", index + 1), String::from),
            span: node.span(),
            vars,
            place,
            script,
            ticks: ticks.and_then(|node| node.whole(0..=MOST_TICKS)).unwrap_or(DEFAULT_TICKS),
            hold: hold.collect(),
            until: until.and_then(condition),
            expect: expect.one_or_list().filter_map(condition).collect(),
        })
    }
}

/// Reads an input file's `Input(...)`. `known` says whether an action exists.
pub fn script(root: Node, known: impl Fn(&str) -> Result<(), Problem>) -> Option<Script> {
    if !matches!(root.name(), "" | "Input") {
        return root
            .expected("`Input(...)`", "an input file looks like `Input(events: [(tick: 0, press: \"right\")])`");
    }
    if let Some(version) = root.field("version")
        && version.whole(1..=u64::MAX)? > RECORDING_VERSION
    {
        let problem = Problem::new(format!("this Duszek reads recordings up to version {RECORDING_VERSION}"));
        return version.error(problem.help("replay it with the newer Duszek that made it"));
    }
    let [list, _, seed, saved] = root.fields(["events", "version", "seed", "saved"])?;
    let saved = saved.into_iter().flat_map(|map| map.entries(Node::text));
    Some(Script {
        seed: seed.and_then(|node| node.whole(0..=u64::MAX)),
        saved: saved.filter_map(|(name, _, value)| Some((name.into_owned(), value.number()?))).collect(),
        ..events(list, known)
    })
}

fn events(list: Option<Node>, known: impl Fn(&str) -> Result<(), Problem>) -> Script {
    let mut script = Script::default();
    let action = |node: Node| node.text().filter(|name| node.check(known(name)).is_some()).map(String::from);
    for node in list.into_iter().flat_map(Node::list).take_while(|node| !node.document().is_swamped()) {
        let Some([tick, press, release, mouse, left, right, restart, hash]) =
            node.fields(["tick", "press", "release", "mouse", "stick", "right_stick", "restart", "hash"])
        else {
            continue;
        };
        let tick = tick.and_then(|node| node.whole(0..=u64::MAX)).unwrap_or(0);
        let stick = |node: Option<Node>, which| Some(InputEvent::Stick(which, node?.vector(-1.0..=1.0)?));
        let events = [
            flag(restart).then_some(InputEvent::Restart),
            mouse.and_then(|node| node.vector(COORDINATE)).map(InputEvent::Mouse),
            stick(left, 0),
            stick(right, 1),
            press.and_then(action).map(InputEvent::Press),
            release.and_then(action).map(InputEvent::Release),
        ];
        script.events.extend(events.into_iter().flatten().map(|event| (tick, event)));
        let digits = |node: Node| {
            let parsed = u64::from_str_radix(&node.text()?, 16).ok();
            parsed.or_else(|| node.expected("a hash", "it is 16 hexadecimal digits; remove it to skip this check"))
        };
        script.checks.extend(hash.and_then(digits).map(|hash| (tick, hash)));
    }
    script.events.sort_by_key(|&(tick, _)| tick);
    script.checks.sort_by_key(|&(tick, _)| tick);
    script
}
