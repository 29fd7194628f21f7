//! HTML as plain text or Markdown. It builds no tree, so depth costs nothing.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::markdown::is_safe_link;

const DEEPEST_INDENT: usize = 8;

pub(super) fn to_text(html: &str) -> String {
    Page::default().read(html)
}

pub(super) fn to_markdown(html: &str) -> String {
    Page { markdown: true, ..Page::default() }.read(html)
}

#[derive(Default)]
struct Page {
    markdown: bool,
    out: String,
    /// What the next visible character brings with it: line breaks, a space, a bullet and opening marks.
    breaks: usize,
    space: bool,
    bullet: String,
    marks: String,
    /// The element that hides what follows, and how many of its kind are open.
    hidden: Option<(Vec<u8>, usize)>,
    preformatted: bool,
    /// The last number of each open list, or none for one with bullets.
    lists: Vec<Option<usize>>,
    link: Option<String>,
}

impl Page {
    fn read(mut self, html: &str) -> String {
        let mut emitter = DefaultEmitter::default();
        emitter.naively_switch_states(true);
        for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
            match (token, &mut self.hidden) {
                (Token::StartTag(tag), None) => self.open(&tag),
                (Token::EndTag(tag), None) => self.close(&tag.name),
                (Token::String(text), None) => self.write(&String::from_utf8_lossy(&text)),
                (Token::StartTag(tag), Some((name, depth))) if tag.name.as_slice() == name.as_slice() => {
                    *depth += 1
                }
                (Token::EndTag(tag), Some((name, depth))) if tag.name.as_slice() == name.as_slice() => {
                    *depth -= 1
                }
                _ => {}
            }
            self.hidden.take_if(|(_, depth)| *depth == 0);
        }
        self.out
    }

    fn open(&mut self, tag: &StartTag<()>) {
        let name = tag.name.as_slice();
        let attribute =
            |key: &[u8]| tag.attributes.get(key).map(|value| String::from_utf8_lossy(value).into_owned());
        let style = attribute(b"style").unwrap_or_default().to_lowercase().replace(' ', "");
        // These need no end tag, so nothing says where hiding them would end.
        let may_stay_open = matches!(
            name,
            b"br" | b"hr" | b"img" | b"input" | b"meta" | b"link" | b"col" | b"wbr" | b"p" | b"li"
        );
        if matches!(name, b"script" | b"style" | b"title" | b"template")
            || style.contains("display:none") && !may_stay_open
        {
            self.hidden = Some((name.to_vec(), 1));
            return;
        }
        self.boundary(name);
        match name {
            b"br" => self.breaks = (self.breaks + 1).min(2),
            b"pre" => self.preformatted = true,
            b"ul" | b"ol" => self.lists.push((name == b"ol").then_some(0)),
            b"li" => {
                let indent = "   ".repeat(self.lists.len().saturating_sub(1).min(DEEPEST_INDENT));
                self.bullet = match self.lists.last_mut() {
                    Some(Some(number)) => {
                        *number += 1;
                        format!("{indent}{number}. ")
                    }
                    _ => indent + "- ",
                };
            }
            _ if !self.markdown => {}
            [b'h', level @ b'1'..=b'6'] => self.bullet = "#".repeat(usize::from(level - b'0')) + " ",
            b"a" if self.link.is_none() => {
                self.link = attribute(b"href").filter(|address| is_safe_link(address));
                self.marks.extend(self.link.as_ref().map(|_| '['));
            }
            _ => self.marks.push_str(emphasis(name)),
        }
    }

    fn close(&mut self, name: &[u8]) {
        match name {
            b"pre" => self.preformatted = false,
            b"ul" | b"ol" => self.lists.truncate(self.lists.len().saturating_sub(1)),
            b"li" | [b'h', b'1'..=b'6'] => self.bullet.clear(),
            b"a" => {
                if let Some(address) = self.link.take() {
                    let address =
                        address.replace(char::is_whitespace, "%20").replace('(', "%28").replace(')', "%29");
                    self.end_mark("[", &format!("]({address})"));
                }
            }
            _ if self.markdown => self.end_mark(emphasis(name), emphasis(name)),
            _ => {}
        }
        self.boundary(name);
    }

    /// Marks around nothing are dropped.
    fn end_mark(&mut self, opening: &str, closing: &str) {
        match self.marks.strip_suffix(opening).map(str::len) {
            Some(length) => self.marks.truncate(length),
            None => self.out.push_str(closing),
        }
    }

    fn boundary(&mut self, name: &[u8]) {
        let breaks = match name {
            b"p" | b"blockquote" | b"pre" | b"hr" | [b'h', b'1'..=b'6'] if self.lists.is_empty() => 2,
            b"ul" | b"ol" if self.lists.is_empty() => 2,
            b"p"
            | b"blockquote"
            | b"pre"
            | b"hr"
            | [b'h', b'1'..=b'6']
            | b"ul"
            | b"ol"
            | b"li"
            | b"div"
            | b"table"
            | b"tr"
            | b"dt"
            | b"dd"
            | b"section"
            | b"article"
            | b"header"
            | b"footer"
            | b"address"
            | b"center" => 1,
            _ => 0,
        };
        self.breaks = self.breaks.max(breaks);
        self.space |= matches!(name, b"td" | b"th");
    }

    fn write(&mut self, text: &str) {
        for c in text.chars().filter(|c| !matches!(c, '\u{200b}' | '\u{feff}' | '\0')) {
            if c == '\n' && self.preformatted {
                self.breaks += 1;
            } else if c.is_whitespace() && !self.preformatted {
                self.space = true;
            } else {
                let (breaks, space) = (std::mem::take(&mut self.breaks), std::mem::take(&mut self.space));
                if !self.out.is_empty() {
                    self.out.extend(
                        std::iter::repeat_n('\n', breaks).chain((space && breaks == 0).then_some(' ')),
                    );
                }
                self.out.extend(self.bullet.drain(..).chain(self.marks.drain(..)));
                if self.markdown && matches!(c, '\\' | '*' | '`' | '[' | ']' | '<') {
                    self.out.push('\\');
                }
                self.out.push(c);
            }
        }
    }
}

fn emphasis(name: &[u8]) -> &'static str {
    match name {
        b"b" | b"strong" => "**",
        b"i" | b"em" => "*",
        _ => "",
    }
}
