//! Single assets as bytes, so that a build can keep what it has imported. They are not a format: only the build of the
//! console that wrote them reads them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Bundle;
use super::container::Packed;
use super::v2::{self, Load, Sheets, cbor};
use super::writer::PackedMusic;
use crate::audio::Sound;
use crate::video::{Image, Model};

pub trait Part: Sized {
    fn to_bytes(&self) -> Vec<u8>;
    fn from_bytes(bytes: &[u8]) -> Option<Self>;
}

/// These are kept as a cartridge stores them.
macro_rules! stored_as {
    ($($running:ty: $stored:ty),+) => {$(
        impl Part for $running {
            fn to_bytes(&self) -> Vec<u8> {
                cbor::encode(&<$stored>::store(self, &mut Sheets::default()))
            }

            fn from_bytes(bytes: &[u8]) -> Option<Self> {
                cbor::decode::<$stored>(bytes)?.load_with(&mut Sheets::default())
            }
        }
    )+};
}

stored_as!(Arc<Image>: v2::Image, Arc<Model>: v2::Model, Bundle: v2::Bundle);

impl Part for Sound {
    fn to_bytes(&self) -> Vec<u8> {
        cbor::encode(&v2::Sound::from(self))
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        cbor::decode::<v2::Sound>(bytes)?.load()
    }
}

/// Pages are tens of megabytes, which postcard lends where CBOR would copy them a piece at a time.
#[derive(Serialize, Deserialize)]
struct StoredMusic<'a> {
    layout: &'a [u8],
    #[serde(borrow)]
    pages: Vec<(u64, &'a serde_bytes::Bytes)>,
}

impl Part for PackedMusic {
    fn to_bytes(&self) -> Vec<u8> {
        let layout = cbor::encode(&v2::Layout::from(&self.layout));
        let pages = self.pages.iter().map(|page| (page.bytes, serde_bytes::Bytes::new(&page.data))).collect();
        postcard::to_stdvec(&StoredMusic { layout: &layout, pages }).expect("memory takes any write")
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let StoredMusic { layout, pages } = postcard::from_bytes(bytes).ok()?;
        let pages = pages.into_iter().map(|(bytes, data)| Packed { bytes, data: data.to_vec() }).collect();
        Some(Self { layout: cbor::decode::<v2::Layout>(layout)?.load()?, pages })
    }
}
