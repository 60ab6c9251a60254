//! The versions of the format. Each decodes to the stored types of the latest.

use super::container::damaged;
use super::v2::cbor;
use super::{v1, v2};
use crate::error::LoadError;

#[derive(Clone, Copy, Debug)]
pub enum Version {
    One = 1,
    Two = 2,
}

impl Version {
    /// The one that is written.
    pub const LATEST: Self = Self::Two;

    pub fn from_number(number: u64) -> Result<Self, LoadError> {
        match number {
            0 => Err(damaged("it has format version 0")),
            1 => Ok(Self::One),
            2 => Ok(Self::Two),
            _ => Err(LoadError::new(format!(
                "this cartridge needs a newer Dreamtick: it has format version {number}, and this release reads up to {}",
                Self::LATEST.number()
            ))),
        }
    }

    pub fn number(self) -> u64 {
        self as u64
    }

    pub fn directory(self, bytes: &[u8]) -> Result<v2::Directory, LoadError> {
        let undecodable = || damaged("its directory cannot be decoded");
        match self {
            Self::One => v1::directory(bytes).ok_or_else(undecodable),
            Self::Two => {
                cbor::decode::<v2::Requirements>(bytes).ok_or_else(undecodable)?.check()?;
                cbor::decode(bytes).ok_or_else(undecodable)
            }
        }
    }

    pub fn assets(self, bytes: &[u8]) -> Option<v2::Assets> {
        match self {
            Self::One => v1::assets(bytes),
            Self::Two => cbor::decode(bytes),
        }
    }

    pub fn bundle(self, bytes: &[u8]) -> Option<v2::Bundle> {
        match self {
            Self::One => v1::bundle(bytes),
            Self::Two => cbor::decode(bytes),
        }
    }
}
