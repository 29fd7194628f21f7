//! What the engine shows and is asked for. These are the bodies of the REST API.

mod approval;
mod catalog;
mod connection;
mod fit;
mod form;
mod inbox;
mod job;
mod long;
mod overview;
mod run;
mod sample;
mod storage;
mod table;
mod trial;
mod zap;

pub use approval::*;
pub use catalog::*;
pub use connection::*;
pub use fit::*;
pub use form::*;
pub use inbox::*;
pub use job::*;
pub use long::*;
pub use overview::*;
pub use run::*;
pub use sample::*;
pub use storage::*;
pub use table::*;
pub use trial::*;
pub use zap::*;
