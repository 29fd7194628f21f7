//! The Salesforce connection and its actions.

mod actions;
mod api;
mod cached;
mod connection;
mod conversion;
mod describe;
mod diagnosis;
mod events;
mod explore;
mod files;
mod flow_inputs;
mod forms;
mod id;
mod lookup;
mod loops;
mod naming;
mod own_writes;
mod owners;
mod polls;
mod queries;
mod read;
mod recipients;
mod reconcile;
mod report;
mod settings;
mod titles;
mod users;
mod values;
mod write;

use actions::{CreateLead, CreateRecord, FindRecord, UpdateRecord, UpsertRecord, Writing};
use connection::Salesforce;
use leadwire_sdk::Registry;

pub fn register(registry: &mut Registry) {
    let mut app = registry.app("Salesforce");
    app.add_connection::<Salesforce>();
    polls::register(&mut app);
    events::register(&mut app);
    app.add_action::<Writing<CreateLead>>();
    app.add_action::<actions::UpsertPerson>();
    app.add_action::<Writing<CreateRecord>>();
    app.add_action::<Writing<UpdateRecord>>();
    app.add_action::<Writing<UpsertRecord>>();
    app.add_action::<FindRecord>();
    app.add_action::<actions::FindOrCreateRecord>();
    app.add_action::<actions::FindRecords>();
    app.add_action::<actions::GetRecord>();
    app.add_action::<actions::DeleteRecord>();
    app.add_action::<actions::AddToCampaign>();
    app.add_action::<actions::Shaping<actions::CreateTask>>();
    app.add_action::<actions::Shaping<actions::AddNote>>();
    app.add_action::<actions::Query>();
    app.add_action::<actions::TextSearch>();
    app.add_action::<actions::AssignPermissionSet>();
    app.add_action::<actions::RevokePermissionSet>();
    app.add_action::<actions::ConvertLead>();
    app.add_action::<actions::AddFile>();
    app.add_action::<actions::SendEmail>();
    app.add_action::<actions::RunFlow>();
    app.add_action::<actions::RunReport>();
    app.add_action::<actions::ApiRequest>();
}
