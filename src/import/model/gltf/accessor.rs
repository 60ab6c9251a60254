//! Accessors of any layout and any type of component, sparse or not, as floats.

use gltf::json::accessor::ComponentType;
use gltf::json::validation::USize64;
use gltf::json::{Accessor, Index, buffer};

use super::document::Document;
use crate::import::Result;

pub struct Elements {
    pub numbers: Vec<f32>,
    /// How many components each has.
    pub width: usize,
}

impl Elements {
    pub fn count(&self) -> usize {
        self.numbers.len() / self.width
    }

    /// Components that it lacks are `filler`.
    pub fn at<const N: usize>(&self, index: usize, filler: f32) -> [f32; N] {
        let components = &self.numbers[index * self.width..][..self.width];
        std::array::from_fn(|component| components.get(component).copied().unwrap_or(filler))
    }
}

/// How elements lie in a view.
#[derive(Clone, Copy)]
struct Layout {
    component: ComponentType,
    is_normalized: bool,
    width: usize,
    count: usize,
}

impl Layout {
    fn number(self, bytes: &[u8]) -> f32 {
        let (number, greatest) = match (self.component, bytes) {
            (ComponentType::I8, &[byte]) => (f32::from(byte.cast_signed()), 127.0),
            (ComponentType::U8, &[byte]) => (f32::from(byte), 255.0),
            (ComponentType::I16, &[low, high]) => (f32::from(i16::from_le_bytes([low, high])), 32767.0),
            (ComponentType::U16, &[low, high]) => (f32::from(u16::from_le_bytes([low, high])), 65535.0),
            // It is only for indices, and floats hold all of those that are within our limits.
            (ComponentType::U32, &[a, b, c, d]) => return u32::from_le_bytes([a, b, c, d]) as f32,
            (ComponentType::F32, &[a, b, c, d]) => return f32::from_le_bytes([a, b, c, d]),
            _ => unreachable!("a component has the size of its type"),
        };
        if self.is_normalized { (number / greatest).max(-1.0) } else { number }
    }
}

impl Document<'_> {
    pub fn count_of(&self, index: Index<Accessor>) -> Result<u64> {
        Ok(self.get(&self.root.accessors, index, "accessor")?.count.0)
    }

    pub fn elements(&self, index: Index<Accessor>) -> Result<Elements> {
        let accessor = self.get(&self.root.accessors, index, "accessor")?;
        let width = self.known(accessor.type_, "an accessor's type")?.multiplicity();
        self.admit(accessor.count.0.saturating_mul(width as u64).max(16))?;
        let component = self.known(accessor.component_type, "a type of component")?.0;
        let layout = Layout { component, is_normalized: accessor.normalized, width, count: accessor.count.0 as usize };
        let mut numbers = match accessor.buffer_view {
            Some(view) => self.unpack(view, accessor.byte_offset.unwrap_or_default(), layout)?,
            None => vec![0.0; layout.count * width],
        };

        if let Some(sparse) = &accessor.sparse {
            let count = sparse.count.0.min(accessor.count.0) as usize;
            let component = self.known(sparse.indices.component_type, "a type of component")?.0;
            let places = self.unpack(
                sparse.indices.buffer_view,
                sparse.indices.byte_offset,
                Layout { component, is_normalized: false, width: 1, count },
            )?;
            let values =
                self.unpack(sparse.values.buffer_view, sparse.values.byte_offset, Layout { count, ..layout })?;
            for (&place, value) in places.iter().zip(values.chunks(width)) {
                let element = numbers.chunks_mut(width).nth(place as usize);
                element
                    .ok_or_else(|| {
                        self.damaged(format_args!("accessor {} sets an element that it lacks", index.value()))
                    })?
                    .copy_from_slice(value);
            }
        }
        Ok(Elements { numbers, width })
    }

    /// The same, for what a NaN would spoil.
    pub fn finite_elements(&self, index: Index<Accessor>) -> Result<Elements> {
        let elements = self.elements(index)?;
        if !elements.numbers.iter().all(|number| number.is_finite()) {
            return Err(self.damaged(format_args!("accessor {} holds a number that is not finite", index.value())));
        }
        Ok(elements)
    }

    fn unpack(&self, view: Index<buffer::View>, offset: USize64, layout: Layout) -> Result<Vec<f32>> {
        let (bytes, stride) = self.view(view)?;
        let size = layout.component.size() * layout.width;
        let bytes = usize::try_from(offset.0).ok().and_then(|offset| bytes.get(offset..)).unwrap_or_default();
        let elements = bytes.windows(size).step_by(stride.unwrap_or(size)).take(layout.count);
        if elements.len() < layout.count {
            return Err(self.damaged(format_args!("buffer view {} is too short for its accessor", view.value())));
        }
        Ok(elements
            .flat_map(|element| element.chunks(layout.component.size()))
            .map(|bytes| layout.number(bytes))
            .collect())
    }
}
