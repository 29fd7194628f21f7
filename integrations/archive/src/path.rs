//! Where in the archive a file goes. Parts of it may come from an event, so it can never lead outside.

use leadwire_sdk::{Failure, Outcome};
use object_store::path::Path;

/// Both leave room for an extension and for what tells a second file from the first.
const MAX_BYTES: usize = 800;
const MAX_PART_BYTES: usize = 200;

pub fn read(given: &str) -> Outcome<Path> {
    let parts: Vec<_> = given.split('/').map(str::trim).collect();
    let problem = if given.len() > MAX_BYTES || parts.iter().any(|part| part.len() > MAX_PART_BYTES) {
        "It is too long."
    } else if parts.iter().any(|part| part.is_empty()) {
        "It begins or ends with a slash, or a name in it is empty."
    } else if parts.iter().any(|part| part.starts_with('.')) {
        "A name in it begins with a dot."
    } else if given.contains(|c: char| c.is_control() || c == '\\') {
        "It has a backslash or a line break. Put a slash between folders."
    } else {
        // A folder's unfinished files end in `#` and a number.
        return Ok(Path::parse(parts.join("/").replace('#', "_")).expect("each part was checked"));
    };
    let message = format!("“{given:.100}” is no path in the archive. {problem}");
    Err(Failure::invalid("/path", message).titled("A file's path in the archive is not valid"))
}

/// Adds those of `extensions` that it does not end with yet.
pub fn with_extensions(path: &Path, extensions: &[&str]) -> String {
    let mut stem = path.as_ref();
    for extension in extensions.iter().rev() {
        let own = stem.rsplit_once('.').filter(|(_, own)| own.eq_ignore_ascii_case(extension));
        stem = own.map_or(stem, |(rest, _)| rest);
    }
    [&[stem], extensions].concat().join(".")
}

/// The same path with `mark` before the name's extensions.
pub fn marked(path: &str, mark: &str) -> String {
    let name = path.rfind('/').map_or(0, |slash| slash + 1);
    let end = path.trim_end_matches(".gz");
    let dot = end.rfind('.').filter(|dot| *dot > name).unwrap_or(end.len());
    format!("{}-{mark}{}", &path[..dot], &path[dot..])
}
