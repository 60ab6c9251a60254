//! The rules, with a list of what happened in the place of Lua.

use glam::DVec2;

use super::areas::{self, Destination};
use super::draw_order::{self, Item};
use super::*;
use crate::cart::{Cartridge, MemoryCard};
use crate::error::{Error, Result};
use crate::fuel::Fuel;
use crate::input::Input;
use crate::map::Object;
use crate::physics::{EntityRef, Form, Shape, Slot};
use crate::{disk, physics};

struct Journal {
    fuel: Fuel,
    machine: Machine,
    entries: Vec<String>,
    /// Stands for the author's hooks: it is given each entry as that is made.
    react: fn(&mut Journal, &str),
}

fn area(properties: &str, objects: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="40" height="30" tilewidth="16" tileheight="16">
        <properties>{properties}</properties><objectgroup name="things">{objects}</objectgroup></map>"#
    )
}

impl Journal {
    fn new() -> Self {
        let hall = r#"<object id="7" type="coin" x="70" y="10"/> <object id="3" type="Hero" x="30" y="10"/>"#;
        let yard = r#"<object id="1" name="gate" x="200" y="100"/> <object id="2" type="hero" x="0" y="0"/>"#;
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [
            ("main.lua", String::new()),
            ("levels/keep/hall.tmx", area("", hall)),
            ("levels/keep/yard.tmx", area(r#"<property name="sorted" type="bool" value="true"/>"#, yard)),
        ] {
            disk::write(&folder.path().join(name), text.as_bytes()).unwrap();
        }
        let machine = Machine::new(Cartridge::open(folder.path()).unwrap(), 0, MemoryCard::default());
        let mut journal = Self { fuel: Fuel::unlimited(), machine, entries: Vec::new(), react: |_, _| () };
        for name in ["hero", "coin"] {
            let kind = journal.machine.state.kinds.define(name, None, &journal.fuel).unwrap();
            journal.state().add_hook(Subject::Kind(kind), Hook::Draw);
        }
        journal
    }

    fn note(&mut self, entry: String) {
        self.entries.push(entry.clone());
        (self.react)(self, &entry);
    }

    /// What has happened since the last call.
    fn read(&mut self) -> String {
        std::mem::take(&mut self.entries).join(", ")
    }

    fn template(&mut self, kind: &str) -> &mut Entity {
        let kind = self.state().kinds.named(kind).unwrap();
        &mut self.state().kinds[kind].template
    }

    fn spawn(&mut self, x: f64, change: impl FnOnce(&mut physics::Body, &mut Actor)) -> EntityRef {
        let mut entity = self.template("coin").clone();
        entity.body.position = DVec2::new(x, 50.0);
        entity.body.shapes = Some([Shape { form: Form::Circle { radius: 4.0 }, offset: DVec2::ZERO }].into());
        change(&mut entity.body, &mut entity.actor);
        spawning::spawn(self, entity, |_, _| Ok(())).unwrap();
        *self.state().world.roll().last().unwrap()
    }

    fn fighter(&mut self, x: f64, health: f64, damage: f64) -> EntityRef {
        self.spawn(x, |_, actor| {
            actor.health = Some(health);
            actor.damage = damage;
        })
    }

    fn entity(&mut self, id: i64) -> &mut Entity {
        let slot = self.state().world.slot_of(id).unwrap();
        &mut self.state().world[slot]
    }

    fn ids(&mut self) -> Vec<i64> {
        self.state().world.iter().map(|(_, entity)| entity.id).collect()
    }

    fn tick(&mut self) -> Result<String> {
        self.entries.clear();
        self.machine.begin_tick(Input::NONE);
        tick(self).map(|()| self.read())
    }

    /// What a tick does between the entities' updates and the drawing.
    fn step(&mut self) -> String {
        let all = self.tick().unwrap();
        let after_updates = all.split_once("updates, ").unwrap().1;
        after_updates.split_once("SceneDraw").unwrap().0.trim_end_matches(", ").into()
    }

    fn enter(&mut self, level: Option<&str>, area: &str) {
        areas::go_to(self, Destination { level, area: Some(area) }).unwrap();
    }

    fn ask_for_warp(&mut self, traveller: i64, area: &str, object: &str) {
        let arrival = Arrival::ObjectNamed(object.into());
        self.state().warp = Some(Warp { traveller, level: None, area: Some(area.into()), arrival, asked_at: None });
    }

    fn drawn(&mut self) -> Vec<i64> {
        let Machine { state, output, scratch } = &mut self.machine;
        draw_order::sort(state, &output.list, &mut scratch.drawables, &self.fuel).unwrap();
        let id = |item| if let Item::Entity(entity) = item { entity.id } else { 0 };
        scratch.drawables.iter().map(|drawable| id(drawable.item)).collect()
    }
}

impl Script for Journal {
    fn parts(&mut self) -> (&Fuel, &mut Machine) {
        (&self.fuel, &mut self.machine)
    }

    fn run(&mut self, callback: Callback) -> Result<()> {
        self.note(format!("{callback:?}"));
        Ok(())
    }

    fn listen(&mut self, _: &[EntityRef]) -> Result<()> {
        self.note("listen".into());
        Ok(())
    }

    fn update(&mut self, roll: &[EntityRef]) -> Result<()> {
        self.note(format!("{} updates", roll.len()));
        Ok(())
    }

    fn notify(&mut self, entity: EntityRef, event: Event) -> Result<bool> {
        self.note(format!("{} {}", event.hook().name(), entity.id));
        Ok(true)
    }

    fn collide(&mut self, pair: [EntityRef; 2], _: Touch) -> Result<()> {
        self.note(format!("collide {} {}", pair[0].id, pair[1].id));
        Ok(())
    }

    fn play_sound(&mut self, _: Slot, _: &str) -> Result<()> {
        Ok(())
    }

    fn attach_object(&mut self, _: Slot, object: &Object, _: DVec2) -> Result<()> {
        self.note(format!("object {}", object.id));
        Ok(())
    }

    fn detach(&mut self, _: Slot) {}

    fn forget_level(&mut self) {}

    fn reserve_ram(&mut self) -> Result<()> {
        Ok(())
    }
}

#[test]
fn a_tick_goes_in_the_order_of_the_manual() {
    let mut game = Journal::new();
    game.enter(Some("keep"), "hall");
    game.fighter(300.0, 9.0, 1.0);
    game.spawn(302.0, |_, actor| actor.ttl = Some(1));
    game.ask_for_warp(2, "yard", "gate");
    assert_eq!(
        game.tick().unwrap(),
        "ChangeScene, Update, SceneUpdate, Timers, listen, 4 updates, collide 3 4, removed 4, object 2, spawn 5, \
         SceneDraw, Draw, Dialogue"
    );
    game.state().is_frozen = true;
    assert_eq!(game.tick().unwrap(), "ChangeScene, Update, SceneUpdate, Timers, SceneDraw, Draw, Dialogue");
}

#[test]
fn both_take_their_damage_before_either_is_told() {
    let mut game = Journal::new();
    game.fighter(10.0, 5.0, 2.0);
    game.fighter(12.0, 2.0, 1.0);
    game.react = |game, entry| {
        if entry == "collide 1 2" {
            assert_eq!([1, 2].map(|id| game.entity(id).actor.health), [Some(4.0), Some(0.0)]);
        }
    };
    assert_eq!(game.step(), "collide 1 2, removed 2");
}

#[test]
fn a_hook_can_heal_a_fatal_wound() {
    let mut game = Journal::new();
    game.fighter(10.0, 5.0, 2.0);
    game.fighter(12.0, 1.0, 0.0);
    game.react = |game, entry| {
        if entry == "collide 1 2" {
            game.entity(2).actor.health = Some(1.0);
        }
    };
    assert_eq!(game.step(), "collide 1 2");
}

#[test]
fn a_bullet_that_dies_on_one_target_spares_the_next() {
    let mut game = Journal::new();
    game.fighter(60.0, 5.0, 1.0);
    game.fighter(30.0, 5.0, 1.0);
    game.fighter(0.0, 1.0, 3.0);
    game.entity(3).body.velocity.x = 100.0;
    game.step();
    assert_eq!(game.ids(), [1, 2]);
    assert_eq!([1, 2].map(|id| game.entity(id).actor.health), [Some(5.0), Some(2.0)]);
}

#[test]
fn only_what_has_health_can_be_hurt() {
    let mut game = Journal::new();
    for entity in [game.spawn(0.0, |_, _| ()), game.fighter(20.0, 3.0, 0.0)] {
        damage::hurt(&mut game, entity, 3.0).unwrap();
    }
    assert_eq!(game.ids(), [1]);
}

#[test]
fn an_entity_that_removes_itself_as_it_goes_is_told_once() {
    let mut game = Journal::new();
    let entity = game.spawn(0.0, |_, _| ());
    game.react = |game, _| {
        let entity = *game.state().world.roll().last().unwrap();
        spawning::remove(game, entity).unwrap();
    };
    spawning::remove(&mut game, entity).unwrap();
    spawning::remove(&mut game, entity).unwrap();
    assert_eq!(game.read(), "spawn 1, removed 1");
}

#[test]
fn a_spawn_that_fails_leaves_nothing() {
    let mut game = Journal::new();
    assert!(spawning::spawn(&mut game, Entity::default(), |_, _| Err("a bad field".into())).is_err());
    assert_eq!(game.ids(), [0; 0]);
    assert_eq!(game.read(), "");
}

#[test]
fn objects_spawn_by_id_and_one_that_is_used_up_stays_away_until_the_level_is_loaded_again() {
    let mut game = Journal::new();
    game.template("coin").actor.once = true;
    game.enter(Some("keep"), "hall");
    let coin = *game.state().world.roll().last().unwrap();
    spawning::remove(&mut game, coin).unwrap();
    assert_eq!(game.read(), "object 3, spawn 1, object 7, spawn 2, removed 2");
    game.enter(None, "hall");
    assert_eq!(game.read(), "object 3, spawn 3");
    game.enter(Some("keep"), "hall");
    assert_eq!(game.read(), "object 3, spawn 4, object 7, spawn 5");
}

#[test]
fn a_persistent_traveller_takes_the_place_of_the_maps_own() {
    let mut game = Journal::new();
    game.template("hero").actor.persistent = true;
    game.enter(Some("keep"), "hall");
    game.ask_for_warp(1, "yard", "gate");
    assert_eq!(game.step(), "");
    assert_eq!(game.ids(), [1]);
    assert_eq!(game.entity(1).body.position, DVec2::new(200.0, 100.0));
}

#[test]
fn a_warp_to_nowhere_is_a_fault_that_offers_the_near_name() {
    let mut game = Journal::new();
    game.enter(Some("keep"), "hall");
    game.ask_for_warp(1, "yard", "gaet");
    let Err(Error::Fault(fault)) = game.tick() else { panic!("it should be a fault") };
    assert!(fault.text.contains("a warp leads nowhere") && fault.text.contains("\"gate\""), "{}", fault.text);
}

#[test]
fn drawing_goes_by_z_then_by_depth_in_a_sorted_area_then_by_id() {
    for (area, order) in [("hall", [4, 2, 3, 5, 1]), ("yard", [4, 3, 5, 2, 1])] {
        let mut game = Journal::new();
        game.enter(Some("keep"), area);
        spawning::clear(&mut game, |_| true).unwrap();
        let places = [(1.0, 10.0), (0.0, 90.0), (0.0, 20.0), (-1.0, 99.0), (0.0, 20.0), (0.0, 9000.0)];
        let spawned = places.map(|(z, y)| {
            game.spawn(0.0, |body, actor| {
                body.position.y = y;
                actor.look.z = z;
            })
        });
        game.spawn(0.0, |_, actor| actor.look.visible = false);
        assert_eq!(game.drawn(), order.map(|nth| spawned[nth - 1].id), "{area}");
    }
}
