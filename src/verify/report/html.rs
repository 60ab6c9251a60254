//! One page that needs no other file.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Entry, escaped};
use crate::debug::Coverage;
use crate::verify::explain::{Pixels, Still};
use crate::verify::timeline::Section;
use crate::verify::{Check, Findings};

const PAGE: &str = include_str!("page.html");

/// `why` lists more.
const MOST_CHANGES: usize = 40;

pub fn html<'a>(entries: impl IntoIterator<Item = &'a Entry>, coverage: &[(PathBuf, Coverage)]) -> String {
    let (failed, passed): (Vec<&Entry>, Vec<&Entry>) = entries.into_iter().partition(|entry| entry.has_failed());
    let mut body = format!("<h1>{} passed, {} failed</h1>\n", passed.len(), failed.len());
    for entry in failed.iter().filter(|entry| entry.leader.is_none()) {
        _ = writeln!(body, "<section><h2>{}</h2>", escaped(&entry.name));
        let alike: Vec<_> = failed.iter().filter(|other| other.leader.as_ref() == Some(&entry.name)).collect();
        if let Some(findings) = entry.findings().filter(|_| !alike.is_empty()) {
            let cause = escaped(&findings.cause);
            let open = if alike.iter().any(|other| other.beyond.is_some()) { " open" } else { "" };
            _ = write!(body, "<details{open}><summary>and {} more, in which {cause}</summary><ul>", alike.len());
            for other in alike {
                let beyond = other.beyond.as_ref().map(|beyond| format!(", and also<pre>{}</pre>", escaped(beyond)));
                _ = write!(body, "<li>{}{}", escaped(&other.name), beyond.unwrap_or_default());
            }
            body += "</ul></details>\n";
        }
        match (entry.findings(), &entry.result) {
            (Some(findings), _) => failure(&mut body, findings),
            (_, Err(error)) => _ = writeln!(body, "<pre>{}</pre>", escaped(&error.to_string())),
            _ => {}
        }
        body += "</section>\n";
    }
    passed.iter().for_each(|entry| _ = writeln!(body, "<p class=passed>{}</p>", escaped(&entry.name)));
    coverage.iter().for_each(|(game, coverage)| unreached(&mut body, game, coverage));
    PAGE.replacen("<!-- results -->", &body, 1)
}

fn unreached(out: &mut String, game: &Path, coverage: &Coverage) {
    let [reached, all] = coverage.totals();
    _ = writeln!(
        out,
        "<section><h2>{}: the tests reach {reached} of {all} lines</h2>",
        escaped(&game.to_string_lossy())
    );
    for (file, counts) in &coverage.files {
        let missed: Vec<u32> = counts.iter().filter(|&(_, &count)| count == 0).map(|(&line, _)| line).collect();
        if missed.is_empty() {
            continue;
        }
        _ = write!(
            out,
            "<details open><summary>{}: none reaches {} of {}</summary><pre>",
            escaped(file),
            missed.len(),
            counts.len()
        );
        // Each comes with the line before it, which is mostly its condition.
        let shown: std::collections::BTreeSet<u32> =
            missed.iter().flat_map(|&line| [line - 1, line]).filter(|&line| line > 0).collect();
        for &line in &shown {
            let text = format!("{line:>5}  {}", escaped(&coverage.scripts.line(file, line)));
            let gap = if shown.contains(&(line + 1)) { "" } else { "\n" };
            _ = if counts.get(&line) == Some(&0) {
                writeln!(out, "<span class=is>{text}</span>{gap}")
            } else {
                writeln!(out, "{text}")
            };
        }
        *out += "</pre></details>\n";
    }
    *out += "</section>\n";
}

fn failure(out: &mut String, findings: &Findings) {
    *out += "<table>";
    for reason in &findings.reasons {
        // The other lines of a frame's reason name the pictures that are below.
        let text = reason.text.lines().next().filter(|_| reason.check == Check::Frames).unwrap_or(&reason.text);
        _ = writeln!(out, "<tr><th>{}<td><pre>{}</pre>", reason.check.name(), escaped(text));
    }
    findings.scopes.iter().for_each(|scope| _ = writeln!(out, "<tr><th><td><pre>{}</pre>", escaped(scope)));
    *out += "</table>\n";
    findings.pixels.iter().for_each(|pixels| viewer(out, pixels));
    film(out, &findings.film);
    if !findings.changes.is_empty() {
        *out += "<h3>Changed values</h3><table><tr><th>First tick<th>Name<th>Was<th>Is";
        for change in findings.changes.iter().take(MOST_CHANGES) {
            let [was, is] = [&change.was, &change.is]
                .map(|value| if change.section == Section::Crowd { "…".into() } else { escaped(value) });
            _ = writeln!(
                out,
                "<tr><td>{}<td>{}<td class=was>{was}<td class=is>{is}",
                change.tick,
                escaped(&change.name)
            );
        }
        *out += "</table>\n";
    }
}

fn image(class: &str, png: &[u8]) -> String {
    format!(r#"<img class="{class}" alt="{class}" src="data:image/png;base64,{}">"#, BASE64_STANDARD.encode(png))
}

fn viewer(out: &mut String, pixels: &Pixels) {
    let Some(pictures) = &pixels.pictures else { return };
    let actual = image("actual", &pictures.actual);
    let middle = pixels.area.origin() + pixels.area.size() / 2;
    _ = write!(
        out,
        r#"<h3>Tick {}</h3><div class=viewer data-x="{}" data-y="{}"><figure><div class=wipe>{actual}"#,
        pixels.tick, middle.x, middle.y
    );
    *out += &match &pictures.expected {
        Some(expected) => {
            image("expected", expected)
                + r#"<hr></div><input type=range aria-label="Expected or actual" min=0 max=100 step=any><figcaption>Expected on the left, actual on the right"#
        }
        None => "</div><figcaption>Actual. Only a signature of the expected frame is at hand".into(),
    };
    _ = writeln!(
        out,
        "</figcaption></figure><figure>{}<figcaption>Difference</figcaption></figure>",
        image("difference", &pictures.marked)
    );
    *out += "<div class=zoom></div></div>\n";
}

fn film(out: &mut String, stills: &[Still]) {
    if stills.is_empty() {
        return;
    }
    *out += "<h3>Around the first difference</h3><p>Point at a marked frame to see what was expected, and click to enlarge.</p><div class=film>";
    for Still { tick, differs, expected, actual } in stills {
        let (class, expected) =
            (if *differs { "differs" } else { "same" }, expected.as_ref().map(|png| image("expected", png)));
        _ = writeln!(
            out,
            "<figure class={class} tabindex=0>{}{}<figcaption>{tick}</figcaption></figure>",
            image("actual", actual),
            expected.unwrap_or_default()
        );
    }
    *out += "</div>\n";
}
