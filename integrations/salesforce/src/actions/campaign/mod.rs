mod names;
mod send;

use leadwire_sdk::{
    Action, Done, Draft, EffectContext, Failure, Outcome, Prepared, Preview, Repeat, Resolved, Route, choices,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

pub use self::names::Campaign;
use super::shaping::at_source;
use crate::{
    Salesforce,
    api::Record,
    id,
    values::BAD_VALUE,
    write::{Mapping, Write},
};

const MEMBER: &str = "CampaignMember";
const SOURCES: [(&str, &str); 4] =
    [("CampaignId", "campaign"), ("LeadId", "person"), ("ContactId", "person"), ("Status", "status")];

/// Add a lead or a contact to a campaign. If they are a member already, the step succeeds.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("x-gives-id" = { "path": "id", "of": "CampaignMember" }))]
pub struct AddToCampaign {
    /// The campaign, by its name or its id.
    #[schemars(title = "Campaign", extend("x-id-of" = ["Campaign"]))]
    #[schemars(extend("x-search" = { "query": "records", "params": { "object": "Campaign", "keys": ["Name"] } }))]
    campaign: String,
    /// Who joins it. The id usually comes from an earlier step.
    #[schemars(title = "Lead or contact", extend("x-id-of" = ["Lead", "Contact"]))]
    #[schemars(extend("x-search" = { "query": "records", "params": { "object": "Task", "field": "WhoId" } }))]
    person: String,
    /// One of the campaign's member statuses. Without one, its default.
    #[schemars(title = "Status", extend("x-dynamic" = ["campaign"]))]
    status: Option<String>,
    /// Give that status to someone who is a member already. Otherwise they keep theirs.
    #[serde(default)]
    #[schemars(title = "Change a member's status")]
    update_status: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Member {
    /// The id of the campaign member.
    #[schemars(title = "Member ID")]
    id: String,
    /// Whether they were a member before.
    #[schemars(title = "Already a member")]
    already_member: bool,
    /// The status that they have now.
    status: Option<String>,
}

pub struct Joining {
    create: Write,
    campaign: Campaign,
    /// The member's lookup to the person, and the id in it.
    person: (&'static str, String),
    status: Option<String>,
    updates_status: bool,
}

impl AddToCampaign {
    fn person(&self) -> Outcome<(&'static str, String)> {
        let id = id::read(&self.person, "/person")?;
        let refusal = || {
            Failure::permanent(BAD_VALUE, format!("{id} is the id of neither a lead nor a contact."))
                .titled("Only a lead or a contact can join a campaign")
                .at("/person")
                .with_value(&*id)
        };
        Ok((id::person_lookup(&id).ok_or_else(refusal)?, id))
    }
}

impl Action for AddToCampaign {
    const KEY: &'static str = "salesforce.add_to_campaign";
    const TITLE: &'static str = "Add to a campaign";
    const MAX_BATCH: usize = 200;

    type Client = Salesforce;
    type Request = Joining;
    type Output = Member;

    async fn resolve(salesforce: &Salesforce, draft: &Draft) -> Outcome<Resolved> {
        let Some(typed) = draft.fixed("campaign") else { return Ok(Resolved::new()) };
        // The form must still open, so that another campaign can be chosen.
        let Ok(campaign) = Campaign::find(salesforce, typed).await else { return Ok(Resolved::new()) };
        let statuses = campaign.statuses(salesforce, draft.refresh).await?;
        Ok(vec![(
            "status",
            json!({ "x-choices": choices(statuses.iter().map(|label| (&**label, &**label))) }),
        )])
    }

    fn route(&self) -> Outcome<Route> {
        let route = Mapping::create(MEMBER, &Record::new(), Some(false)).route()?;
        let order_key = Some(format!("campaigns/{}", self.person()?.1));
        Ok(Route { order_key, noun: Some("campaign member".into()), ..route })
    }

    async fn prepare(self, salesforce: &Salesforce, _: &EffectContext) -> Outcome<Prepared<Joining>> {
        let (person, campaign) = (self.person()?, Campaign::find(salesforce, &self.campaign).await?);
        let typed = self.status.as_deref().map(str::trim).filter(|typed| !typed.is_empty());
        let status = campaign.status(salesforce, typed).await?;
        let fields = Record::from_iter([
            ("CampaignId".into(), json!(campaign.id)),
            (person.0.into(), json!(person.1)),
            ("Status".into(), json!(status)),
        ]);
        // Salesforce keeps one member for each pair, so the pair serves as the key, in a re-run too.
        let effect =
            EffectContext { key: format!("{}/{}", campaign.id, person.1), ..EffectContext::default() };
        let create = Mapping::create(MEMBER, &fields, Some(false)).prepare(salesforce, &effect).await;
        let create = create.map_err(|failure| at_source(failure, &SOURCES))?;
        let call_key = format!("{} {} {}", create.call_key, campaign.id, person.0);
        let updates_status = self.update_status && typed.is_some();
        let request = Joining { create: create.request, campaign, person, status, updates_status };
        Ok(Prepared { request, repeat: Repeat::Safe, call_key })
    }

    fn preview(Joining { create, campaign, person, .. }: &Joining) -> Option<Preview> {
        let summary = format!("Add the {} to {}", person.0.trim_end_matches("Id"), campaign.name);
        Some(Preview { summary, ..create.preview() })
    }

    async fn send(salesforce: &Salesforce, batch: &[&Joining]) -> Outcome<Vec<Outcome<Done<Member>>>> {
        let verdicts = send::send(salesforce, batch).await?.into_iter();
        Ok(verdicts.map(|verdict| verdict.map_err(|failure| at_source(failure, &SOURCES))).collect())
    }
}
