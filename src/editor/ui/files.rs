//! The editor and the world outside it: saving, other programs' changes, and playing.

use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::{Dialog, Editor};
use crate::cart::Cartridge;
use crate::disk;
use crate::editor::document::{Edited, State, kinds_of, opening};
use crate::game::Start;
use crate::import;
use crate::wording::counted;

/// How often other programs' changes are looked for.
const INTERVAL: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Upkeep {
    looked: Option<Instant>,
    /// Of the game's files, when its kinds and pictures were last read.
    fingerprint: u64,
    /// What the journal holds, or is about to.
    journalled: Option<State>,
    journal_writer: Option<JoinHandle<Edited>>,
    /// Files that both the author and another program have changed.
    pub conflicts: Vec<PathBuf>,
    game: Option<(Child, tempfile::TempPath)>,
}

impl Editor {
    pub(super) fn learn_kinds(&mut self) {
        let Some(root) = self.document.root.clone() else { return };
        self.upkeep.fingerprint = import::fingerprint(&root);
        if let Some(cartridge) = self.told(Cartridge::open(&root).map_err(|error| error.to_string())) {
            let fault;
            (self.kinds, fault) = kinds_of(&cartridge);
            fault.into_iter().for_each(|fault| {
                self.say(false, format!("the game stops {}", fault.lines().next().unwrap_or_default()))
            });
        }
    }

    pub(super) fn keep_up(&mut self) {
        if let Some(Ok(written)) =
            self.upkeep.journal_writer.take_if(|writer| writer.is_finished()).map(JoinHandle::join)
        {
            self.told(written);
        }
        if self.document.is_in_step() || matches!(self.dialog, Some(Dialog::Recover { .. })) {
            return;
        }
        let upkeep = &mut self.upkeep;
        if upkeep.journal_writer.is_none()
            && upkeep.journalled.as_ref().is_none_or(|kept| !kept.is_same(&self.document.state))
        {
            upkeep.journalled = Some(self.document.state.clone());
            upkeep.journal_writer = Some(std::thread::spawn(self.document.journal_job()));
        }
        if upkeep.looked.is_none_or(|looked| looked.elapsed() >= INTERVAL) {
            upkeep.game.take_if(|(game, _)| !matches!(game.try_wait(), Ok(None)));
            self.notice_changes();
        }
    }

    fn notice_changes(&mut self) {
        let (unsaved, changed) = (self.document.unsaved(), self.document.changed_elsewhere());
        let (conflicts, others): (Vec<_>, Vec<_>) =
            changed.into_iter().partition(|path| unsaved.iter().any(|(other, _)| other == path));
        (self.upkeep.conflicts, self.upkeep.looked) = (conflicts, Some(Instant::now()));
        for path in others {
            let taken = self.document.take_theirs(&path);
            self.told(taken).into_iter().for_each(|()| {
                self.say(
                    false,
                    format!(
                        "{} was changed by another program, and has been read again. Undo takes that back too",
                        path.display()
                    ),
                )
            });
            self.load_newcomers();
        }
        for path in self.document.notice_deletions() {
            self.upkeep.journalled = None;
            self.say(true, format!("{} was deleted by another program. Saving writes it again", path.display()));
        }
        if self.document.root.as_ref().is_some_and(|root| import::fingerprint(root) != self.upkeep.fingerprint) {
            self.learn_kinds();
            self.load_newcomers();
        }
    }

    fn load_newcomers(&mut self) {
        let problems = self.document.load_newcomers().unwrap_or_else(|problem| vec![problem]);
        problems.into_iter().for_each(|problem| self.say(true, problem));
        self.previews.forget();
    }

    pub(super) fn save(&mut self) -> bool {
        let saved = self.document.save();
        self.upkeep.journalled = None;
        self.upkeep.fingerprint = self.document.root.as_deref().map_or(0, import::fingerprint);
        self.notice_changes();
        self.told(saved).map(|count| self.say(false, format!("saved {}", counted(count, "file")))).is_some()
    }

    /// Saves, and plays in a window of its own, from under the pointer or else from the middle of the view.
    pub(super) fn play_from_here(&mut self) -> Edited {
        let root = self.document.root.clone().ok_or("only a map in a game's levels folder can be played")?;
        if self.preview().is_none() {
            return Err("there is no level to play. File > New level makes one".into());
        }
        if !self.save() {
            return Ok(());
        }
        let (cartridge, (level, area)) =
            (Cartridge::open(&root).map_err(|error| error.to_string())?, State::names_of(Some(&root), &self.map));
        let area = self
            .preview()
            .filter(|_| self.document.state.is_ldtk(&self.map))
            .map_or(area, |preview| preview.area().name.clone());
        let (x, y) = self.view.pointer.unwrap_or(self.view.center).round().into();
        let (mut command, file) =
            (Command::new(std::env::current_exe().map_err(|error| error.to_string())?), tempfile::NamedTempFile::new());
        let file = file.map_err(|error| format!("a temporary file cannot be made: {error}"))?.into_temp_path();
        command.arg("run").arg(&root).stdin(Stdio::null());
        match opening(&cartridge, Start { level, area, x, y }) {
            Some(replay) => {
                _ = disk::write(&file, replay.to_string().as_bytes()).map(|()| command.arg("--from").arg(&file))?
            }
            None => self.say(
                true,
                "no entity is followed by the camera, persistent, or of the kind player, so the game starts as usual",
            ),
        }
        if let Some((mut game, _)) = self.upkeep.game.take() {
            _ = game.kill().and_then(|()| game.wait());
        }
        self.upkeep.game =
            Some((command.spawn().map_err(|error| format!("the game cannot be started: {error}"))?, file));
        Ok(())
    }

    /// Leaves unsaved work in the journal, for the next start.
    pub fn close(mut self) -> Edited {
        self.upkeep.journal_writer.take().into_iter().for_each(|writer| _ = writer.join());
        if matches!(self.dialog, Some(Dialog::Recover { .. })) { Ok(()) } else { self.document.journal_job()() }
    }
}
