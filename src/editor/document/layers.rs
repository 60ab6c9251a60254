//! Edits of a map's layers.

use super::{Edited, GONE, Place, State};

impl State {
    /// Gives out the next id for a layer or an object.
    pub(super) fn next_id(&mut self, place: &Place, is_object: bool) -> Edited<f64> {
        let (root, counter) =
            (self.item_mut(&Place::root(&place.file))?, if is_object { "nextobjectid" } else { "nextlayerid" });
        let peers =
            root.all().into_iter().filter(|(_, item)| if is_object { item.tag == "object" } else { item.is_layer() });
        let id = peers
            .filter_map(|(_, item)| item.number("id"))
            .fold(root.number(counter).unwrap_or(1.0), |next, id| next.max(id + 1.0));
        root.set_number(counter, id + 1.0);
        Ok(id)
    }

    /// Puts it just in front of the layer `beside`, or in front of all if that is a map or a group.
    pub fn add_layer(&mut self, beside: &Place, tag: &str, name: &str) -> Edited<Place> {
        let (id, map) = (self.next_id(beside, false)?, self.item(&Place::root(&beside.file)).ok_or(GONE)?);
        let (mut layer, item) = (map.fresh(tag), self.item(beside).ok_or(GONE)?);
        layer.set_number("id", id);
        layer.set_text("name", name);
        for side in ["width", "height"].into_iter().filter(|_| tag == "layer") {
            layer.set_number(side, map.number(side).unwrap_or(0.0));
        }
        let inside = (beside.clone(), item.children.len());
        let (parent, index) =
            beside.parent().filter(|_| item.tag != "group").map_or(inside, |(parent, index)| (parent, index + 1));
        self.item_mut(&parent)?.insert(index, layer);
        Ok(parent.child(index))
    }

    /// Removes a layer or an object.
    pub fn remove(&mut self, place: &Place) -> Edited {
        let (parent, index) = place.parent().ok_or(GONE)?;
        self.unlocked(place)?;
        self.item_mut(&parent)?.children.remove(index);
        Ok(())
    }

    /// Swaps a layer with the next one in front, or behind, and returns where it is then.
    pub fn reorder(&mut self, layer: &Place, forwards: bool) -> Edited<Place> {
        let (parent, index) = layer.parent().ok_or(GONE)?;
        let siblings = &mut self.item_mut(&parent)?.children;
        let mut others = (0..siblings.len()).filter(|&other| siblings[other].is_layer());
        let other = if forwards { others.find(|&other| other > index) } else { others.rfind(|&other| other < index) };
        let other = other.filter(|_| index < siblings.len()).ok_or("the layer can go no further")?;
        siblings.swap(index, other);
        Ok(parent.child(other))
    }
}
