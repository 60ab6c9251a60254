//! CSV and TSV: a list of rows, each a record by the names in the first line.

use std::collections::BTreeSet;

use csv::{ReaderBuilder, StringRecord, Trim};

use crate::import::Result;
use crate::import::files::Files;
use crate::import::text::Source;
use crate::value::{Properties, Value};
use crate::wording::shortened;

/// It is read after the text. If it is not then the last row, a quote has swallowed it.
const LAST_ROW: &str = "\0";

pub fn read(files: &Files, source: &Source, separator: u8) -> Result<Value> {
    let text = format!("{}\n{LAST_ROW}", source.text);
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
    let rows: csv::Result<Vec<StringRecord>> = builder.from_reader(text.as_bytes()).into_records().collect();
    let mut rows = rows.map_err(|error| source.error(0, error))?;
    // A row's own place is that of the blank lines before it.
    let start_of = |row: &StringRecord| {
        let rest = &text[row.position().map_or(0, |position| position.byte() as usize)..];
        text.len() - rest.trim_start_matches('\n').len()
    };
    if let Some(last) = rows.pop().filter(|last| *last != [LAST_ROW][..]) {
        return Err(
            source.error(start_of(&last), "a quote opens here and never closes. Inside quotes, write one as \"\"")
        );
    }
    rows.retain(|row| row.iter().any(|field| !field.is_empty()));
    let Some((names, rows)) = rows.split_first() else { return Ok(Value::list([])) };
    check_names(names, separator).map_err(|problem| source.error(start_of(names), problem))?;

    let record = |row: &StringRecord| {
        let mut fields = Properties::new();
        for (index, field) in row.iter().enumerate().filter(|(_, field)| !field.is_empty()) {
            let Some(name) = names.get(index).filter(|name| !name.is_empty()) else {
                let remedy = "Name it in the first line, or put quotes round a field that has a comma";
                let field = shortened(field);
                return Err(source.error(
                    start_of(row),
                    format_args!("\"{field}\" is in column {}, which has no name. {remedy}", index + 1),
                ));
            };
            if field.contains(',') && number(&field.replace(',', "")).is_some() {
                let message = format_args!("\"{field}\" is text, for its comma. A number is written as 1234.5");
                files.warn_lazily(|| source.place(start_of(row)), message);
            }
            fields.insert(name.into(), value_of(field));
        }
        Ok(Some(Value::record(fields)))
    };
    Ok(Value::list(rows.iter().map(record).collect::<Result<Vec<_>>>()?))
}

fn check_names(names: &StringRecord, separator: u8) -> std::result::Result<(), String> {
    let first = &names[0];
    if first.to_ascii_lowercase().starts_with("sep=") {
        return Err("this line is only for Excel. Take it out, and put commas between the fields".into());
    }
    for (other, name) in [(';', "semicolons"), ('\t', "tabs"), (',', "commas")] {
        if other != char::from(separator) && first.contains(other) {
            let remedy = "Save it as .csv with commas between fields and points in numbers, or as .tsv with tabs";
            return Err(format!("its fields have {name} between them. {remedy}"));
        }
    }
    let mut seen = BTreeSet::new();
    match names.iter().find(|name| !name.is_empty() && !seen.insert(*name)) {
        Some(name) => Err(format!("two columns are called \"{}\". Rename one", shortened(name))),
        None => Ok(()),
    }
}

fn value_of(field: &str) -> Value {
    match field {
        "true" | "TRUE" | "True" => Value::Bool(true),
        "false" | "FALSE" | "False" => Value::Bool(false),
        _ => number(field).unwrap_or_else(|| Value::text(field)),
    }
}

/// A code such as 007 keeps its zeros, and "inf" and "nan" are words.
fn number(field: &str) -> Option<Value> {
    let digits = field.trim_start_matches(['-', '+']).as_bytes();
    if matches!(digits, [b'0', b'0'..=b'9', ..]) {
        return None;
    }
    let float = || field.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Float);
    field.parse().ok().map(Value::Integer).or_else(float)
}
