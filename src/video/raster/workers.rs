//! Threads that each draw one band of a heavy frame. They share nothing: each gets a display list of its own.

use std::ops::Range;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

use fearless_simd::Level;

use super::Rasterizer;
use super::canvas::{LANES, STRIDE};
use crate::video::{DisplayList, SCREEN};

/// More bands than this spend their gain on setting up the commands that they share.
const MOST_THREADS: usize = 4;

/// Goes to a thread, and comes back drawn.
struct Job {
    rasterizer: Rasterizer,
    list: DisplayList,
    rows: Range<u16>,
}

struct Worker {
    /// `None` while the thread has it.
    job: Option<Box<Job>>,
    start: SyncSender<Box<Job>>,
    done: Receiver<Box<Job>>,
}

pub struct Workers {
    /// The first band, which the calling thread draws.
    own: DisplayList,
    threads: Vec<Worker>,
}

impl Workers {
    /// `count` counts the calling one. `None` if no other can be had. They end when this is dropped.
    pub fn new(level: Level, count: usize) -> Option<Self> {
        let spawn = |_| {
            let ((start, jobs), (finished, done)) = (sync_channel::<Box<Job>>(1), sync_channel(1));
            let work = move || {
                for mut job in jobs {
                    job.rasterizer.draw_rows(level, &job.list, job.rows.clone());
                    _ = finished.send(job);
                }
            };
            thread::Builder::new().name("raster".into()).spawn(work).ok()?;
            let job =
                Job { rasterizer: Rasterizer::with_level(Some(level)), list: DisplayList::new(SCREEN), rows: 0..0 };
            Some(Worker { job: Some(Box::new(job)), start, done })
        };
        let threads: Vec<Worker> = (1..count.min(MOST_THREADS)).map_while(spawn).collect();
        (!threads.is_empty()).then(|| Self { own: DisplayList::new(SCREEN), threads })
    }

    pub fn draw(&mut self, level: Level, list: &DisplayList, into: &mut Rasterizer) {
        let (height, bands) = (list.screen().height() as usize, self.threads.len() + 1);
        let edge = |band: usize| (height * band / bands).next_multiple_of(LANES).min(height) as u16;
        for (band, worker) in (1..).zip(&mut self.threads) {
            let mut job = worker.job.take().expect("the last frame has ended");
            job.rows = edge(band)..edge(band + 1);
            job.list.copy_rows_of(list, job.rows.clone());
            worker.start.send(job).expect("the thread lives");
        }
        self.own.copy_rows_of(list, 0..edge(1));
        into.draw_rows(level, &self.own, 0..edge(1));
        for worker in &mut self.threads {
            let job = worker.job.insert(worker.done.recv().expect("the thread lives"));
            let (top, pixels) = (usize::from(job.rows.start), job.rows.len() * STRIDE);
            into.canvas.from(0, top)[..pixels].copy_from_slice(&job.rasterizer.canvas.from(0, top)[..pixels]);
        }
    }
}
