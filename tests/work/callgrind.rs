//! Counts the processor's instructions in parts of a test, by running it again under Valgrind's Callgrind.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

/// Set in the process that is being counted, to the file that it is to work on.
const SUBJECT: &str = "DREAMTICK_COUNTED_FILE";

/// Callgrind writes out its count, and starts again, whenever this is called.
#[inline(never)]
fn callgrind_mark() {
    std::hint::black_box(SUBJECT);
}

/// Has the instructions of `body` counted.
pub fn counted<T>(body: impl FnOnce() -> T) -> T {
    callgrind_mark();
    let result = body();
    callgrind_mark();
    result
}

/// `None` unless this process is the one that is being counted.
pub fn subject() -> Option<String> {
    env::var(SUBJECT).ok()
}

/// Runs an ignored test of this program on a file, and gives a count for each use of [`counted`].
pub fn run(test: &str, subject: &Path) -> Vec<u64> {
    let folder = TempDir::new().unwrap();
    let output = Command::new("valgrind")
        .args(["--tool=callgrind", "--dump-before=*callgrind_mark*", "--dump-line=no", "--callgrind-out-file=counts"])
        .arg(env::current_exe().unwrap())
        .args(["--ignored", "--exact", test])
        .env(SUBJECT, subject)
        .current_dir(&folder)
        .output()
        .expect("valgrind is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));

    // The odd dumps are of what lies between the counted parts.
    let dumps =
        (2..).step_by(2).map_while(|number| fs::read_to_string(folder.path().join(format!("counts.{number}"))).ok());
    dumps.map(|dump| dump.lines().find_map(|line| line.strip_prefix("totals: ")).unwrap().parse().unwrap()).collect()
}
