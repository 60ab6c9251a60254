//! The editor's breakpoints, on lines and on data.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use super::Adapter;
use crate::import;

#[derive(Deserialize)]
pub struct OnLines {
    source: Source,
    #[serde(default)]
    breakpoints: Vec<OnLine>,
}

#[derive(Deserialize)]
struct Source {
    #[serde(default)]
    path: PathBuf,
}

#[derive(Deserialize)]
struct OnLine {
    line: u32,
    condition: Option<String>,
}

#[derive(Deserialize)]
pub struct OnData {
    breakpoints: Vec<OnDatum>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OnDatum {
    /// A name and a spot, as JSON.
    data_id: String,
}

impl Adapter {
    /// As the cartridge names it.
    fn script_at(&self, path: &Path) -> Option<String> {
        let wanted = path.canonicalize().ok()?;
        self.scripts
            .paths()
            .find(|script| self.root.join(script).canonicalize().is_ok_and(|it| it == wanted))
            .map(Into::into)
    }

    /// One on a line that does nothing moves down to the next that does.
    pub(super) fn set_breakpoints(&mut self, OnLines { source, breakpoints }: OnLines) -> Result<Value, String> {
        let script = self.script_at(&source.path).unwrap_or_default();
        let on_disk = import::read_file(&source.path).ok().and_then(|bytes| import::decode_text(bytes).ok());
        let (code, problem) = match on_disk {
            Some((text, _)) if !script.is_empty() && !self.scripts.has_text(&script, &text) => {
                (Default::default(), "This file has changed since the launch. Restart the debugger")
            }
            _ => (self.scripts.lines_of_code(&script), "The game has no code here, or after it"),
        };
        let mut lines = BTreeMap::new();
        let place = |OnLine { line, condition }| match code.range(line..).next() {
            Some(&line) => {
                lines.insert(line, condition.filter(|condition| !condition.trim().is_empty()));
                json!({ "verified": true, "line": line })
            }
            None => json!({ "verified": false, "line": line, "message": problem }),
        };
        let placed: Vec<Value> = breakpoints.into_iter().map(place).collect();
        self.breakpoints.lines.insert(script, lines);
        Ok(json!({ "breakpoints": placed }))
    }

    pub(super) fn set_data_breakpoints(&mut self, OnData { breakpoints }: OnData) -> Result<Value, String> {
        let spots: Vec<_> =
            breakpoints.iter().map(|breakpoint| serde_json::from_str(&breakpoint.data_id).ok()).collect();
        let placed: Vec<Value> = spots.iter().map(|spot| json!({ "verified": spot.is_some() })).collect();
        self.breakpoints.spots = spots.into_iter().flatten().collect();
        Ok(json!({ "breakpoints": placed }))
    }
}
