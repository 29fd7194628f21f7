//! Writes docs/reference.md from the schemas that validation and the editor use.

mod fields;
#[path = "../../src/registry.rs"]
mod registry;

use std::{env, fs};

use leadwire_engine::{CatalogEntry, catalog};
use leadwire_expr::{Operand, Takes, operators, transform_groups, transforms};

use crate::fields::{Field, fields, list};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference.md");
const INTRODUCTION: &str = "\
<!-- Generated from the source. To refresh it: UPDATE_SNAPSHOTS=1 cargo test -p leadwire -->

# Reference

Every trigger, step, connection type, transform and operator. [The zap language](zap-language.md) shows how they fit
together. A length of time is written like `30s`, `15m`, `1h 30m` or `2d`.
";

#[test]
fn the_reference_is_up_to_date() {
    let page = page();
    if env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(PATH, &page).unwrap();
    }
    let stale = "docs/reference.md is stale. Run: UPDATE_SNAPSHOTS=1 cargo test -p leadwire";
    assert!(fs::read_to_string(PATH).unwrap() == page, "{stale}");
}

#[test]
fn everything_in_the_catalog_is_described() {
    let mut undescribed = Vec::new();
    for entry in sections().into_iter().flat_map(|section| section.entries) {
        if entry.description.trim().is_empty() {
            undescribed.push(entry.key.clone());
        }
        let all = fields(&entry.schema).into_iter().chain(fields(&entry.output));
        let bare = all.filter(|field| field.description.is_empty());
        undescribed.extend(bare.map(|field| format!("{}: {}", entry.key, field.path)));
    }
    assert_eq!(undescribed, [""; 0], "these need a doc comment");
}

#[test]
fn every_setting_has_words_for_a_form() {
    let is_plain = |text: Option<&str>| {
        text.is_some_and(|text| !text.trim().is_empty() && !text.contains(['`', '_', '{']))
    };
    let mut faults = Vec::new();
    for entry in sections().into_iter().flat_map(|section| section.entries) {
        assert!(
            [&entry.app, &entry.title, &entry.description].iter().all(|text| is_plain(Some(text))),
            "{}",
            entry.key
        );
        for Field { schema, path, .. } in fields(&entry.schema) {
            let bad_words =
                ["title", "description"].into_iter().filter(|part| !is_plain(schema[part].as_str()));
            faults.extend(bad_words.map(|part| format!("{} {path}: {part}", entry.key)));
            let labelled = list(&schema["x-choices"]).iter().map(|choice| &choice["value"]);
            let values = list(&schema["enum"]).iter().filter(|value| !value.is_null());
            if schema.get("enum").is_some() && !values.eq(labelled) {
                faults.push(format!("{} {path}: x-choices", entry.key));
            }
        }
    }
    assert_eq!(faults, [""; 0], "these are missing or hold code, which belongs in x-in-yaml");
    for transform in transforms() {
        assert!(is_plain(Some(transform.title)) && is_plain(Some(transform.help)), "{}", transform.name);
    }
}

struct Section {
    title: &'static str,
    /// How a later step reads what an entry gives.
    output_root: &'static str,
    entries: Vec<CatalogEntry>,
}

fn sections() -> [Section; 3] {
    let catalog = catalog(&registry::registry());
    [
        Section { title: "Triggers", output_root: "trigger", entries: catalog.triggers },
        Section { title: "Steps", output_root: "steps.<id>", entries: catalog.steps },
        Section { title: "Connections", output_root: "", entries: catalog.connections },
    ]
}

fn page() -> String {
    let (mut contents, mut body) = (String::new(), String::new());
    for Section { title, output_root, entries } in sections() {
        let link = |entry: &CatalogEntry| format!("[`{}`](#{})", entry.key, entry.key.replace('.', ""));
        contents += &format!("- **{title}:** {}\n", entries.iter().map(link).collect::<Vec<_>>().join(", "));
        body += &format!("\n## {title}\n");
        body.extend(entries.iter().map(|entry| describe(entry, output_root)));
    }
    contents += "- [**Transforms**](#transforms) and [**operators**](#operators)\n";
    format!("{INTRODUCTION}\n{contents}{body}{}{}", transform_section(), operator_section())
}

fn describe(entry: &CatalogEntry, output_root: &str) -> String {
    let mut text =
        format!("\n### `{}`\n\n**{}.** {}", entry.key, entry.title, fields::unwrapped(&entry.description));
    if let Some(kind) = &entry.connection_type {
        let verb = if entry.connection_optional { "may have" } else { "needs" };
        text += &format!(" It {verb} a `connection` of type [`{kind}`](#{kind}).");
    }
    if !entry.queries.is_empty() {
        text += &format!(" Its read-only queries: `{}`.", entry.queries.join("`, `"));
    }
    let setting = |field: Field| {
        let label = field.schema["title"].as_str().unwrap_or_default().into();
        [format!("`{}`", field.path), label, field.kind, field.default, field.description]
    };
    let output = |field: Field| [format!("`{output_root}.{}`", field.path), field.kind, field.description];
    text += "\n";
    text += &table(
        ["Setting", "In the form", "Type", "Default", "Meaning"],
        fields(&entry.schema).into_iter().map(setting),
    );
    text + &table(["Gives", "Type", "Meaning"], fields(&entry.output).into_iter().map(output))
}

fn transform_section() -> String {
    let row = |transform: &leadwire_expr::Transform| {
        let example = format!("`{}` gives `{}`", transform.example, transform.result);
        let mut help = transform.help.to_owned();
        for parameter in transform.parameters {
            if let Takes::Choice(choices) = parameter.takes {
                let values: Vec<String> = choices
                    .iter()
                    .filter(|(value, _)| !value.is_empty())
                    .map(|(value, _)| format!("`'{value}'`"))
                    .collect();
                help += &format!(" `{}` is {}.", parameter.name, values.join(" or "));
            }
        }
        [format!("`{}`", transform.signature()), transform.title.into(), help, example]
    };
    let groups = transform_groups().iter().map(|(group, rows)| {
        format!(
            "\n### {group}\n{}",
            table(["Transform", "In the menu", "Does", "Example"], rows.iter().map(row))
        )
    });
    let lead = "A transform follows a bar in a template. Brackets mark what may be left out.";
    format!("\n## Transforms\n\n{lead}\n{}", groups.collect::<String>())
}

fn operator_section() -> String {
    let rows = operators().iter().map(|operator| {
        let right = match operator.right {
            Operand::None => String::new(),
            operand => format!("{operand:?}").to_lowercase(),
        };
        [format!("`{}`", operator.name), right, operator.help.into()]
    });
    let lead = "An operator is the `op` of a rule in a [`filter`](#filter).";
    format!("\n## Operators\n\n{lead}\n{}", table(["Operator", "`right`", "Meaning"], rows))
}

fn table<const COLUMNS: usize>(
    heading: [&str; COLUMNS],
    rows: impl Iterator<Item = [String; COLUMNS]>,
) -> String {
    let line = |cells: [String; COLUMNS]| {
        format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
    };
    match rows.map(line).collect::<String>() {
        none if none.is_empty() => none,
        rows => format!("\n{}|{}\n{rows}", line(heading.map(String::from)), "---|".repeat(COLUMNS)),
    }
}
