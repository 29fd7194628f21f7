//! SOQL and SOSL: text becomes tokens, a syntax tree, and then a plan bound to the org's fields.

mod aggregate;
mod bulk;
mod children;
mod dates;
mod filter;
mod function;
mod lexer;
mod literal;
mod parser;
mod path;
mod search;
mod select;
mod syntax;
mod terms;

use crate::data::{Org, Viewer};
use crate::fault::{Fault, Outcome};
pub use bulk::run_in_bulk;
pub use filter::Filter;
use parser::Parser;
pub use path::no_such_column;
pub use search::search;
pub use select::Found;

/// Runs a query. `with_deleted` adds the recycle bin.
pub fn run(org: &Org, viewer: Viewer, source: &str, with_deleted: bool) -> Outcome<Found> {
    let scope = Scope { org, viewer, with_deleted };
    let query = Parser::whole(source, Parser::query);
    query.and_then(|query| scope.select(&query)).map_err(|problem| problem.in_source(source))
}

/// Binds what would follow `WHERE` to the table at `at`.
pub fn condition(org: &Org, viewer: Viewer, at: usize, source: &str) -> Outcome<Filter> {
    let scope = Scope { org, viewer, with_deleted: false };
    let condition = Parser::whole(source, Parser::condition);
    let filter = condition.and_then(|condition| scope.filter(&org.tables[at].object, &condition, true));
    filter.map_err(|problem| problem.in_source(source))
}

#[derive(Clone, Copy)]
struct Scope<'a> {
    org: &'a Org,
    viewer: Viewer,
    with_deleted: bool,
}

type Parsed<T> = Result<T, Problem>;

/// An error at a byte offset of the query.
struct Problem {
    code: &'static str,
    at: usize,
    message: String,
}

impl Problem {
    fn new(code: &'static str, at: usize, message: impl Into<String>) -> Self {
        Self { code, at, message: message.into() }
    }

    fn malformed(at: usize, message: impl Into<String>) -> Self {
        Self::new("MALFORMED_QUERY", at, message)
    }

    /// Salesforce quotes the surroundings, with a caret under the spot.
    fn in_source(self, source: &str) -> Fault {
        const CONTEXT: usize = 30;
        let (before, after) = source.split_at(self.at);
        let row = before.matches('\n').count() + 1;
        let line = before.rsplit('\n').next().unwrap_or_default();
        let column = line.chars().count();
        let lead: String = line.chars().skip(column.saturating_sub(CONTEXT)).collect();
        let rest: String = after.chars().take_while(|&c| c != '\n').take(CONTEXT).collect();
        let indent = " ".repeat(column.min(CONTEXT));
        let place = format!("ERROR at Row:{row}:Column:{}", column + 1);
        Fault::request(self.code, format!("\n{lead}{rest}\n{indent}^\n{place}\n{}", self.message))
    }
}
