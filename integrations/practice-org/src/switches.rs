//! The faults and rules that can be turned on.

use serde::{Deserialize, Serialize};

/// Everything that can be turned on in an org. The default has all of it off.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Switches {
    /// Every API call waits this long, and is then carried out even if the client has gone.
    pub slow_ms: u64,
    /// The API and the sign-in endpoints are unreachable.
    pub down: Option<Down>,
    /// Every nth write is committed, and then its connection is cut.
    pub lose_reply_every: u64,
    /// The same for the next n writes. Counts down.
    pub lose_next_replies: u64,
    /// Every nth write has its connection cut and is not committed.
    pub lose_request_every: u64,
    /// The same for the next n writes. Counts down.
    pub lose_next_requests: u64,
    /// A write whose reply is lost commits this long after the cut, stamped with the call's start.
    pub late_commit_ms: u64,
    /// The token endpoint refuses the right secret. Tokens already issued still work.
    pub refuse_credentials: bool,
    /// Each refresh token works once, and a refresh ends the approval's earlier sessions.
    pub rotate_refresh_tokens: bool,
    /// The reply to a refresh holds nothing but its tokens.
    pub terse_refresh: bool,
    /// The address that sign-ins name, in place of the one that they were sent to.
    pub instance_url: Option<String>,
    /// The app's one callback. Without it, any on `localhost` will do.
    pub callback_url: Option<String>,
    /// The app's scopes, in place of `api id refresh_token`.
    pub app_scopes: Option<String>,
    /// Stands for the app's certificate: an `RSA PUBLIC KEY` in PEM.
    pub jwt_public_key: Option<String>,
    /// The user is neither the app's Run As user nor approved for it.
    pub user_not_assigned: bool,
    /// The user lacks API Enabled.
    pub api_disabled: bool,
    /// `UserPermissionAccess` says that the user lacks View Setup and Configuration.
    pub no_view_setup: bool,
    pub sandbox: bool,
    pub flows: Vec<Flow>,
    pub validation_rules: Vec<ValidationRule>,
    pub duplicate_rules: Vec<DuplicateRule>,
    /// Leads and cases go to a queue, unless the call sends `Sforce-Auto-Assign: FALSE`.
    pub assignment_rule: bool,
    /// The user loses View All, and sees only the records that they own.
    pub own_records_only: bool,
    /// Every row of the next n writes fails with `UNABLE_TO_LOCK_ROW`. Counts down.
    pub lock_next_writes: u64,
    /// API calls are refused once this many have been counted.
    pub daily_limit: Option<u64>,
    /// How far the org's clock is ahead of this machine's.
    pub clock_skew_seconds: i64,
    /// The org's clock stands still at this time, so that saves share one stamp.
    pub clock_stopped_at: Option<jiff::Timestamp>,
    /// In Collections, an unknown field fails the whole request instead of its row.
    pub unknown_field_fails_request: bool,
    /// In Collections, a badly typed value fails its row instead of the whole request.
    pub bad_value_fails_row: bool,
    /// The autolaunched flows that are deactivated, by API name.
    pub inactive_flows: Vec<String>,
    /// How many more recipients may get an email. Counts down.
    pub emails_left: Option<u64>,
    /// How many more reports may be run. Counts down.
    pub report_runs_left: Option<u64>,
    pub bulk_ingest: crate::BulkIngestSwitches,
    pub bulk_query: crate::BulkQuerySwitches,
    pub dataflows: crate::DataflowSwitches,
    /// The org has no hourly event logs, and so no `Interval` and `Sequence`. Changing it drops the logs.
    pub daily_logs_only: bool,
    pub uploads: crate::UploadSwitches,
    pub events: crate::EventSwitches,
    /// The next n CometD replies that hold events are cut. Counts down.
    pub lose_next_deliveries: u64,
    /// The next n are never sent, and their connections stay open. Counts down.
    pub stall_next_deliveries: u64,
}

/// The ways of being unreachable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Down {
    /// 503 with a maintenance page.
    Html,
    /// Connections are cut without a reply.
    Drop,
}

/// Rewrites a field when a record is created, and when an update sets that field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Flow {
    pub object: String,
    pub field: String,
    /// The new value, in which `{}` stands for the value that was sent.
    pub value: String,
}

/// Refuses records with `FIELD_CUSTOM_VALIDATION_EXCEPTION`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ValidationRule {
    pub object: String,
    /// A SOQL condition that is true of a bad record, such as `Phone = null`.
    pub when: String,
    pub message: String,
    /// The field that the error names.
    pub field: Option<String>,
}

/// Refuses a record with `DUPLICATES_DETECTED` when another has the same values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DuplicateRule {
    pub object: String,
    /// All of these must be filled in and equal, ignoring case.
    pub fields: Vec<String>,
    /// A rule that doesn't block only alerts, and `allowSave=true` passes it.
    #[serde(default)]
    pub block: bool,
}
