//! Templates, transforms and conditions, over JSON values whose digits survive. No I/O and no clock.

mod clock_time;
mod condition;
mod date;
pub mod json;
mod number;
mod scope;
mod suggest;
mod template;
mod transform;
mod value;
pub mod zone;

pub use clock_time::{names_utc, read_time};
pub use condition::{Condition, ConditionError, Explanation, Operand, Operator, Verdict, operators};
pub use date::{First, Moment};
pub use number::Number;
pub use scope::Scope;
pub use suggest::did_you_mean;
pub use template::{
    Escape, Gives, Options, Reference, Rendered, Template, TemplateError, from_decimal, html_text,
    is_template, slack_text, soql_text, to_decimal, written_key, written_text,
};
pub use transform::{Parameter, Takes, Transform, answer_of, questions_of, transform_groups, transforms};
pub use value::{ReadError, as_text, describe, is_empty, read_bool, to_text};
