//! Between the stored types and the bytes of a section.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// One byte can be an item that takes dozens in memory, so the size of a section is not limit enough. A level that
/// fills main RAM with objects has half as many.
pub const MAX_ITEMS: usize = 1 << 23;

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).expect("memory takes any write");
    bytes
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    if count_items(bytes) > MAX_ITEMS {
        return None;
    }
    ciborium::from_reader(bytes).ok()
}

/// How many numbers, strings, arrays and maps there are at every depth, without decoding any.
pub fn count_items(mut bytes: &[u8]) -> usize {
    const BYTE_STRING: u8 = 2;
    const TEXT_STRING: u8 = 3;

    // RFC 8949, section 3: three bits of major type, then five that are the argument or give its width.
    let mut count = 0;
    while let Some((&initial, rest)) = bytes.split_first() {
        count += 1;
        let (argument, rest) = match initial & 31 {
            small @ ..24 => (u64::from(small), rest),
            width @ 24..28 => match rest.split_at_checked(1 << (width - 24)) {
                Some((digits, rest)) => (digits.iter().fold(0, |high, &low| high << 8 | u64::from(low)), rest),
                None => break,
            },
            _ => (0, rest),
        };
        let body = if matches!(initial >> 5, BYTE_STRING | TEXT_STRING) { argument } else { 0 };
        bytes = &rest[body.min(rest.len() as u64) as usize..];
    }
    count
}

#[cfg(test)]
mod tests {
    use serde_bytes::ByteBuf;

    use super::*;

    #[test]
    fn items_are_counted_at_every_depth_but_not_inside_strings() {
        assert_eq!(count_items(&encode(&("text", [[0.1, 2.0]], u64::MAX, ByteBuf::from([1; 300])))), 8);
    }

    #[test]
    fn too_many_items_are_not_decoded() {
        let trues = |count: usize| [&[0x9a][..], &(count as u32).to_be_bytes(), &vec![0xf5; count]].concat();
        assert_eq!(decode(&trues(2)), Some(vec![true; 2]));
        assert!(decode::<Vec<bool>>(&trues(MAX_ITEMS)).is_none());
    }
}
