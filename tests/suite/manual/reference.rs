//! Turns `dreamtick.lua` into the page of reference.

const INTRODUCTION: &str = "# Lua reference

Colours are `0xRRGGBB`, angles are radians clockwise, speeds are pixels a tick, and frames and players count from 1. A
`?` marks what may be left out. In a table of options, an unknown key is an error. This page is made from
[dreamtick.lua](../src/api/dreamtick.lua), by `UPDATE_REFERENCE=1 cargo test reference`.
";

/// A type may have spaces, but only inside brackets or after a colon.
fn split_type(text: &str) -> (&str, &str) {
    let mut depth = 0;
    let end = text.char_indices().find(|&(at, letter)| {
        depth += i32::from("({<".contains(letter)) - i32::from(")}>".contains(letter));
        letter == ' ' && depth == 0 && !text[..at].ends_with(':')
    });
    end.map_or((text, ""), |(at, _)| (&text[..at], &text[at + 1..]))
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_once(' ').unwrap_or((text, ""))
}

/// Lines of the file with no blank one between them.
struct Block<'a>(&'a str);

impl<'a> Block<'a> {
    fn tagged(&self, tag: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.lines().filter_map(move |line| line.strip_prefix("---@")?.strip_prefix(tag)?.strip_prefix(' '))
    }

    fn prose(&self) -> String {
        let lines = self.0.lines().filter_map(|line| line.strip_prefix("---").filter(|text| !text.starts_with('@')));
        let text: String = lines.map(|line| format!("{line}\n")).collect();
        if text.is_empty() { text } else { format!("\n{text}") }
    }

    fn function(&self, name: &str) -> String {
        let parameters = self.tagged("param").map(split_word).map(|(name, rest)| (name, split_type(rest)));
        let results =
            self.tagged("return").map(split_type).map(|(kind, rest)| (split_word(rest).0, (kind, split_word(rest).1)));
        let [parameters, results] = [parameters.collect::<Vec<_>>(), results.collect()];
        let [takes, gives] = [&parameters, &results].map(|list| {
            let typed = list
                .iter()
                .map(|(name, (kind, _))| if name.is_empty() { (*kind).into() } else { format!("{name}: {kind}") });
            typed.collect::<Vec<_>>().join(", ")
        });
        let arrow = if gives.is_empty() { "" } else { " -> " };
        let remarks = parameters.iter().chain(&results).filter(|(_, (_, remark))| !remark.is_empty());
        let remarks: String =
            remarks.map(|(name, (_, remark))| format!("- `{}`: {remark}\n", name.trim_end_matches('?'))).collect();
        let gap = if remarks.is_empty() { "" } else { "\n" };
        format!("\n**{name}**`({takes}){arrow}{gives}`\n{}{gap}{remarks}", self.prose())
    }

    fn class(&self, title: &str) -> String {
        let (name, bases) = title.split_once(": ").unwrap_or((title, ""));
        let bases = if bases.is_empty() { String::new() } else { format!(", with all of {bases}") };
        let rows = self.tagged("field").map(split_word).map(|(name, rest)| {
            let (kind, remark) = split_type(rest);
            format!("| `{name}` | `{}` | {remark} |\n", kind.replace('|', "\\|"))
        });
        let rows: String = rows.collect();
        let heading = if rows.is_empty() { "" } else { "\n| Field | Type | |\n|---|---|---|\n" };
        format!("\n*{name}*{bases}\n{}{heading}{rows}", self.prose())
    }

    fn markdown(&self) -> String {
        let last = self.0.lines().last().unwrap_or_default();
        if let Some((name, _)) = last.strip_prefix("function ").and_then(|rest| rest.split_once('(')) {
            self.function(name)
        } else if let Some(title) = self.tagged("class").next() {
            self.class(title)
        } else if let Some(module) = last.strip_suffix(" = {}") {
            format!("\n## {module}\n{}", self.prose())
        } else {
            let aliases = self.tagged("alias").map(split_word).map(|(name, rest)| (name, split_type(rest)));
            let lines = aliases
                .map(|(name, (kind, remark))| format!("\n{}\n", format!("*{name}* is `{kind}`. {remark}").trim_end()));
            lines.collect::<String>() + &self.prose()
        }
    }
}

pub fn page(definitions: &str) -> String {
    let modules = definitions.lines().filter_map(|line| line.strip_suffix(" = {}").filter(|name| !name.contains(' ')));
    let contents: Vec<_> = modules.map(|name| format!("[{name}](#{name})")).collect();
    let blocks: String = definitions.split("\n\n").map(|text| Block(text).markdown()).collect();
    format!("{INTRODUCTION}\n{}\n{blocks}", contents.join(" · "))
}
