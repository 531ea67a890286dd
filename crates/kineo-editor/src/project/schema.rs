//! The types of a behaviour's fields, each found out when it is first needed.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;
use kineo_graph::editing::Types;
use kineo_graph::editing::json::{Json, Key, Value};
use kineo_graph::editing::probe::{Kind, Step};

use crate::text::values::{Owned, find_mut, float, list, object, text};

/// How deep a sample of a type that holds itself goes.
const DEEPEST: usize = 12;

pub struct Schema {
    types: Types,
    behaviours: RefCell<HashMap<String, Rc<Shape>>>,
}

/// The type at one path of a behaviour.
pub struct Shape {
    pub kind: Kind,
    types: Types,
    behaviour: Rc<str>,
    path: Vec<Step>,
    inner: RefCell<HashMap<Key, Rc<Shape>>>,
    fields: OnceCell<Vec<Field>>,
    is_asset: OnceCell<bool>,
}

pub struct Field {
    pub name: &'static str,
    pub aliases: Vec<&'static str>,
}

impl Schema {
    pub fn new(types: Types) -> Schema {
        Schema { types, behaviours: RefCell::default() }
    }

    /// Its kind is `Any` if the type is not known.
    pub fn of(&self, behaviour: &str) -> Rc<Shape> {
        let new = || Shape::new(self.types, behaviour.into(), Vec::new());
        self.behaviours.borrow_mut().entry(behaviour.into()).or_insert_with(new).clone()
    }

    /// Puts a behaviour's fields in the order that its type has them in, with those that it does
    /// not write while they have their defaults.
    pub fn fill(&self, behaviour: &str, fields: &mut Owned) {
        let shape = self.of(behaviour);
        for Field { name, .. } in
            shape.fields().iter().filter(|it| fields.get(it.name).is_none()).collect::<Vec<_>>()
        {
            let own = shape.named(name);
            let greatest = if let Kind::Integer(_, most) = own.kind {
                Json::number(most)
            } else {
                Value::Bool(true).into()
            };
            let is_left_out = |value: &Owned| {
                (self.types.complete)(behaviour, &object([(name, value.clone())]))
                    .is_some_and(|it| it.0.get(name).is_none())
            };
            fields.set(
                name,
                [own.sample(), own.sample_of(1.0), greatest]
                    .into_iter()
                    .find(is_left_out)
                    .unwrap_or(own.sample()),
            );
        }
        if let Value::Object(all) = &mut fields.value {
            all.sort_by_key(|(key, _)| shape.fields().iter().position(|it| it.name == key));
        }
    }
}

impl Shape {
    fn new(types: Types, behaviour: Rc<str>, path: Vec<Step>) -> Rc<Shape> {
        let kind = match (types.kind)(&behaviour, &path) {
            // A struct with `flatten` asks for a map, but for no type of key.
            Kind::Map
                if (types.kind)(&behaviour, &[&path[..], &[Step::Key]].concat()) == Kind::Any =>
            {
                Kind::Any
            }
            kind => kind,
        };
        let (inner, fields, is_asset) = Default::default();
        Rc::new(Shape { kind, types, behaviour, path, inner, fields, is_asset })
    }

    fn inside(&self, key: Key, step: impl FnOnce() -> Step) -> Rc<Shape> {
        let known = self.inner.borrow().get(&key).cloned();
        known.unwrap_or_else(|| {
            let shape = Shape::new(
                self.types,
                self.behaviour.clone(),
                [&self.path[..], &[step()]].concat(),
            );
            self.inner.borrow_mut().insert(key, shape.clone());
            shape
        })
    }

    /// A struct's field, an enum's variant, or a map's value.
    pub fn named(&self, name: &str) -> Rc<Shape> {
        match self.kind {
            Kind::Map => self.inside(Key::Index(1), || {
                Step::Named(self.sample_keys().next().unwrap_or_default())
            }),
            _ => self.inside(Key::Field(name.into()), || Step::Named(name.into())),
        }
    }

    /// What is in an Option, or an item of a list, a tuple or a vector.
    pub fn item(&self, at: usize) -> Rc<Shape> {
        let at = if matches!(self.kind, Kind::Tuple(_)) { at } else { 0 };
        self.inside(Key::Index(at as u32), || {
            Step::After((0..at).map(|it| self.item(it).sample()).collect())
        })
    }

    pub fn key(&self) -> Rc<Shape> {
        self.inside(Key::Index(0), || Step::Key)
    }

    /// Keys that a map can have.
    pub fn sample_keys(&self) -> Box<dyn Iterator<Item = String>> {
        match self.key().kind {
            Kind::Enum(variants) => Box::new(variants.iter().map(|it| it.to_string())),
            Kind::Text => Box::new((1..).map(|count| format!("key{count}"))),
            _ => Box::new((0..).map(|count: u32| count.to_string())),
        }
    }

    /// A struct's, in the order that it declares them.
    pub fn fields(&self) -> &[Field] {
        self.fields.get_or_init(|| {
            let (Kind::Struct(names), mut fields) = (self.kind, Vec::<Field>::new()) else {
                return Vec::new();
            };
            for key in names {
                let twice = Step::Twice(key.to_string(), self.named(key).sample());
                let name = match (self.types.kind)(
                    &self.behaviour,
                    &[&self.path[..], &[twice]].concat(),
                ) {
                    Kind::Field(name) => name,
                    _ => key,
                };
                let at = fields.iter().position(|it| it.name == name).unwrap_or(fields.len());
                fields.extend((at == fields.len()).then(|| Field { name, aliases: Vec::new() }));
                fields[at].aliases.extend((name != *key).then_some(*key));
            }
            fields
        })
    }

    /// The former names of a struct's field.
    pub fn aliases(&self, name: &str) -> Vec<&'static str> {
        self.fields().iter().find(|it| it.name == name).map_or(Vec::new(), |it| it.aliases.clone())
    }

    /// A plain value of the type.
    pub fn sample(&self) -> Owned {
        self.sample_of(0.0)
    }

    /// One whose numbers are this.
    pub fn sample_of(&self, number: f32) -> Owned {
        let floats = |numbers: &[f32]| list(numbers.iter().copied().map(float));
        match self.kind {
            _ if self.path.len() > DEEPEST => Value::Null.into(),
            Kind::Bool => Value::Bool(false).into(),
            Kind::Reference => Json::number(0),
            Kind::Integer(..) => Json::number(number),
            Kind::Float => float(number),
            Kind::Char => text("a"),
            Kind::Text => text(""),
            Kind::Color => floats(&[1.0; 4]),
            Kind::Quat => floats(&[0.0, 0.0, 0.0, 1.0]),
            Kind::Vector(length) | Kind::Tuple(length) => {
                list((0..length).map(|at| self.item(at).sample_of(number)))
            }
            Kind::List => list([]),
            Kind::Map => object([]),
            Kind::Struct(_) => {
                let fields = self
                    .fields()
                    .iter()
                    .map(|it| (it.name.into(), self.named(it.name).sample_of(number)));
                Value::Object(fields.collect()).into()
            }
            Kind::Enum([first, ..]) => self.variant(first, |it| it.sample_of(number)),
            _ => Value::Null.into(),
        }
    }

    /// An enum's variant, with what `fill` gives for its contents.
    pub fn variant(&self, name: &'static str, fill: impl FnOnce(&Shape) -> Owned) -> Owned {
        let contents = self.named(name);
        if contents.kind == Kind::Unit { text(name) } else { object([(name, fill(&contents))]) }
    }

    /// Whether the behaviour asks for this text as an asset. It is at `path` in `fields`.
    pub fn is_asset(&self, fields: &Owned, path: &[Key]) -> bool {
        const MARK: &str = "\u{1}";
        let test = || {
            let mut marked = fields.clone();
            *find_mut(&mut marked, path)? = text(MARK);
            Some((self.types.complete)(&self.behaviour, &marked)?.1.iter().any(|name| name == MARK))
        };
        self.is_asset
            .get()
            .copied()
            .or_else(|| test().map(|it| *self.is_asset.get_or_init(|| it)))
            .unwrap_or(false)
    }

    /// The type at a path of JSON.
    pub fn at(self: Rc<Shape>, path: &[Key]) -> Rc<Shape> {
        let unwrap =
            |shape: Rc<Shape>| if shape.kind == Kind::Option { shape.item(0) } else { shape };
        unwrap(path.iter().fold(self, |shape, key| match key {
            Key::Field(name) => unwrap(shape).named(name),
            Key::Index(at) => unwrap(shape).item(*at as usize),
        }))
    }
}
