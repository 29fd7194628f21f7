//! Sets of short hashes, compact enough to keep between runs.

use std::collections::BTreeSet;

use base64::{Engine, prelude::BASE64_STANDARD};
use ring::digest::{Context, SHA256};
use serde::{Deserialize, Serialize};

pub type Mark = [u8; 8];

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Marks(pub BTreeSet<Mark>);

pub fn mark(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Mark {
    let mut hash = Context::new(&SHA256);
    for text in texts {
        hash.update(text.as_ref().as_bytes());
        // No text holds this byte.
        hash.update(&[0xFF]);
    }
    *hash.finish().as_ref().first_chunk().expect("a hash is longer than a mark")
}

impl From<Marks> for String {
    fn from(marks: Marks) -> Self {
        BASE64_STANDARD.encode(Vec::from_iter(marks.0).as_flattened())
    }
}

impl TryFrom<String> for Marks {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Ok(Self(BASE64_STANDARD.decode(text)?.as_chunks().0.iter().copied().collect()))
    }
}
