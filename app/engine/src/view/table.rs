use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

#[derive(Clone, Debug, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct RowSearch {
    /// The number of the first row, from 1.
    pub from: Option<u64>,
    /// 100 by default, and 1,000 at most. A page may have fewer though more follow.
    pub limit: Option<u64>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct RowPage {
    pub columns: Vec<String>,
    /// Of the whole table.
    pub row_count: u64,
    /// Each cell is text, so that numbers keep their digits, or null.
    pub rows: Vec<Vec<Option<String>>>,
    /// The `from` of the next page.
    pub next: Option<u64>,
}
