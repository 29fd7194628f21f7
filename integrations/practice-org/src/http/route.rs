//! The resources under `/services/data/vNN.0`.

use axum::http::StatusCode;
use axum::response::Response;

use super::call::Call;
use super::dataflows::Wave;
use super::datasets::Data;
use super::records::{self, Locator};
use super::soap::{self, ConvertLead};
use super::{actions, bulk_query, collections, files, metadata, query, ui_api};
use crate::fault::{Fault, Outcome};
use crate::state::State;

#[derive(Clone, Copy)]
pub enum Route<'a> {
    Resources,
    Limits,
    DescribeGlobal,
    Summary(&'a str),
    Describe(&'a str),
    Deleted(&'a str),
    PicklistValues { object: &'a str, record_type: &'a str },
    Query,
    QueryAll,
    Search,
    Ingest(super::bulk_ingest::Route<'a>),
    NewQueryJob,
    QueryJob(&'a str),
    AbortQueryJob(&'a str),
    DeleteQueryJob(&'a str),
    QueryJobResults(&'a str),
    QueryMore(&'a str),
    Create(&'a str),
    Get(Locator<'a>),
    Update(Locator<'a>),
    Upsert(Locator<'a>),
    Delete(Locator<'a>),
    CollectionCreate,
    CollectionUpdate,
    CollectionUpsert { object: &'a str, key: &'a str },
    CollectionDelete,
    CollectionRetrieve(&'a str),
    Composite,
    ConvertLead(&'a ConvertLead),
    Upload,
    Download(&'a str),
    Flows,
    DescribeFlow(&'a str),
    RunFlow(&'a str),
    StandardAction(&'a str),
    Report(&'a str),
    Wave(Wave<'a>),
    Data(Data<'a>),
    WrongMethod,
    Unknown,
}

impl<'a> Route<'a> {
    pub fn find(method: &str, path: &[&'a str]) -> Self {
        let allows = |method: &&str| Self::exact(method, path).is_some();
        let exists = ["GET", "POST", "PATCH"].iter().any(allows);
        Self::exact(method, path).unwrap_or(if exists { Self::WrongMethod } else { Self::Unknown })
    }

    fn exact(method: &str, path: &[&'a str]) -> Option<Self> {
        // Salesforce reads such an ending as the reply's format, even when it is part of a key.
        if path
            .last()
            .is_some_and(|last| [".json", ".xml", ".html", ".inc"].iter().any(|end| last.ends_with(end)))
        {
            return None;
        }
        if let Some(data) = Data::find(method, path) {
            return Some(Self::Data(data));
        }
        let by_id = |object, value| Locator { object, key: "Id", value };
        Some(match (method, path) {
            ("GET", []) => Self::Resources,
            ("POST", ["composite"]) => Self::Composite,
            ("GET", ["limits"]) => Self::Limits,
            ("GET", ["query"]) => Self::Query,
            (_, ["jobs", "ingest", rest @ ..]) => {
                Self::Ingest(super::bulk_ingest::Route::find(method, rest)?)
            }
            ("POST", ["jobs", "query"]) => Self::NewQueryJob,
            ("GET", &["jobs", "query", id]) => Self::QueryJob(id),
            ("PATCH", &["jobs", "query", id]) => Self::AbortQueryJob(id),
            ("DELETE", &["jobs", "query", id]) => Self::DeleteQueryJob(id),
            ("GET", &["jobs", "query", id, "results"]) => Self::QueryJobResults(id),
            ("GET", ["search"]) => Self::Search,
            ("GET", ["queryAll"]) => Self::QueryAll,
            ("GET", &["query" | "queryAll", locator]) => Self::QueryMore(locator),
            ("GET", &["ui-api", "object-info", object, "picklist-values", record_type]) => {
                Self::PicklistValues { object, record_type }
            }
            ("GET", ["actions", "custom", "flow"]) => Self::Flows,
            ("GET", &["actions", "custom", "flow", name]) => Self::DescribeFlow(name),
            ("POST", &["actions", "custom", "flow", name]) => Self::RunFlow(name),
            ("POST", &["actions", "standard", name]) => Self::StandardAction(name),
            ("GET", &["analytics", "reports", id]) => Self::Report(id),
            ("POST", ["sobjects", "ContentVersion"]) => Self::Upload,
            ("GET", &["sobjects", "ContentVersion", id, "VersionData"]) => Self::Download(id),
            ("GET", ["sobjects"]) => Self::DescribeGlobal,
            ("GET", &["sobjects", object]) => Self::Summary(object),
            ("POST", &["sobjects", object]) => Self::Create(object),
            ("GET", &["sobjects", object, "describe"]) => Self::Describe(object),
            ("GET", &["sobjects", object, "deleted"]) => Self::Deleted(object),
            ("GET", &["sobjects", object, id]) => Self::Get(by_id(object, id)),
            ("PATCH", &["sobjects", object, id]) => Self::Update(by_id(object, id)),
            ("DELETE", &["sobjects", object, id]) => Self::Delete(by_id(object, id)),
            ("GET", &["sobjects", object, key, value]) => Self::Get(Locator { object, key, value }),
            ("PATCH", &["sobjects", object, key, value]) => Self::Upsert(Locator { object, key, value }),
            ("DELETE", &["sobjects", object, key, value]) => Self::Delete(Locator { object, key, value }),
            ("POST", ["composite", "sobjects"]) => Self::CollectionCreate,
            ("PATCH", ["composite", "sobjects"]) => Self::CollectionUpdate,
            ("DELETE", ["composite", "sobjects"]) => Self::CollectionDelete,
            ("GET" | "POST", &["composite", "sobjects", object]) => Self::CollectionRetrieve(object),
            ("PATCH", &["composite", "sobjects", object, key]) => Self::CollectionUpsert { object, key },
            (_, ["wave", rest @ ..]) => Self::Wave(Wave::find(method, rest)?),
            _ => return None,
        })
    }

    /// The name under which the stats count it.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Limits => "limits",
            Self::DescribeGlobal => "describe_global",
            Self::Describe(_) => "describe",
            Self::PicklistValues { .. } => "picklist_values",
            Self::Composite => "composite",
            Self::Deleted(_) => "deleted",
            Self::Query => "query",
            Self::Ingest(route) => route.kind(),
            Self::NewQueryJob => "bulk_query",
            Self::QueryJob(_) | Self::AbortQueryJob(_) | Self::DeleteQueryJob(_) => "bulk_query_job",
            Self::QueryJobResults(_) => "bulk_query_results",
            Self::Search => "search",
            Self::QueryAll => "query_all",
            Self::QueryMore(_) => "query_more",
            Self::Create(_) => "create",
            Self::Get(_) => "get",
            Self::Update(_) => "update",
            Self::Upsert(_) => "upsert",
            Self::Delete(_) => "delete",
            Self::CollectionCreate => "collection_create",
            Self::CollectionUpdate => "collection_update",
            Self::CollectionUpsert { .. } => "collection_upsert",
            Self::CollectionDelete => "collection_delete",
            Self::CollectionRetrieve(_) => "collection_retrieve",
            Self::ConvertLead(_) => "convert_lead",
            Self::Upload => "upload",
            Self::Download(_) => "download",
            Self::Flows | Self::DescribeFlow(_) => "describe_flow",
            Self::RunFlow(_) | Self::StandardAction(_) => "action",
            Self::Report(_) => "report",
            Self::Wave(Wave::Start) => "dataflow_start",
            Self::Wave(_) => "wave",
            Self::Data(data) => data.kind(),
            Self::Resources | Self::Summary(_) | Self::WrongMethod | Self::Unknown => "other",
        }
    }

    pub fn is_write(self) -> bool {
        matches!(
            self.kind(),
            "dataflow_start"
                | "bulk_ingest"
                | "bulk_ingest_change"
                | "bulk_query"
                | "convert_lead"
                | "upload"
                | "action"
        ) || matches!(
            self.kind().trim_start_matches("collection_"),
            "create" | "update" | "upsert" | "delete"
        )
    }

    pub fn handle(self, state: &mut State, call: &Call) -> Outcome<Response> {
        match self {
            Self::Resources => Ok(metadata::resources(call)),
            Self::Limits => Ok(metadata::limits(state)),
            Self::DescribeGlobal => Ok(metadata::describe_global(state, call)),
            Self::Summary(object) => metadata::summary(state, call, object),
            Self::Describe(object) => metadata::describe(state, call, object),
            Self::PicklistValues { object, record_type } => {
                ui_api::picklist_values(state, call, object, record_type)
            }
            Self::Composite => super::composite::answer(state, call),
            Self::Deleted(object) => super::deleted::list(state, call, object),
            Self::Query => query::start(state, call, false),
            Self::Ingest(route) => route.handle(state, call),
            Self::NewQueryJob => bulk_query::create(state, call),
            Self::QueryJob(id) => bulk_query::status(state, id),
            Self::AbortQueryJob(id) => bulk_query::abort(state, call, id),
            Self::DeleteQueryJob(id) => bulk_query::delete(state, id),
            Self::QueryJobResults(id) => bulk_query::results(state, call, id),
            Self::Search => query::search(state, call),
            Self::QueryAll => query::start(state, call, true),
            Self::QueryMore(locator) => query::more(state, call, locator),
            Self::Create(object) => records::create(state, call, object),
            Self::Get(locator) => records::get(state, call, locator),
            Self::Update(locator) => records::update(state, call, locator),
            Self::Upsert(locator) => records::upsert(state, call, locator),
            Self::Delete(locator) => records::delete(state, call, locator),
            Self::CollectionCreate => collections::create(state, call),
            Self::CollectionUpdate => collections::update(state, call),
            Self::CollectionUpsert { object, key } => collections::upsert(state, call, object, key),
            Self::CollectionDelete => collections::delete(state, call),
            Self::CollectionRetrieve(object) => records::retrieve(state, call, object),
            Self::ConvertLead(asked) => soap::convert_leads(state, call, asked),
            Self::Upload => files::upload(state, call),
            Self::Download(id) => files::download(state, id),
            Self::Flows => Ok(actions::list_flows(state, call)),
            Self::DescribeFlow(name) => actions::describe_flow(state, name),
            Self::RunFlow(name) => actions::run_flow(state, call, name),
            Self::StandardAction(name) => actions::run_standard(state, call, name),
            Self::Report(id) => actions::report(state, call, id),
            Self::Wave(wave) => wave.handle(state, call),
            Self::Data(data) => data.handle(state, call),
            Self::WrongMethod => {
                let message = format!("HTTP Method '{}' not allowed.", call.head.method);
                Err(Fault::request("METHOD_NOT_ALLOWED", message).with_status(StatusCode::METHOD_NOT_ALLOWED))
            }
            Self::Unknown => Err(Fault::not_found()),
        }
    }
}
