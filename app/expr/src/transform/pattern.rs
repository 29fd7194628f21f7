//! The regular expressions that templates name. Compiling one costs far more than using it.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock, Mutex, PoisonError},
};

use regex::{Regex, RegexBuilder};

use crate::value::quote;

const MAX_KEPT: usize = 128;
const MAX_COMPILED_BYTES: usize = 2_000_000;

pub(super) fn cached(pattern: &str) -> Result<Arc<Regex>, String> {
    static KEPT: LazyLock<Mutex<HashMap<String, Arc<Regex>>>> = LazyLock::new(Mutex::default);
    let kept = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if pattern.is_empty() {
        return Err("its pattern is empty".into());
    }
    if let Some(regex) = kept().get(pattern) {
        return Ok(regex.clone());
    }
    let regex = RegexBuilder::new(pattern).size_limit(MAX_COMPILED_BYTES).build().map_err(|error| {
        let error = error.to_string();
        let cause =
            error.lines().last().unwrap_or_default().trim_start_matches("error: ").trim_end_matches('.');
        format!("the pattern {} cannot be read: {cause}", quote(pattern))
    })?;
    let (regex, mut kept) = (Arc::new(regex), kept());
    if kept.len() == MAX_KEPT {
        kept.clear();
    }
    kept.insert(pattern.to_owned(), regex.clone());
    Ok(regex)
}

/// A pattern of our own, compiled when it is first used.
macro_rules! fixed {
    ($pattern:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("the pattern is valid"));
        &*PATTERN
    }};
}
pub(super) use fixed;
