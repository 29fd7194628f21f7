use http::{Method, Response, StatusCode, header::CONTENT_TYPE};
use leadwire_sdk::{
    Delivery, Event, Failure, FloodLimit, Hook, HookRequest, Mirror, Outcome, Refusal,
    expr::describe,
    xml::{self, Element},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{api::Record, id, naming};

const MAX_NOTIFICATIONS: usize = 100;
const ACKNOWLEDGEMENT: &str = concat!(
    r#"<?xml version="1.0" encoding="UTF-8"?>"#,
    r#"<soapenv:Envelope xmlns:soapenv="http://schemas.xmlsoap.org/soap/envelope/"><soapenv:Body>"#,
    r#"<notificationsResponse xmlns="http://soap.sforce.com/2005/09/outbound"><Ack>true</Ack>"#,
    "</notificationsResponse></soapenv:Body></soapenv:Envelope>",
);

/// Starts a run for each record that a Flow or a workflow rule sends to this zap's URL as an Outbound Message.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// Messages from any other org, such as a sandbox copy, are refused. Setup shows it under Company Information.
    #[schemars(title = "Organization ID")]
    org_id: String,
    #[serde(default)]
    mirror: Mirror,
    #[serde(default)]
    flood_limit: FloodLimit,
}

#[derive(Serialize, JsonSchema)]
pub struct Notification {
    /// The kind of record, such as Lead.
    #[schemars(title = "Object")]
    object: Option<String>,
    /// The fields that the message was set up to send, as text.
    #[schemars(title = "Record")]
    record: Record,
    /// The same each time that Salesforce sends this notification.
    #[schemars(title = "Notification ID")]
    notification_id: String,
    /// Which of the org's Outbound Messages this is.
    #[schemars(title = "Outbound Message ID")]
    action_id: Option<String>,
}

pub struct OutboundMessage {
    org: String,
    flood_limit: Option<usize>,
}

impl Hook for OutboundMessage {
    const KEY: &'static str = "salesforce.outbound_message";
    const TITLE: &'static str = "Outbound Message";

    type Settings = Settings;
    type Output = Notification;

    fn open(Settings { org_id, mirror, flood_limit }: Settings) -> Outcome<Self> {
        let advice = "An Organization ID begins with 00D and has 15 or 18 characters. \
            Setup shows it under Company Information.";
        let org = id::full(&org_id).filter(|id| id.starts_with("00D"));
        let org = org.ok_or_else(|| Failure::invalid("/org_id", advice).with_value(org_id))?;
        Ok(Self { org, flood_limit: flood_limit.unless(mirror) })
    }

    fn receive(&self, request: &HookRequest) -> Result<Delivery, Refusal> {
        if request.method != Method::POST {
            return Err(Refusal::malformed(
                "This URL takes Salesforce's Outbound Messages, which are sent by POST.",
            ));
        }
        let envelope = xml::parse(&request.body)
            .map_err(|cause| Refusal::malformed(format!("The message cannot be read as XML: {cause}.")))?;
        let message = envelope.child("Body").and_then(|body| body.child("notifications"));
        let message = message.ok_or_else(|| {
            Refusal::malformed("This is not an Outbound Message: its SOAP body has no <notifications>.")
        })?;
        self.check_org(message)?;
        let count = message.all("Notification").count();
        if !(1..=MAX_NOTIFICATIONS).contains(&count) {
            let cause =
                format!("A message holds 1 to {MAX_NOTIFICATIONS} notifications, and this has {count}.");
            return Err(Refusal::malformed(cause));
        }
        let events = message.all("Notification").zip(1..).map(|(notification, number)| {
            self.event(message, notification).ok_or_else(|| {
                Refusal::malformed(format!("Notification {number} lacks its <Id> or its <sObject>."))
            })
        });
        let reply = Response::builder().header(CONTENT_TYPE, "text/xml; charset=utf-8");
        let reply = reply.body(ACKNOWLEDGEMENT.to_owned()).expect("the header is valid");
        Ok(Delivery {
            events: events.collect::<Result<_, _>>()?,
            reply: Some(reply),
            flood_limit: self.flood_limit,
            patience: None,
        })
    }
}

impl OutboundMessage {
    fn check_org(&self, message: &Element) -> Result<(), Refusal> {
        let sender = message.text_of("OrganizationId").unwrap_or_default();
        if id::full(sender).is_some_and(|sender| sender == self.org) {
            return Ok(());
        }
        let message = format!(
            "The message's Organization ID is {}, which is not the one in this zap's trigger.",
            describe(&sender.into())
        );
        Err(Refusal::new(StatusCode::FORBIDDEN, "It came from another org", message))
    }

    fn event(&self, message: &Element, notification: &Element) -> Option<Event> {
        let (id, sobject) = (notification.text_of("Id")?, notification.child("sObject")?);
        let record = fields(sobject);
        let subject = naming::subject(&record).or_else(|| naming::text_of(&record, "Id"));
        let output = Notification {
            object: sobject.kind.clone(),
            record,
            notification_id: id.into(),
            action_id: message.text_of("ActionId").map(str::to_owned),
        };
        Some(Event { dedup_key: Some(format!("{}/{id}", self.org)), subject, ..Event::new(json!(output)) })
    }
}

fn fields(parent: &Element) -> Record {
    let value = |field: &Element| match field {
        Element { is_nil: true, .. } => Value::Null,
        Element { children, .. } if !children.is_empty() => fields(field).into(),
        Element { text, .. } => text.as_str().into(),
    };
    parent.children.iter().map(|field| (field.name.clone(), value(field))).collect()
}
