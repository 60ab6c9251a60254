//! Many lists that grow at once, in bounded memory: what does not fit goes to a temporary file.

use std::cell::OnceCell;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

const MOST_BUFFERED: usize = 4 << 20;

#[derive(Default)]
pub struct Spool {
    tracks: Vec<Track>,
    buffered: usize,
    file: Option<File>,
    /// The first failure to write or read. What is read after one is cut short, so [`Self::check`] must be asked.
    failure: OnceCell<io::Error>,
}

/// Its records are a tick and a length, of 32 bits each, and then a value.
#[derive(Default)]
struct Track {
    /// The offset and length of each part that is in the file.
    extents: Vec<(u64, usize)>,
    tail: Vec<u8>,
    count: usize,
    last_tick: u64,
}

#[derive(Clone, Copy)]
pub struct TrackId(usize);

impl Spool {
    pub fn add_track(&mut self) -> TrackId {
        self.tracks.push(Track::default());
        TrackId(self.tracks.len() - 1)
    }

    /// Returns `false`, and adds nothing, unless the tick is later than the track's last.
    pub fn push(&mut self, TrackId(index): TrackId, tick: u64, value: &str) -> bool {
        let track = &mut self.tracks[index];
        if tick <= track.last_tick {
            return false;
        }
        track.last_tick = tick;
        track.count += 1;
        track.tail.extend([tick as u32, value.len() as u32].map(u32::to_le_bytes).as_flattened());
        track.tail.extend(value.as_bytes());
        self.buffered += 8 + value.len();
        if self.buffered > MOST_BUFFERED
            && let Err(error) = self.spill()
        {
            _ = self.failure.set(error);
        }
        true
    }

    fn spill(&mut self) -> io::Result<()> {
        self.buffered = 0;
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        let mut offset = file.seek(SeekFrom::End(0))?;
        for track in self.tracks.iter_mut().filter(|track| !track.tail.is_empty()) {
            let tail = std::mem::take(&mut track.tail);
            file.write_all(&tail)?;
            track.extents.push((offset, tail.len()));
            offset += tail.len() as u64;
        }
        Ok(())
    }

    pub fn count(&self, TrackId(index): TrackId) -> usize {
        self.tracks[index].count
    }

    /// A track that is `None` is empty.
    pub fn read(&self, track: Option<TrackId>) -> Reader<'_> {
        let (extents, tail) = track.map_or((&[][..], &[][..]), |TrackId(index)| {
            let track = &self.tracks[index];
            (&track.extents, &track.tail)
        });
        let mut reader = Reader { spool: self, extents, tail, part: Vec::new(), at: 0 };
        reader.refill();
        reader
    }

    pub fn check(&self) -> Result<(), String> {
        let complaint = |error| format!("a temporary file in {} failed: {error}", std::env::temp_dir().display());
        self.failure.get().map(complaint).map_or(Ok(()), Err)
    }
}

pub struct Reader<'a> {
    spool: &'a Spool,
    /// This and the next are what is yet to come after `part`.
    extents: &'a [(u64, usize)],
    tail: &'a [u8],
    part: Vec<u8>,
    at: usize,
}

impl Reader<'_> {
    pub fn peek(&self) -> Option<(u64, &str)> {
        let (tick, rest) = self.part[self.at..].split_first_chunk()?;
        let (length, rest) = rest.split_first_chunk()?;
        let value = str::from_utf8(rest.get(..u32::from_le_bytes(*length) as usize)?).ok()?;
        Some((u32::from_le_bytes(*tick).into(), value))
    }

    pub fn advance(&mut self) {
        self.at += self.peek().map_or(0, |(_, value)| 8 + value.len());
        if self.at == self.part.len() {
            self.refill();
        }
    }

    fn refill(&mut self) {
        self.at = 0;
        let (Some(&(offset, length)), Some(mut file)) = (self.extents.split_off_first(), self.spool.file.as_ref())
        else {
            self.part = std::mem::take(&mut self.tail).into();
            return;
        };
        self.part.resize(length, 0);
        if let Err(error) = file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut self.part)) {
            _ = self.spool.failure.set(error);
            self.part.clear();
        }
    }
}

impl Iterator for Reader<'_> {
    type Item = (u64, String);

    fn next(&mut self) -> Option<Self::Item> {
        let record = self.peek().map(|(tick, value)| (tick, value.into()));
        self.advance();
        record
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tracks_come_back_whole_from_beyond_the_memory() {
        let mut spool = Spool::default();
        let tracks = [(); 3].map(|()| spool.add_track());
        let value = |tick: u64| "é".repeat(tick as usize % 900);
        for tick in 1..=15_000 {
            assert!(spool.push(tracks[tick as usize % 2], tick, &value(tick)));
        }
        assert!(!spool.push(tracks[0], 15_000, ""));
        assert!(spool.tracks.iter().map(|track| track.tail.len()).sum::<usize>() <= MOST_BUFFERED);
        assert_eq!(spool.tracks[1].extents.len(), 3);
        assert!(spool.read(Some(tracks[1])).eq((1..=15_000).step_by(2).map(|tick| (tick, value(tick)))));
        assert_eq!((spool.read(Some(tracks[2])).count(), spool.check()), (0, Ok(())));
    }
}
