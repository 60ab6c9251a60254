//! Bulk data: records of a fixed size, little-endian, end to end in one byte string.

use std::marker::PhantomData;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

pub trait Record {
    const BYTES: usize;

    fn write(&self, out: &mut Vec<u8>);

    /// Takes [`Self::BYTES`] from the front.
    fn read(bytes: &mut &[u8]) -> Self;
}

#[derive(Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Records<T> {
    bytes: ByteBuf,
    #[serde(skip)]
    record: PhantomData<T>,
}

impl<T: Record> Records<T> {
    pub fn len(&self) -> usize {
        self.bytes.len() / T::BYTES
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// `None` if the last record is cut short.
    pub fn unpack(&self) -> Option<impl Iterator<Item = T>> {
        let records = self.bytes.chunks_exact(T::BYTES);
        records.remainder().is_empty().then(|| records.map(|mut bytes| T::read(&mut bytes)))
    }
}

impl<T> Default for Records<T> {
    fn default() -> Self {
        Self { bytes: ByteBuf::new(), record: PhantomData }
    }
}

impl<T: Record> FromIterator<T> for Records<T> {
    fn from_iter<I: IntoIterator<Item = T>>(records: I) -> Self {
        let records = records.into_iter();
        let mut bytes = Vec::with_capacity(records.size_hint().0 * T::BYTES);
        for record in records {
            record.write(&mut bytes);
        }
        Self { bytes: bytes.into(), record: PhantomData }
    }
}

macro_rules! numbers {
    ($($number:ty),+) => {$(
        impl Record for $number {
            const BYTES: usize = size_of::<Self>();

            #[inline]
            fn write(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_le_bytes());
            }

            #[inline]
            fn read(bytes: &mut &[u8]) -> Self {
                let (number, rest) = bytes.split_first_chunk().expect("the record is whole");
                *bytes = rest;
                Self::from_le_bytes(*number)
            }
        }
    )+};
}

numbers!(u8, u16, i16, u32, i32, f32);

impl<T: Record, const N: usize> Record for [T; N] {
    const BYTES: usize = N * T::BYTES;

    fn write(&self, out: &mut Vec<u8>) {
        for item in self {
            item.write(out);
        }
    }

    fn read(bytes: &mut &[u8]) -> Self {
        std::array::from_fn(|_| T::read(bytes))
    }
}

impl<A: Record, B: Record> Record for (A, B) {
    const BYTES: usize = A::BYTES + B::BYTES;

    fn write(&self, out: &mut Vec<u8>) {
        self.0.write(out);
        self.1.write(out);
    }

    fn read(bytes: &mut &[u8]) -> Self {
        (A::read(bytes), B::read(bytes))
    }
}

/// A struct that is stored as its fields in order, with no padding. It cannot grow: new data goes in a list beside it.
macro_rules! record {
    ($name:ident { $($field:ident: $type:ty),+ }) => {
        pub struct $name {
            $(pub $field: $type),+
        }

        impl Record for $name {
            const BYTES: usize = 0 $(+ <$type>::BYTES)+;

            fn write(&self, out: &mut Vec<u8>) {
                $(self.$field.write(out);)+
            }

            fn read(bytes: &mut &[u8]) -> Self {
                Self { $($field: Record::read(bytes)),+ }
            }
        }
    };
}

record!(PaletteEntry { color: u16, alpha: u8 });
record!(Vertex { position: [f32; 3], normal: [f32; 3], uv: [f32; 2], color: u32 });
record!(LooseTile { at: [i32; 2], tile: u32, flags: u8, alpha: f32 });
