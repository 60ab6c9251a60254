//! JUnit's XML.

use std::fmt::Write;

use super::{Entry, escaped};

/// A suite for each game. The entries of one must be together.
pub fn junit(entries: &[Entry]) -> String {
    let totals = |entries: &[Entry]| {
        let failures = entries.iter().filter_map(Entry::findings).count();
        let errors = entries.iter().filter(|entry| entry.result.is_err()).count();
        let time: f64 = entries.iter().map(|entry| entry.time.as_secs_f64()).sum();
        format!(r#"tests="{}" failures="{failures}" errors="{errors}" time="{:.3}""#, entries.len(), time + 0.0)
    };
    let mut xml =
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"dreamtick\" {}>\n", totals(entries));
    for suite in entries.chunk_by(|a, b| a.game == b.game) {
        let game = escaped(&suite[0].game);
        _ = writeln!(xml, r#"  <testsuite name="{game}" {}>"#, totals(suite));
        for entry in suite {
            let (name, time) = (escaped(&entry.name), entry.time.as_secs_f64());
            _ = write!(xml, r#"    <testcase classname="{game}" name="{name}" time="{time:.3}">"#);
            if let Some(findings) = entry.findings() {
                let (first, all) = (&findings.reasons[0], escaped(&findings.to_string()));
                let message = escaped(first.text.lines().next().unwrap_or_default());
                _ = write!(xml, r#"<failure type="{}" message="{message}">{all}</failure>"#, first.check.name());
            } else if let Err(error) = &entry.result {
                _ = write!(xml, r#"<error message="{}"/>"#, escaped(&error.to_string()));
            }
            xml += "</testcase>\n";
        }
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}
