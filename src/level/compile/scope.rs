//! What the names in an expression mean, where it stands.

use std::cell::Cell;
use std::ops::Range;

use crate::expr::{self, Form, Mistake, Syntax, Word};
use crate::level::{Expr, Game, Prop, Read, Sprite, SpriteId, Subject, TagId, Target};
use crate::source::{Problem, nearest};

/// The names that stand alone, and so cannot be a var's.
pub const GLOBALS: [&str; 5] = ["time", "dt", "time_scale", "true", "false"];
const OWNERS: [&str; 7] = ["self", "other", "parent", "mouse", "camera", "contact", "normal"];

/// Each query's name, and how it is written.
const QUERIES: [(&str, &str); 6] = [
    ("held", "held(action)"),
    ("count", "count(tag)"),
    ("overlaps", "overlaps(tag)`, `overlaps(tag, dx, dy)` or `overlaps(mouse)"),
    ("ray", "ray(tag, angle)"),
    ("distance", "distance(tag)"),
    ("angle_to", "angle_to(tag)"),
];

/// What is known where an expression stands.
#[derive(Clone, Default)]
pub struct Context {
    /// The sprite of `self`.
    pub me: Option<SpriteId>,
    /// The tag of `other`, in a rule that has one. It is [`TagId::NONE`] if the event could not be read.
    pub other: Option<TagId>,
    /// `other` was picked, not touched.
    pub picked: bool,
    /// Whether there is an `i`.
    pub counted: bool,
    /// Set once something reads `contact` or `normal`.
    pub reads_geometry: std::rc::Rc<Cell<bool>>,
}

impl Context {
    pub fn of(me: Option<SpriteId>) -> Self {
        Self { me, ..Self::default() }
    }

    pub fn scope<'a>(&'a self, game: &'a Game) -> Scope<'a> {
        Scope { game, context: self }
    }

    /// The sprite of `self`, which `what` needs.
    pub fn need_self(&self, what: &str) -> Result<SpriteId, Problem> {
        self.me.ok_or_else(|| {
            Problem::new(format!("`{what}` needs an entity, and here there is none"))
                .help("move this to a sprite's `rules`; the level can reach an entity by its tag, as in `ship.x`")
        })
    }

    /// Succeeds if there is a `contact` and a `normal`.
    fn need_contact(&self, what: &str) -> Result<(), Problem> {
        (self.other.is_some() && !self.picked).then_some(()).ok_or_else(|| {
            Problem::new(format!("`{what}` needs a contact, and here there is none"))
                .help("use it in a rule that is on `Enter`, `Touching` or `Exit`")
        })
    }

    /// The tag of `other`, which `what` needs.
    pub fn need_other(&self, what: &str) -> Result<TagId, Problem> {
        self.other.ok_or_else(|| {
            Problem::new(format!("`{what}` needs a second entity, and here there is none")).help(
                "use it in a rule that is on `Enter`, `Touching` or `Exit`, or that picks one with `other: \"tag\"`",
            )
        })
    }
}

/// A name or a query, and where it stands in its expression.
type Operand = (Range<usize>, Expr);

/// Resolves one of a test's expectations, and each name and query in it, which is shown if it fails.
pub fn expectation(game: &Game, text: &str) -> Result<(Expr, Vec<Operand>), Mistake> {
    let (syntax, context) = (expr::parse(text)?, Context::default());
    let whole = expr::resolve(&syntax, &mut context.scope(game))?;
    let (mut parts, mut open) = (Vec::new(), vec![&syntax]);
    while let Some(part) = open.pop() {
        match (expr::resolve(part, &mut context.scope(game))?, &part.form) {
            (read @ Expr::Read(_), Form::Name(..) | Form::Call(..)) => parts.push((part.range.clone(), read)),
            _ => open.extend(part.operands().iter().rev()),
        }
    }
    Ok((whole, parts))
}

pub struct Scope<'a> {
    game: &'a Game,
    context: &'a Context,
}

fn at<T>(word: &Word, result: Result<T, Problem>) -> Result<T, Mistake> {
    result.map_err(|problem| Mistake::new(&word.range, problem))
}

fn axis(field: &Word) -> Result<usize, Mistake> {
    let found = ["x", "y"].iter().position(|&axis| axis == field.text);
    at(field, found.ok_or_else(|| Problem::unknown("field", field.text, ["x", "y"])))
}

impl expr::Scope for Scope<'_> {
    type Read = Read;

    fn name(&mut self, name: &Word, field: Option<&Word>) -> Result<Read, Mistake> {
        let Some(field) = field else { return at(name, self.global(name.text)) };
        Ok(match if name.is_bare(name.text) { name.text } else { "" } {
            "mouse" => Read::Mouse(axis(field)?),
            "contact" | "normal" => {
                at(name, self.context.need_contact(name.text))?;
                self.context.reads_geometry.set(true);
                (if name.text == "contact" { Read::Contact } else { Read::Normal })(axis(field)?)
            }
            "camera" => Read::Stored(match field.text {
                "x" => Target::CameraX,
                "y" => Target::CameraY,
                "zoom" => Target::CameraZoom,
                other => return at(field, Err(Problem::unknown("field", other, ["x", "y", "zoom"]))),
            }),
            _ => Read::Stored(at(field, self.member(self.subject(name)?, field.text))?),
        })
    }

    fn call(&mut self, name: &Word, arguments: &[Syntax]) -> Result<Read, Mistake> {
        let Some((_, usage)) = QUERIES.iter().find(|(query, _)| *query == name.text) else {
            let known = expr::function_names().chain(QUERIES.map(|(query, _)| query));
            return at(name, Err(Problem::unknown("function", name.text, known)));
        };
        let misuse = || Problem::new(format!("wrong arguments for `{}`", name.text)).help(format!("write `{usage}`"));
        let [Syntax { form: Form::Name(first, None), .. }, rest @ ..] = arguments else {
            return at(name, Err(misuse()));
        };
        if !matches!(name.text, "held" | "count") {
            at(name, self.context.need_self(name.text))?;
        }
        let names = &self.game.names;
        let tag = || at(first, names.tag(first.text));
        Ok(match (name.text, rest) {
            ("held", []) => Read::Held(at(first, names.control(first.text))?),
            ("count", []) => Read::Count(tag()?),
            ("overlaps", []) if first.is_bare("mouse") => Read::OverlapsMouse,
            ("overlaps", []) => Read::Overlaps(tag()?, Box::new([Expr::Constant(0.0), Expr::Constant(0.0)])),
            ("overlaps", [x, y]) => {
                Read::Overlaps(tag()?, Box::new([expr::resolve(x, self)?, expr::resolve(y, self)?]))
            }
            ("ray", [angle]) => Read::Ray(tag()?, Box::new(expr::resolve(angle, self)?)),
            ("distance", []) => Read::Distance(self.subject(first)?),
            ("angle_to", []) => Read::AngleTo(self.subject(first)?),
            _ => return at(name, Err(misuse())),
        })
    }
}

impl Scope<'_> {
    fn global(&self, name: &str) -> Result<Read, Problem> {
        Ok(match (name, self.game.names.vars.get(name)) {
            ("i", _) if self.context.counted => Read::Index,
            (_, Some(var)) => Read::Stored(Target::Var(var)),
            ("time", _) => Read::Time,
            ("dt", _) => Read::Dt,
            ("time_scale", _) => Read::Stored(Target::TimeScale),
            _ => return Err(self.unknown_global(name)),
        })
    }

    fn unknown_global(&self, name: &str) -> Problem {
        let names = &self.game.names;
        let remedy = match name {
            "i" => "`i` is the index in a placement or a `Spawn` that has a `count`".into(),
            "not" => "write `!`".into(),
            "random" => "write `random(low, high)`".into(),
            "pi" | "PI" => "angles are in degrees, so half a turn is `180`".into(),
            _ if self.context.me.is_some() && self.member(Subject::Me, name).is_ok() => format!("write `self.{name}`"),
            _ if OWNERS.contains(&name) => format!("say which of its numbers, as in `{name}.x`"),
            _ if names.tags.get(name).is_some() => format!("that is a tag: write `{name}.x` or `count({name})`"),
            _ if names.controls.get(name).is_some() => format!("that is an action: write `held({name})`"),
            _ => {
                let is_longer = |known: &&str| known.strip_prefix(name).is_some_and(|rest| rest.starts_with('-'));
                let remedy = match names.vars.all().chain(names.tags.all()).find(is_longer) {
                    Some(known) => format!("a name with `-` in it goes in single quotes: `'{known}'`"),
                    None => {
                        format!("declare it in the level: `vars: {{ \"{name}\": 0 }}`; vars hold numbers, never words")
                    }
                };
                return Problem::unknown_or("var", name, GLOBALS.into_iter().chain(names.vars.all()), &remedy);
            }
        };
        Problem::new(format!("unknown var `{name}`")).help(remedy)
    }

    fn subject(&self, name: &Word) -> Result<Subject, Mistake> {
        let subject = match name.text {
            tag if !name.is_bare(tag) => self.game.names.tag(tag).map(Subject::Tag),
            "self" => self.context.need_self("self").map(|_| Subject::Me),
            "parent" => self.context.need_self("parent").map(|_| Subject::Parent),
            "other" => self.context.need_other("other").map(|_| Subject::Other),
            tag => self.game.names.tag(tag).map(Subject::Tag).map_err(|problem| {
                match if tag == "this" { Some("self") } else { nearest(tag, OWNERS) } {
                    Some(owner) => problem.help(format!("did you mean `{owner}`?")),
                    None => problem,
                }
            }),
        };
        at(name, subject)
    }

    /// A property of the subject, or a var that at least one sprite that it could be has.
    fn member(&self, subject: Subject, name: &str) -> Result<Target, Problem> {
        if let Some(&(_, prop)) = Prop::NAMES.iter().find(|(known, _)| *known == name) {
            return Ok(Target::Prop(subject, prop));
        }
        let game = self.game;
        let tag = match subject {
            Subject::Tag(tag) => Some(tag),
            Subject::Other => self.context.other.filter(|&tag| tag != TagId::NONE),
            Subject::Me | Subject::Parent => None,
        };
        let sprites = || -> Box<dyn Iterator<Item = &Sprite>> {
            match (tag, self.context.me.filter(|_| subject == Subject::Me)) {
                (Some(tag), _) => Box::new(game.tags[tag].candidates().map(|sprite| &game.sprites[sprite])),
                (None, Some(me)) => Box::new(std::iter::once(&game.sprites[me])),
                (None, None) => Box::new(game.sprites.iter()),
            }
        };
        let found = game.names.entity_vars.get(name).and_then(|var| match subject {
            Subject::Me => sprites().next()?.slot_of(var).map(|slot| Target::OwnVar(slot as u32)),
            _ if tag.is_none() => Some(Target::EntityVar(subject, var)),
            _ => sprites().find_map(|sprite| sprite.slot_of(var)).map(|_| Target::EntityVar(subject, var)),
        });
        found.ok_or_else(|| {
            let vars = sprites().flat_map(|sprite| &sprite.vars).map(|&var| game.entity_vars[var as usize].as_str());
            let owner = sprites().next().filter(|_| tag.is_some() || subject == Subject::Me);
            let remedy = match (game.names.vars.get(name), owner) {
                (Some(_), _) => format!("that is one of the level's vars: write `{name}` alone"),
                (None, Some(owner)) => {
                    format!("declare it in the sprite `{}`: `vars: {{ \"{name}\": 0 }}`", owner.name)
                }
                (None, None) => format!("declare it in the sprite: `vars: {{ \"{name}\": 0 }}`"),
            };
            Problem::unknown_or("property or var", name, Prop::NAMES.iter().map(|&(name, _)| name).chain(vars), &remedy)
        })
    }

    /// What `Set`, `Add` and `Tween` write to.
    pub fn target(&mut self, text: &str) -> Result<Target, Mistake> {
        let syntax = expr::parse(text)?;
        match expr::resolve(&syntax, self)? {
            Expr::Read(Read::Stored(Target::Prop(_, prop))) if !prop.is_writable() => {}
            Expr::Read(Read::Stored(target)) => return Ok(target),
            _ => {}
        }
        let problem = Problem::new(format!("`{}` can be read, but not written", text.trim()))
            .help("write to a var, to a property such as `self.x` or `self.scale`, to `camera.x` or to `time_scale`");
        Err(Mistake::new(&syntax.range, problem))
    }
}
