//! A body as lines, whether it came as text or as HTML.

/// Fields are looked for in this many lines.
pub(super) const MAX_LINES: usize = 20_000;

#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    pub text: String,
    /// How many bytes at its start are bold.
    pub bold: usize,
    pub starts: Starts,
    /// For a cell's first line, its place in the row. Empty cells have no line, but count here.
    pub column: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Starts {
    #[default]
    Line,
    /// A further cell of a table's row.
    Cell,
    Row,
}

pub(super) fn of_text(text: &str) -> Vec<Line> {
    text.lines().take(MAX_LINES).map(|text| Line { text: text.into(), ..Line::default() }).collect()
}

pub(super) fn to_text(lines: &[Line]) -> String {
    let mut text = String::new();
    for line in lines {
        text.push(if line.starts == Starts::Cell { '\t' } else { '\n' });
        text.push_str(&line.text);
    }
    text.trim().into()
}

/// Without the characters that look like nothing, or like a space, and then fail to match.
pub(super) fn tidy(text: &str) -> String {
    let visible = |c| match c {
        '\0' | '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => None,
        '\u{a0}' | '\u{2007}' | '\u{202f}' => Some(' '),
        '\r' => Some('\n'),
        c => Some(c),
    };
    text.replace("\r\n", "\n").chars().filter_map(visible).collect()
}

pub(crate) fn squeeze(text: &str) -> String {
    tidy(text).split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

/// Joins the lines of `format=flowed` text (RFC 3676).
pub(super) fn unflow(text: &str, delete_space: bool) -> String {
    let mut joined = String::with_capacity(text.len());
    let mut open_depth = None;
    for line in text.lines() {
        let content = line.trim_start_matches('>');
        let depth = line.len() - content.len();
        let content = content.strip_prefix(' ').unwrap_or(content);
        let is_signature = content == "-- ";
        if open_depth != Some(depth) || is_signature {
            joined.extend(open_depth.map(|_| '\n'));
            if depth > 0 {
                joined.extend([&line[..depth], " "]);
            }
        }
        let flows = content.ends_with(' ') && !is_signature;
        joined.push_str(if flows && delete_space { &content[..content.len() - 1] } else { content });
        joined.extend((!flows).then_some('\n'));
        open_depth = flows.then_some(depth);
    }
    joined
}
