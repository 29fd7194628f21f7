//! What a sentence calls the value that a rule tests: `Seats` for `{{ trigger.fields.Seats }}`.

use std::sync::LazyLock;

use regex::Regex;

const KEY: &str = r#"\.(\w+)|\[(?:(\d+)|'([^']*)'|"([^"]*)")\]"#;
const TRANSFORM: &str = r#"\s*\|\s*(\w+)(?:\((?:[^()'"]|'[^']*'|"[^"]*")*\))?"#;
/// Where events keep their fields. These say nothing about the field itself.
const CONTAINERS: [&str; 4] = ["body", "fields", "query", "record"];

/// Gives a name, as its pill has it, to one path and its transforms. Anything else is known by its value.
pub(super) fn name(template: &str) -> Option<String> {
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        let whole = format!(
            r"^\{{\{{\s*(?<root>trigger|steps|row)(?<path>(?:{KEY})+)(?<transforms>(?:{TRANSFORM})*)\s*\}}\}}$"
        );
        [&whole, KEY, TRANSFORM].map(|pattern| Regex::new(pattern).expect("the patterns are constants"))
    });
    let [whole, key, transform] = &*PATTERNS;
    let parts = whole.captures(template)?;
    let keys = key.captures_iter(&parts["path"]).map(|key| match key.extract::<1>().1[0] {
        index if key.get(2).is_some() => {
            format!("Item {}", index.parse::<u128>().unwrap_or(0).saturating_add(1))
        }
        name => name.replace('_', " "),
    });
    let mut keys: Vec<String> = keys.collect();
    if &parts["root"] == "steps" && keys.len() > 1 {
        keys.remove(0);
    }
    if keys.len() > 1 && CONTAINERS.contains(&keys[0].as_str()) {
        keys.remove(0);
    }
    let transforms = transform.captures_iter(&parts["transforms"]).map(|found| found[1].replace('_', " "));
    let label = keys.iter().map(|key| capitalised(key)).collect::<Vec<_>>().join(" › ");
    Some([label].into_iter().chain(transforms).collect::<Vec<_>>().join(" → "))
}

pub(super) fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}
