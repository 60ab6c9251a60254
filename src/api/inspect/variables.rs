//! A game's values as a tree, which a debugger opens one branch at a time.

use super::expression::{evaluate, value_of};
use super::show::{Room, Viewer};
use super::{CallId, Inspector};
use crate::api::world::Builtin;
use crate::api::{Lua, registry};
use crate::game::Subject;
use crate::lua::{Datum, Heap, Object, Sort, Value};

/// Of one branch. An expression can reach the rest.
const MOST_CHILDREN: usize = 1000;

/// Those that every game has, and that would hide its own.
const STOCK_GLOBALS: &str =
    "_G _VERSION audio coroutine fx gfx input level log math save space string sys table test ui utf8 world";

#[derive(Clone, Debug)]
pub enum Root {
    Locals(CallId),
    Upvalues(CallId),
    Globals,
    Entities,
    /// Its children are its results.
    Expression(String, Option<CallId>),
}

/// It holds nothing of Lua, so it finds the same value when the same moment is run again.
#[derive(Clone, Debug)]
pub struct Branch {
    pub root: Root,
    /// Which child to take, at each level.
    pub turns: Vec<usize>,
}

pub struct Variable {
    pub name: String,
    pub value: String,
    pub has_children: bool,
    /// A local has none, since it lasts no longer than its call.
    pub spot: Option<Spot>,
}

/// A place that holds a value, at any time of a run.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Spot {
    /// The identity of a table or a function.
    owner: u64,
    key: SpotKey,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
enum SpotKey {
    Field(String),
    Index(i64),
    Upvalue(usize),
}

struct Child<'h> {
    name: String,
    value: Datum<'h>,
    spot: Option<Spot>,
}

fn unplaced<'h>((name, value): (&str, Datum<'h>)) -> Child<'h> {
    Child { name: name.into(), value, spot: None }
}

fn upvalues(function: Object<'_>) -> Vec<Child<'_>> {
    let child = |(index, (name, cell)): (usize, (&str, _))| {
        let spot = Spot { owner: function.identity(), key: SpotKey::Upvalue(index) };
        Child { name: name.into(), value: Object::content(cell), spot: Some(spot) }
    };
    function.captured().enumerate().map(child).filter(|child| child.name != "_ENV").collect()
}

impl<'h, 'f: 'h> Viewer<'h, 'f> {
    fn children(self, value: Datum<'h>) -> Vec<Child<'h>> {
        let Self { lua, state, heap } = self;
        let Some(table) = value.object(Sort::Table) else {
            let function =
                value.object(Sort::Function).filter(|it| it.code().is_some_and(|code| code.file().is_some()));
            return function.map(upvalues).unwrap_or_default();
        };
        let mut entries: Vec<_> = table.entries().collect();
        entries.sort_by(|one, other| one.0.order(other.0));
        let subject = self.subject_of(table);
        if let Some(subject) = subject {
            let read = |field: Builtin| (Datum::Text(field.name()), heap.peek(lua, field.get(lua, state, subject)));
            entries.extend(Builtin::all_of(state.entity(subject)).map(read));
        }
        let child = |(key, value): (Datum<'h>, _)| {
            let spot_key = if let Datum::Integer(index) = key { Some(SpotKey::Index(index)) } else { None };
            let spot_key = spot_key.or_else(|| Some(SpotKey::Field(key.text()?.into())));
            Child { name: self.key(key), value, spot: spot_key.map(|key| Spot { owner: table.identity(), key }) }
        };
        let behind = match subject {
            Some(Subject::Entity(slot)) => {
                let kind = lua.get(lua.registry(registry::KINDS), i64::from(state.world[slot].actor.kind) + 1);
                Some(("(its kind)", heap.peek(lua, kind)))
            }
            Some(Subject::Kind(_)) => None,
            None => Some(("(metatable)", table.content())).filter(|(_, metatable)| *metatable != Datum::Nil),
        };
        entries.into_iter().take(MOST_CHILDREN).map(child).chain(behind.map(unplaced)).collect()
    }

    fn globals(self) -> Vec<Child<'h>> {
        let is_stock = |child: &Child| match child.value {
            Datum::Object(object) if matches!(object.sort(), Sort::Primitive | Sort::Builtin) => true,
            _ => STOCK_GLOBALS.split(' ').any(|name| name == child.name),
        };
        self.children(self.heap.globals()).into_iter().filter(|child| !is_stock(child)).collect()
    }

    fn entities(self) -> Vec<Child<'h>> {
        let tables = self.lua.registry(registry::ENTITIES);
        let child = |(slot, _)| {
            let value = self.heap.peek(self.lua, self.lua.get(tables, i64::from(slot) + 1));
            Child { name: self.name(value, 0).replace(['<', '>'], ""), value, spot: None }
        };
        self.state.world.iter().take(MOST_CHILDREN).map(child).collect()
    }
}

impl<'f> Inspector<'_, 'f> {
    /// Runs an expression, and gives the list of its results.
    fn results<'h>(&mut self, heap: Heap<'h>, text: &str, call: Option<CallId>) -> Result<Vec<Datum<'h>>, String>
    where
        'f: 'h,
    {
        let frame = call.and_then(|call| self.frame(heap, call));
        let captured =
            frame.iter().flat_map(|frame| frame.function.captured()).map(|(name, cell)| (name, cell.content()));
        let scope: Vec<_> = captured.chain(frame.iter().flat_map(|frame| frame.locals.clone())).collect();
        let list = evaluate(self.0, text, &scope)?;
        let list = heap.peek(self.0, Value::Table(list)).object(Sort::Table).expect("it is a table");
        let count = list
            .entries()
            .filter_map(|(key, _)| if let Datum::Integer(index) = key { Some(index) } else { None })
            .max();
        Ok((1..=count.unwrap_or(1).min(MOST_CHILDREN as i64)).map(|index| list.get(Datum::Integer(index))).collect())
    }

    /// An expression's results, written as Lua. Like all that runs Lua, it leaves the console fit only to be restored.
    pub fn evaluate(&mut self, text: &str, call: Option<CallId>, room: Room) -> Result<String, String> {
        let freeze = self.0.freeze();
        let results = self.results(freeze.heap(), text, call)?;
        let viewer = viewer(self.0, freeze.heap());
        Ok(results.into_iter().map(|value| viewer.show(value, room).page(0)).collect::<Vec<_>>().join(", "))
    }

    /// Whether an expression is true in the innermost call.
    pub fn holds(&mut self, condition: &str) -> Result<bool, String> {
        self.0.scope(|lua| {
            let freeze = lua.freeze();
            let results = Inspector(lua).results(freeze.heap(), condition, Some(CallId::default()))?;
            Ok(!matches!(results[0], Datum::Nil | Datum::Bool(false)))
        })
    }

    pub fn variables(&mut self, branch: &Branch) -> Result<Vec<Variable>, String> {
        let freeze = self.0.freeze();
        let heap = freeze.heap();
        let results = match &branch.root {
            Root::Expression(text, call) => self.results(heap, text, *call)?,
            _ => Vec::new(),
        };
        let viewer = viewer(self.0, heap);
        let mut children: Vec<Child> = match branch.root {
            Root::Locals(call) => self.frame(heap, call).into_iter().flat_map(|it| it.locals).map(unplaced).collect(),
            Root::Upvalues(call) => self.frame(heap, call).map(|frame| upvalues(frame.function)).unwrap_or_default(),
            Root::Globals => viewer.globals(),
            Root::Entities => viewer.entities(),
            Root::Expression(..) => results.into_iter().map(|result| unplaced(("", result))).collect(),
        };
        for &turn in &branch.turns {
            children = viewer.children(children.get(turn).ok_or("that is no longer there")?.value);
        }
        let variable = |Child { name, value, spot }| {
            let has_children = matches!(value, Datum::Object(it) if matches!(it.sort(), Sort::Table | Sort::Function));
            Variable { name, value: viewer.show(value, Room::LINE).to_string(), has_children, spot }
        };
        Ok(children.into_iter().map(variable).collect())
    }

    /// What a spot holds, as text that differs whenever the value does.
    /// `None` while its table or function does not exist.
    /// `number` tells the spots of one tick apart.
    pub fn read(&mut self, spot: &Spot, number: usize) -> Option<String> {
        self.0.scope(|lua| {
            let freeze = lua.freeze();
            let viewer = viewer(lua, freeze.heap());
            let value = viewer.at(spot, viewer.owner_of(spot, number as i64)?);
            Some(match value {
                Datum::Object(object) => format!("{} #{}", viewer.name(value, 0), object.identity()),
                _ => viewer.name(value, usize::MAX),
            })
        })
    }
}

impl<'h, 'f: 'h> Viewer<'h, 'f> {
    /// Finding it takes a look at every object, so it is kept for the rest of the tick.
    fn owner_of(self, spot: &Spot, number: i64) -> Option<Object<'h>> {
        let Self { lua, heap, .. } = self;
        let kept = lua.registry(registry::WATCHED);
        if lua.get(kept, number).is_nil() {
            let found = heap.find(spot.owner)?;
            lua.set(kept, number, if found == Datum::Nil { Value::Bool(false) } else { value_of(lua, found) });
        }
        if let Datum::Object(owner) = heap.peek(lua, lua.get(kept, number)) { Some(owner) } else { None }
    }

    fn at(self, spot: &Spot, owner: Object<'h>) -> Datum<'h> {
        let Self { lua, state, heap } = self;
        let builtin = |name: &str| {
            let subject = self.subject_of(owner)?;
            Some(Builtin::named(state.entity(subject), name.as_bytes())?.get(lua, state, subject))
        };
        match (&spot.key, lua.value_of(owner)) {
            (&SpotKey::Upvalue(index), _) => owner.captured().nth(index).map_or(Datum::Nil, |(_, cell)| cell.content()),
            (&SpotKey::Index(index), Value::Table(table)) => heap.peek(lua, lua.get(table, index)),
            (SpotKey::Field(name), Value::Table(table)) => match builtin(name) {
                // A shape is a new table each time that it is read.
                Some(value @ Value::Table(_)) if name != "parent" => Datum::Bool(value.is_truthy()),
                value => heap.peek(lua, value.unwrap_or_else(|| lua.get(table, name.as_str()))),
            },
            _ => Datum::Nil,
        }
    }
}

pub fn viewer<'h, 'f>(lua: &'h Lua<'f>, heap: Heap<'h>) -> Viewer<'h, 'f> {
    Viewer { lua, state: &lua.host().state, heap }
}
