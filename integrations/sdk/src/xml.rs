//! Reads XML into a tree. Prefixes are dropped, since each sender chooses its own.

use std::error::Error;

use quick_xml::{
    Reader,
    escape::unescape,
    events::{BytesStart, Event},
};

const MAX_DEPTH: usize = 64;
/// An Outbound Message with a hundred records of the widest object has half of this.
const MAX_ELEMENTS: usize = 200_000;

#[derive(Debug, Default)]
pub struct Element {
    pub name: String,
    pub text: String,
    /// Its `xsi:type`, such as `Lead`.
    pub kind: Option<String>,
    pub is_nil: bool,
    /// But for those that only declare a namespace or speak of the schema.
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
}

impl Element {
    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// A child's text without its outer spaces, unless that leaves nothing.
    pub fn text_of(&self, name: &str) -> Option<&str> {
        self.child(name).map(|child| child.text.trim()).filter(|text| !text.is_empty())
    }

    fn open(tag: &BytesStart) -> Result<Self, String> {
        let mut element = Self { name: tag.local_name().into_inner().into(), ..Self::default() };
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(cause)?;
            let name = attribute.key.into_inner();
            match attribute.key.local_name().into_inner() {
                "type" => element.kind = attribute.value.rsplit(':').next().map(str::to_owned),
                "nil" => element.is_nil = attribute.as_bool() == Some(true),
                _ => {}
            }
            if !matches!(name.split(':').next(), Some("xmlns" | "xsi")) {
                element.attributes.push((name.into(), unescape(&attribute.value).map_err(cause)?.into()));
            }
        }
        Ok(element)
    }
}

/// Gives the root element, or the cause and its line.
pub fn parse(bytes: &[u8]) -> Result<Element, String> {
    let text = str::from_utf8(bytes).map_err(|error| format!("it is not UTF-8 ({error})"))?;
    let text = text.trim_start_matches('\u{feff}');
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    read(&mut reader).map_err(|cause| {
        let read_so_far = text.bytes().take(reader.buffer_position() as usize);
        format!("{cause}, at line {}", read_so_far.filter(|byte| *byte == b'\n').count() + 1)
    })
}

fn read(reader: &mut Reader<&[u8]>) -> Result<Element, String> {
    let (mut current, mut parents, mut count) = (Element::default(), Vec::new(), 0);
    loop {
        match reader.read_event().map_err(cause)? {
            Event::Start(_) if parents.len() == MAX_DEPTH => {
                return Err(format!("it is nested more than {MAX_DEPTH} deep"));
            }
            Event::Start(_) if count == MAX_ELEMENTS => {
                return Err(format!("it has more than {MAX_ELEMENTS} elements"));
            }
            Event::Start(tag) => {
                count += 1;
                parents.push(std::mem::replace(&mut current, Element::open(&tag)?));
            }
            Event::End(_) => {
                let parent = parents.pop().ok_or("a tag is closed that was never opened")?;
                let child = std::mem::replace(&mut current, parent);
                current.children.push(child);
            }
            Event::Text(text) => current.text += &text.xml10_content(),
            Event::CData(text) => current.text += &text.xml10_content(),
            Event::GeneralRef(name) => {
                current.text += &unescape(&format!("&{};", &*name)).map_err(cause)?;
            }
            Event::DocType(_) => {
                return Err("it has a DOCTYPE, which may declare entities and is not allowed".into());
            }
            Event::Eof if !parents.is_empty() => {
                return Err(format!("it ends before <{}> is closed", current.name));
            }
            Event::Eof => break,
            _ => {}
        }
    }
    match (current.children.pop(), current.children.is_empty() && current.text.trim().is_empty()) {
        (Some(root), true) => Ok(root),
        (Some(_), false) => Err("something stands outside its root element".into()),
        (None, _) => Err("it has no elements".into()),
    }
}

/// quick-xml's outer error names only a kind of fault.
fn cause(error: impl Error) -> String {
    error.source().unwrap_or(&error).to_string()
}
