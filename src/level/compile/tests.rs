//! A level's `tests`, and the input events that they share with input files.

use rustc_hash::FxHashSet;

use super::values::{COORDINATE, flag, inside};
use super::{Compiler, Context, cost, expectation};
use crate::expr;
use crate::level::{Condition, Game, InputEvent, RECORDING_VERSION, Script, Test};
use crate::source::ron::{Kind, Node};
use crate::source::{Problem, Severity, Span};

const DEFAULT_TICKS: u64 = 60;
/// A day of play. A test of more would look like a hang.
const MOST_TICKS: u64 = 24 * 60 * 60 * 60;

/// Far more than a doubt takes, since each costs a search among all the names, and then among all the levels.
const DOUBT_COST: usize = 16 << 10;

/// A name in a test that its own level lacks. The test may have gone on to another by the time it is used.
pub enum Doubt {
    Action(String),
    Condition(String),
}

impl Doubt {
    pub fn is_settled_by(&self, game: &Game) -> bool {
        match self {
            Self::Action(name) => game.names.controls.get(name).is_some(),
            Self::Condition(text) => expectation(game, text).is_ok(),
        }
    }
}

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
        node.spend(cost::SPRITE_COST)?;
        let [name, seed, vars, place, input, hold, until, ticks, expect] =
            node.fields(["name", "seed", "vars", "place", "input", "hold", "until", "ticks", "expect"])?;
        let place = place.into_iter().flat_map(Node::list);
        let place = place.filter_map(|node| self.placement(node, &Context::default(), false)).collect();
        let var = |(name, key, value): (std::borrow::Cow<str>, Node, Node)| {
            let value = if value.kind() == Kind::Word { value.flag().map(f64::from) } else { value.number() };
            key.check(self.game.names.var(&name)).map(|index| index as usize).zip(value)
        };
        let vars = vars.into_iter().flat_map(|map| map.entries(Node::text)).filter_map(var).collect();

        let mut script = events(input, |node| self.test_action(node));
        script.seed = seed.and_then(|node| node.whole(0..=u64::MAX));
        let ticks = ticks.and_then(|node| node.whole(0..=MOST_TICKS)).unwrap_or(DEFAULT_TICKS);
        input.inspect(|&list| idle_input(list, ticks));
        let hold = hold.into_iter().flat_map(|map| map.entries(Node::text));
        let hold = hold.filter_map(|(_, key, value)| self.test_action(key).zip(self.condition(value))).collect();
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
            ticks,
            hold,
            until: until.and_then(|node| self.condition(node)),
            expect: expect.one_or_list().filter_map(|node| self.condition(node)).collect(),
        })
    }

    fn test_action(&mut self, node: Node) -> Option<String> {
        let name = node.text()?.into_owned();
        if let Err(problem) = self.game.names.control(&name) {
            self.doubt(node, node.span(), Doubt::Action(name.clone()), problem);
        }
        Some(name)
    }

    fn condition(&mut self, node: Node) -> Option<Condition> {
        let text = inside(node, |text| expr::parse(text).map(|_| text.to_owned()))?;
        if let Err(mistake) = expectation(&self.game, &text) {
            self.doubt(node, node.span_inside(mistake.range), Doubt::Condition(text.clone()), mistake.problem);
        }
        Some(Condition { text, span: node.span() })
    }

    fn doubt(&mut self, node: Node, span: Span, doubt: Doubt, problem: Problem) {
        if self.exits.is_empty() {
            node.document().report(Severity::Error, span, problem);
        } else if node.spend(DOUBT_COST).is_some() {
            self.doubts.push((doubt, self.game.sources.error(span, problem)));
        }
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
    let [list, version, seed, saved] = root.fields(["events", "version", "seed", "saved"])?;
    // Only a recording has a version, and nobody writes one by hand.
    list.filter(|_| version.is_none()).inspect(|&list| idle_input(list, u64::MAX));
    let saved = saved.into_iter().flat_map(|map| map.entries(Node::text));
    Some(Script {
        seed: seed.and_then(|node| node.whole(0..=u64::MAX)),
        saved: saved.filter_map(|(name, _, value)| Some((name.into_owned(), value.number()?))).collect(),
        ..events(list, |node| node.text().filter(|name| node.check(known(name)).is_some()).map(String::from))
    })
}

fn events(list: Option<Node>, mut action: impl FnMut(Node) -> Option<String>) -> Script {
    let mut script = Script::default();
    for node in list.into_iter().flat_map(Node::list) {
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
            press.and_then(&mut action).map(InputEvent::Press),
            release.and_then(&mut action).map(InputEvent::Release),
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

/// Warns of a press that does nothing: its action is already down, or it comes after the last of `ticks`.
fn idle_input(list: Node, ticks: u64) {
    let tick = |event: &Node| event.field("tick").and_then(|tick| tick.present()?.whole(0..=u64::MAX)).unwrap_or(0);
    let (mut events, mut down): (Vec<_>, _) = (list.children().collect(), FxHashSet::default());
    events.sort_by_cached_key(tick);
    for event in events {
        let [press, release] = ["press", "release"].map(|field| event.field(field).and_then(Node::present));
        let problem = match press.and_then(Node::text) {
            Some(_) if tick(&event) >= ticks => Some(
                Problem::new(format!("the test's {ticks} ticks are over before this press")).help("raise its `ticks`"),
            ),
            Some(action) if !down.insert(action.clone()) => Some(
                Problem::new("this action is still down, so it is not pressed again")
                    .help(format!("put `release: \"{action}\"` in an event between the two presses")),
            ),
            _ => None,
        };
        press.zip(problem).into_iter().for_each(|(press, problem)| press.warn(problem));
        release.and_then(Node::text).inspect(|action| _ = down.remove(action));
    }
}
