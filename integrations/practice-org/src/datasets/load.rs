//! Reads an upload's file, and applies it to a dataset.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Read};
use std::sync::Arc;

use flate2::read::GzDecoder;
use regex::Regex;

use super::Dataset;
use super::metadata::{Column, Kind, Metadata};

#[derive(Default)]
pub struct File {
    rows: Vec<Vec<String>>,
    row_count: u64,
    pub first_dropped: Option<String>,
}

pub fn read(parts: &BTreeMap<u64, Vec<u8>>, metadata: &Metadata, count_only: bool) -> Result<File, String> {
    if parts.is_empty() || !parts.keys().copied().eq(1..=parts.len() as u64) {
        return Err("Part numbers must be contiguous, beginning with 1".into());
    }
    let whole = parts
        .values()
        .fold(Box::new(io::empty()) as Box<dyn Read>, |whole, part| Box::new(whole.chain(&part[..])));
    let content = if parts[&1].starts_with(&[0x1f, 0x8b]) { Box::new(GzDecoder::new(whole)) } else { whole };
    let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(content);
    let patterns: Vec<_> = metadata.fields.iter().map(pattern).collect();
    let (mut file, mut record, mut line) = (File::default(), csv::StringRecord::new(), 0);
    while reader.read_record(&mut record).map_err(|error| format!("The file cannot be read: {error}"))? {
        line += 1;
        if record.len() != metadata.fields.len() {
            return Err(format!(
                "Line {line} has {} columns, and the metadata {}",
                record.len(),
                metadata.fields.len()
            ));
        }
        if line <= metadata.lines_to_ignore {
            continue;
        }
        file.row_count += 1;
        if !count_only {
            let cells = metadata.fields.iter().zip(&patterns).zip(&record);
            match cells.map(|((field, pattern), cell)| stored(field, pattern, cell)).collect() {
                Ok(row) => file.rows.push(row),
                Err(name) => {
                    file.row_count -= 1;
                    file.first_dropped.get_or_insert(format!("Line {line} has an invalid value for {name}"));
                }
            }
        }
    }
    if file.row_count == 0 {
        return Err(file.first_dropped.unwrap_or("The file has no data rows".into()));
    }
    Ok(file)
}

fn pattern(field: &Column) -> Regex {
    let source = match field.kind {
        Kind::Text => "(?s).*".into(),
        Kind::Numeric => {
            format!(
                r"-?0*[0-9]{{1,{}}}(\.[0-9]+)?",
                field.precision.unwrap_or(18) - field.scale.unwrap_or_default()
            )
        }
        Kind::Date => {
            let letters = Regex::new("yyyy|SSS|yy|MM|dd|HH|hh|mm|ss|[MdHh]|a|'|\\.").expect("valid");
            let spell = |found: &regex::Captures| match &found[0] {
                "'" => String::new(),
                "." => r"\.".into(),
                "a" => "[AP]M".into(),
                one if one.len() == 1 => "[0-9]{1,2}".into(),
                run => format!("[0-9]{{{}}}", run.len()),
            };
            letters.replace_all(field.format.as_deref().unwrap_or_default(), spell).into_owned()
        }
    };
    Regex::new(&format!("^(?:{source})$")).expect("valid")
}

/// The error is the field's name.
fn stored<'a>(field: &'a Column, pattern: &Regex, cell: &str) -> Result<String, &'a str> {
    let most = field.precision.unwrap_or(255);
    match field.kind {
        _ if cell.is_empty() && field.is_unique_id => Err(&field.name),
        _ if cell.is_empty() => Ok(field.default_value.clone().unwrap_or_default()),
        Kind::Text if cell.len() <= most => Ok(cell.into()),
        Kind::Text if field.can_truncate_value == Some(false) && cell.chars().count() > most => {
            Err(&field.name)
        }
        Kind::Text => Ok(cell.chars().take(most).collect()),
        _ if pattern.is_match(cell) => Ok(cell.into()),
        _ => Err(&field.name),
    }
}

pub fn apply(
    dataset: &mut Dataset,
    operation: &str,
    fields: Arc<[Column]>,
    file: File,
) -> Result<(), String> {
    let unique = |fields: &[Column]| fields.iter().position(|field| field.is_unique_id);
    let own = |field: &Column| {
        dataset.fields.iter().position(|own| (&own.name, own.kind) == (&field.name, field.kind))
    };
    let matches = fields.len() == dataset.fields.len()
        && fields.iter().zip(dataset.fields.iter()).all(|(new, old)| {
            (&new.name, new.kind, new.scale, &new.format) == (&old.name, old.kind, old.scale, &old.format)
        });
    match (operation, unique(&fields)) {
        ("Overwrite", _) => (dataset.fields, dataset.rows, dataset.row_count) = (fields, Vec::new(), 0),
        ("Append" | "Upsert", _) if !matches => {
            return Err("The metadata must match the dataset's columns".into());
        }
        ("Append", key) if key.or(unique(&dataset.fields)).is_some() => {
            return Err("Append is not allowed when there is a unique id".into());
        }
        ("Append", _) => {}
        (_, None) => return Err(format!("{operation} needs one field with isUniqueId")),
        (_, Some(key)) => {
            let at = own(&fields[key]).filter(|_| fields.iter().all(|field| own(field).is_some()));
            let at = at.filter(|at| unique(&dataset.fields).is_none_or(|own| own == *at));
            let at = at.ok_or("The fields and the unique id must be the dataset's")?;
            let keys: HashSet<_> = file.rows.iter().map(|row| &row[key]).collect();
            let before = dataset.rows.len();
            dataset.rows.retain(|row| !keys.contains(&row[at]));
            dataset.row_count -= (before - dataset.rows.len()) as u64;
        }
    }
    if operation != "Delete" {
        dataset.rows.extend(file.rows);
        dataset.row_count += file.row_count;
    }
    Ok(())
}
