//! The one property panel. It is made from the selection's description on every frame, and keeps none of its data.

use egui::{ComboBox, Id, TextEdit, Ui};

use super::{ALARM, Editor, Selection};
use crate::editor::document::Edited;
use crate::editor::document::properties::{Entry, Owner, Property, Setter, Surroundings, Type, Value, describe};

const NAME_WIDTH: f32 = 104.0;

/// Left for the button after a field. With too little, the panel would grow on every frame.
const REMOVER_WIDTH: f32 = 40.0;

/// What is being typed in a field, and why that has been refused.
#[derive(Clone, Default)]
struct Typing {
    text: String,
    problem: Option<String>,
}

impl Editor {
    pub(super) fn show_properties(&mut self, ui: &mut Ui, selection: &Selection) {
        let around = Surroundings {
            state: &self.document.state,
            root: self.document.root.as_deref(),
            preview: self.preview(),
            kinds: &self.kinds,
        };
        let Some(Entry::Group(title, entries)) = describe(selection, around) else {
            if self.selection == *selection {
                self.selection = Selection::Project;
            }
            return;
        };
        ui.heading(title);
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.push_id(format!("{selection:?}"), |ui| self.show_entries(ui, &entries));
        });
    }

    fn show_entries(&mut self, ui: &mut Ui, entries: &[Entry]) {
        for entry in entries {
            match entry {
                Entry::Property(property) => self.show_property(ui, property),
                Entry::Adder(owner) => self.show_adder(ui, owner),
                Entry::Group(_, inner) if inner.is_empty() => {}
                Entry::Group(title, inner) => {
                    _ = egui::CollapsingHeader::new(*title)
                        .default_open(true)
                        .show_unindented(ui, |ui| self.show_entries(ui, inner))
                }
            }
        }
    }

    fn set(&mut self, setter: &Setter, value: Value) -> Edited {
        self.try_edit(|state| setter(state, value))
            .map(|selection| selection.into_iter().for_each(|selection| self.select(selection)))
    }

    fn show_property(&mut self, ui: &mut Ui, property: &Property) {
        let (id, value) = (ui.scope_id().with(&property.name), (property.get)(&self.document.state));
        let mut typing: Option<Typing> = ui.data(|data| data.get_temp(id));
        ui.horizontal(|ui| {
            let label = ui.scope(|ui| {
                ui.set_width(NAME_WIDTH);
                ui.add(egui::Label::new(&property.name).truncate())
            });
            let Some(setter) = &property.set else {
                ui.add(egui::Label::new(value.to_string()).truncate());
                return;
            };
            if let Some(entered) = field(ui, id, label.inner.id, property.kind, &value, &mut typing) {
                let result = property
                    .kind
                    .parse(&entered)
                    .and_then(|new| if new == value { Ok(()) } else { self.set(setter, new) });
                typing = result.err().map(|problem| Typing { text: entered, problem: Some(problem) });
            }
            if let Some(remove) = property
                .remove
                .as_ref()
                .filter(|_| ui.small_button("×").on_hover_text("Remove, or go back to the default").clicked())
            {
                typing = self
                    .set(remove, value.clone())
                    .err()
                    .map(|problem| Typing { text: value.to_string(), problem: Some(problem) });
            }
        });
        typing.iter().flat_map(|typing| &typing.problem).for_each(|problem| _ = ui.colored_label(ALARM, problem));
        ui.data_mut(|data| match typing {
            Some(typing) => _ = data.insert_temp(id, typing),
            None => data.remove::<Typing>(id),
        });
    }

    fn show_adder(&mut self, ui: &mut Ui, owner: &Owner) {
        let id = ui.scope_id().with("adder");
        let (mut typing, mut kind): (Typing, usize) = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        ui.horizontal(|ui| {
            let label = ui.label("New");
            let name = ui
                .add(TextEdit::singleline(&mut typing.text).hint_text("name").desired_width(90.0))
                .labelled_by(label.id);
            ComboBox::from_id_salt(id)
                .width(64.0)
                .show_index(ui, &mut kind, Type::CUSTOM.len(), |index| Type::CUSTOM[index].0);
            if ui.button("Add").clicked()
                || (name.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)))
            {
                let added = self.try_edit(|state| owner.add(state, &typing.text, Type::CUSTOM[kind]));
                typing = added
                    .err()
                    .map_or_else(Typing::default, |problem| Typing { problem: Some(problem), ..typing.clone() });
            }
        });
        typing.problem.iter().for_each(|problem| _ = ui.colored_label(ALARM, problem));
        ui.data_mut(|data| _ = data.insert_temp(id, (typing, kind)));
    }
}

/// The widget for a type. Returns the text of a value once the author has entered it.
fn field(ui: &mut Ui, id: Id, label: Id, kind: Type, value: &Value, typing: &mut Option<Typing>) -> Option<String> {
    let mut text = value.to_string();
    match kind {
        Type::Flag => {
            let mut truth = *value == Value::Flag(true);
            ui.checkbox(&mut truth, "").labelled_by(label).changed().then(|| truth.to_string())
        }
        Type::Choice(choices) => {
            let list = |ui: &mut Ui| {
                choices.iter().filter(|&&choice| ui.selectable_label(text == choice, choice).clicked()).last()
            };
            let opened = ComboBox::from_id_salt(id).selected_text(&text).show_ui(ui, list);
            opened.response.labelled_by(label);
            opened.inner.flatten().map(|&choice| choice.into())
        }
        _ => {
            typing.iter().for_each(|typing| text.clone_from(&typing.text));
            let edit = TextEdit::singleline(&mut text).id(id).desired_width(ui.available_width() - REMOVER_WIDTH);
            let mut output = edit.show(ui);
            let response = output.response.response.labelled_by(label);
            if response.gained_focus() {
                output.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&output.galley)));
                output.state.store(ui.ctx(), id);
            }
            if response.changed() {
                *typing = Some(Typing { text, problem: None });
            }
            let finished =
                typing.take_if(|typing| !response.has_focus() && (typing.problem.is_none() || response.lost_focus()));
            finished.filter(|_| !ui.input(|input| input.key_pressed(egui::Key::Escape))).map(|typing| typing.text)
        }
    }
}
