//! Event log files, and uploads to CRM Analytics.

use super::Object;
use super::field::{Field, FieldType as T, lookup, number, picklist, text};
use super::parts::audit;
use super::setup::read_only;

const EVENT_TYPES: &str = "API;ApexCallout;ApexExecution;ApexTrigger;BulkApi;ContentTransfer;Dashboard;\
    LightningPageView;Login;LoginAs;Logout;Report;ReportExport;RestApi;Search;URI";

pub fn objects() -> Vec<Object> {
    let header = vec![
        text("EdgemartAlias", 80).required(),
        text("EdgemartLabel", 255),
        text("EdgemartContainer", 255),
        picklist("Format", "Csv;Binary").restricted().required(),
        picklist("Operation", "Overwrite;Append;Upsert;Delete").restricted().required(),
        picklist("Action", "None;Process;Abort;Delete").restricted().default_choice("None"),
        picklist("Mode", "Incremental;None").restricted(),
        picklist("NotificationSent", "Always;Never;Warnings;Failures").restricted(),
        text("NotificationEmail", 255),
        text("Description", 255),
        text("FileName", 255),
        Field::new("MetadataJson", T::Base64).unfilterable(),
        picklist("Status", "New;Queued;InProgress;Completed;CompletedWithWarnings;Failed;NotProcessed")
            .default_choice("New")
            .read_only(),
        text("StatusMessage", 1000).read_only(),
    ];
    let part = vec![
        lookup("InsightsExternalDataId", &["InsightsExternalData"]).required().create_only(),
        number("PartNumber", T::Int, 9, 0).required(),
        Field::new("DataFile", T::Base64).unfilterable(),
    ];
    vec![
        event_log_file(true),
        Object::new("InsightsExternalData", "Insights External Data", "06V", vec![header, audit()]),
        Object::new("InsightsExternalDataPart", "Insights External Data Parts", "06W", vec![part, audit()]),
    ]
}

pub fn event_log_file(has_hourly: bool) -> Object {
    let mut fields = vec![
        picklist("EventType", EVENT_TYPES).restricted(),
        Field::new("LogDate", T::Datetime),
        number("LogFileLength", T::Double, 18, 0),
        Field::new("LogFileFieldNames", T::Textarea).length(32_000),
        Field::new("LogFileFieldTypes", T::Textarea).length(32_000),
        Field::new("LogFile", T::Base64).unfilterable(),
    ];
    if has_hourly {
        fields.extend([picklist("Interval", "Daily;Hourly").restricted(), number("Sequence", T::Int, 9, 0)]);
    }
    read_only("EventLogFile", "Event Log Files", "0AT", vec![fields, audit()])
}
