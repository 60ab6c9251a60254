//! A profile as a flame graph: each function is a bar as wide as its units, on top of its caller's.

use std::collections::BTreeMap;
use std::fmt::Write;

use quick_xml::escape::escape;

use super::Profile;
use crate::console::Site;
use crate::debug::Scripts;
use crate::wording::printable;

/// In pixels, like the rest.
const WIDTH: f64 = 1200.0;
const ROW: usize = 18;
const LETTER_WIDTH: f64 = 7.3;
const NARROWEST: f64 = 0.5;

#[derive(Default)]
struct Bar {
    units: u64,
    is_builtin: bool,
    above: BTreeMap<String, Bar>,
}

impl Bar {
    fn height(&self) -> usize {
        1 + self.above.values().map(Self::height).max().unwrap_or(0)
    }

    /// `scale` is pixels to a unit.
    fn draw(&self, svg: &mut String, name: &str, (left, top): (f64, usize), scale: f64) {
        let width = self.units as f64 * scale;
        if width < NARROWEST {
            return;
        }
        let name = printable(name);
        let label: String = name.chars().take(((width - 4.0) / LETTER_WIDTH) as usize).collect();
        let color = if self.is_builtin { "#9fc6e8" } else { "#f6b26b" };
        _ = writeln!(
            svg,
            r#"<g><title>{}: {} units, {:.1}%</title><rect x="{left:.1}" y="{top}" width="{width:.1}" height="{ROW}" fill="{color}" stroke="white"/><text x="{:.1}" y="{}">{}</text></g>"#,
            escape(&name),
            self.units,
            100.0 * width / WIDTH,
            left + 3.0,
            top + ROW - 5,
            escape(&label),
        );
        self.above.iter().fold(left, |left, (name, bar)| {
            bar.draw(svg, name, (left, top - ROW), scale);
            left + bar.units as f64 * scale
        });
    }
}

/// As SVG.
pub fn flame_graph(profile: &Profile, scripts: &Scripts) -> String {
    let name_of = |site: &Site| match site {
        Site::Line { file, function, .. } => format!("{} {file}:{}", scripts.function_name(site), function.max(&1)),
        Site::Builtin(name) => name.clone(),
    };
    let mut root = Bar { is_builtin: true, ..Bar::default() };
    let nodes = &profile.tree.nodes;
    let names: rustc_hash::FxHashMap<&Site, String> =
        nodes.iter().map(|node| (&node.site, name_of(&node.site))).collect();
    for (index, node) in nodes.iter().enumerate() {
        root.units += node.units;
        profile.tree.lineage(index).collect::<Vec<_>>().into_iter().rev().fold(&mut root, |below, caller| {
            let bar = below.above.entry(names[&caller.site].clone()).or_default();
            bar.units += node.units;
            bar.is_builtin = matches!(caller.site, Site::Builtin(_));
            bar
        });
    }
    let height = root.height() * ROW;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {height}\" font-family=\"monospace\" font-size=\"12\">\n"
    );
    root.draw(&mut svg, "all", (0.0, height - ROW), WIDTH / root.units.max(1) as f64);
    svg + "</svg>\n"
}
