//! What a template gives, as far as that shows without filling it in.

use super::{
    Template,
    tree::{Expr, Node},
};

const GIVE_NUMBERS: [&str; 10] =
    ["number", "round", "round_up", "round_down", "plus", "minus", "times", "divided_by", "abs", "clamp"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Gives {
    /// Just what is at this root and these keys.
    Path(Vec<String>),
    Number,
    Boolean,
    Unknown,
}

impl Template {
    pub fn gives(&self) -> Gives {
        let [Node::Insert(expr)] = &self.nodes[..] else { return Gives::Unknown };
        match expr {
            Expr::Path(root, keys) => {
                let fixed =
                    |key: &Expr| if let Expr::Literal(key) = key { Some(crate::to_text(key)) } else { None };
                let path = [Some(root.clone())].into_iter().chain(keys.iter().map(fixed));
                path.collect::<Option<_>>().map_or(Gives::Unknown, Gives::Path)
            }
            Expr::Calculate(..) => Gives::Number,
            Expr::Transform(last, ..) if GIVE_NUMBERS.contains(&last.name) => Gives::Number,
            Expr::Compare(..) | Expr::Is(..) => Gives::Boolean,
            _ => Gives::Unknown,
        }
    }
}
