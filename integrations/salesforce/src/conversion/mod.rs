//! Converting leads, which only the SOAP API can do.

mod duplicate;
pub mod status;

use std::collections::HashMap;

use leadwire_sdk::{Done, Failure, Outcome, Written, xml::Element};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use crate::{
    Salesforce,
    api::{
        Record, Session,
        fault::Fault,
        soap::{self, element},
    },
    naming::text_of,
    values::soql::quote,
    write::{DUPLICATES_DETECTED, OnDuplicate},
};

const OUTCOME_FIELDS: &str =
    "IsConverted, OwnerId, ConvertedAccountId, ConvertedContactId, ConvertedOpportunityId";

#[derive(Clone)]
pub struct Conversion {
    pub lead: String,
    pub account: Option<String>,
    pub contact: Option<String>,
    pub owner: Option<String>,
    pub status: String,
    pub creates_opportunity: bool,
    pub opportunity_name: Option<String>,
    pub overwrites_source: bool,
    pub notifies_owner: bool,
    /// Saving anyway holds for a whole batch.
    pub on_duplicate: OnDuplicate,
}

#[derive(Serialize, JsonSchema)]
pub struct Converted {
    /// The contact that the lead has become.
    #[schemars(title = "Contact ID")]
    contact_id: Option<String>,
    /// That contact's account.
    #[schemars(title = "Account ID")]
    account_id: Option<String>,
    /// Empty if there is no opportunity.
    #[schemars(title = "Opportunity ID")]
    opportunity_id: Option<String>,
    /// Whether the lead was found converted: by someone else, or by an attempt whose reply was lost.
    already_converted: bool,
}

pub async fn convert(
    salesforce: &Salesforce,
    batch: &[&Conversion],
) -> Outcome<Vec<Outcome<Done<Converted>>>> {
    let session = salesforce.api.session().await?;
    // Salesforce wants a contact's account named too.
    let lone_contacts =
        batch.iter().filter(|row| row.account.is_none()).filter_map(|row| row.contact.as_deref());
    let contacts = by_id(salesforce, "Contact", "AccountId", lone_contacts.collect()).await?;
    let rows: String = batch.iter().map(|row| row.xml(&contacts)).collect();
    let header = format!(
        "<DuplicateRuleHeader><allowSave>{}</allowSave><includeRecordDetails>true</includeRecordDetails>\
         <runAsCurrentUser>false</runAsCurrentUser></DuplicateRuleHeader>",
        batch[0].on_duplicate == OnDuplicate::SaveAnyway
    );
    let answer = salesforce.api.soap(&header, &format!("<convertLead>{rows}</convertLead>")).await?;
    let results: Vec<&Element> = answer.all("result").collect();

    let succeeded = |result: &Element| result.text_of("success") == Some("true");
    let refused = batch.iter().zip(&results).filter(|(_, result)| !succeeded(result));
    let leads =
        by_id(salesforce, "Lead", OUTCOME_FIELDS, refused.map(|(row, _)| &*row.lead).collect()).await?;
    let verdict = |row: &Conversion, result: &Element| {
        let converted = match leads.get(&row.lead) {
            _ if succeeded(result) => Converted {
                contact_id: result.text_of("contactId").map(String::from),
                account_id: result.text_of("accountId").map(String::from),
                opportunity_id: result.text_of("opportunityId").map(String::from),
                already_converted: false,
            },
            Some(lead) if lead.get("IsConverted") == Some(&true.into()) => row.earlier_result(lead)?,
            lead => return Err(row.refusal(lead, &soap::faults(result))),
        };
        Ok(Done { written: Some(row.written(&session, &converted)), output: converted })
    };
    let mut verdicts = Vec::with_capacity(batch.len());
    for (row, result) in batch.iter().zip(results) {
        verdicts.push(match verdict(row, result) {
            Err(refusal) if &*refusal.code == DUPLICATES_DETECTED => {
                row.meet_duplicate(salesforce, &session, result, refusal).await
            }
            verdict => verdict,
        });
    }
    Ok(verdicts)
}

async fn by_id(
    salesforce: &Salesforce,
    object: &str,
    fields: &str,
    ids: Vec<&str>,
) -> Outcome<HashMap<String, Record>> {
    if ids.is_empty() {
        return Ok(HashMap::new());
    }
    let ids = ids.into_iter().map(quote).collect::<Vec<_>>().join(",");
    let rows = salesforce.api.rows(&format!("SELECT Id, {fields} FROM {object} WHERE Id IN ({ids})")).await?;
    Ok(rows.into_iter().filter_map(|row| Some((text_of(&row, "Id")?, row))).collect())
}

impl Conversion {
    fn xml(&self, contacts: &HashMap<String, Record>) -> String {
        let contacts_account = || text_of(contacts.get(self.contact.as_ref()?)?, "AccountId");
        let flag = |on: bool| Some(on.to_string());
        // Salesforce takes them only in this order.
        let children = [
            ("accountId", self.account.clone().or_else(contacts_account)),
            ("contactId", self.contact.clone()),
            ("convertedStatus", Some(self.status.clone())),
            ("doNotCreateOpportunity", flag(!self.creates_opportunity)),
            ("leadId", Some(self.lead.clone())),
            ("opportunityName", self.opportunity_name.clone()),
            ("overwriteLeadSource", flag(self.overwrites_source)),
            ("ownerId", self.owner.clone()),
            ("sendNotificationEmail", flag(self.notifies_owner)),
        ];
        let children: String =
            children.into_iter().filter_map(|(name, text)| Some(element(name, &text?))).collect();
        format!("<leadConverts>{children}</leadConverts>")
    }

    /// What a converted lead became, if that is what the step asks for.
    fn earlier_result(&self, lead: &Record) -> Outcome<Converted> {
        let [contact_id, account_id, opportunity_id] =
            ["Contact", "Account", "Opportunity"].map(|kind| text_of(lead, &format!("Converted{kind}Id")));
        let differs = |asked: &Option<String>, got: &Option<String>| asked.is_some() && asked != got;
        let (at, how) = if differs(&self.contact, &contact_id) {
            ("/contact", format!("into another contact ({})", contact_id.unwrap_or_default()))
        } else if differs(&self.account, &account_id) {
            ("/account", format!("into another account ({})", account_id.unwrap_or_default()))
        } else if self.creates_opportunity && opportunity_id.is_none() {
            ("/create_opportunity", "without an opportunity".into())
        } else {
            return Ok(Converted { contact_id, account_id, opportunity_id, already_converted: true });
        };
        let message = format!("The lead {} has already been converted, {how}.", self.lead);
        let failure = Failure::permanent("CANNOT_UPDATE_CONVERTED_LEAD", message);
        Err(failure.titled("The lead was already converted in another way").at(at))
    }

    fn refusal(&self, lead: Option<&Record>, faults: &[Fault]) -> Failure {
        let own = |code, at, title: &str, rest: &str| {
            Failure::permanent(code, format!("{title}. {rest}")).titled(title).at(at)
        };
        let Some(lead) = lead else {
            let rest = format!("{} is deleted, or hidden from the connection's user.", self.lead);
            return own("NOT_FOUND", "/lead", "The lead does not exist", &rest).with_value(&*self.lead);
        };
        if self.owner.is_none() && text_of(lead, "OwnerId").is_some_and(|owner| owner.starts_with("00G")) {
            let rest = "A queue cannot own a contact or an account, so choose an Owner.";
            return own("OWNER_NEEDED", "/owner", "The lead is in a queue", rest);
        }
        let Some(fault) = faults.first() else {
            return Failure::retry(
                "UNREADABLE_REPLY",
                "Salesforce did not say why the lead was not converted.",
            );
        };
        let causes = faults.iter().map(Fault::explain).collect::<Vec<_>>().join(" ");
        let failure =
            Failure::new(fault.class(), &fault.code, format!("The lead was not converted. {causes}"));
        failure.titled(fault.title()).harmless()
    }

    fn written(&self, session: &Session, converted: &Converted) -> Written {
        // The page of a converted lead cannot be opened.
        let page = converted.contact_id.as_ref().or(converted.account_id.as_ref());
        let after = json!({ "Status": self.status, "IsConverted": true });
        Written {
            record: self.lead.clone(),
            label: format!("Converted Lead {}", self.lead),
            url: page.map(|id| session.link(id)),
            claim: None,
            after: if converted.already_converted { serde_json::Value::Null } else { after },
        }
    }
}
