//! A duplicate rule's hit on the contact or the account that a conversion would create.

use leadwire_sdk::{Done, Failure, Outcome, xml::Element};

use super::{Conversion, Converted, convert};
use crate::{
    Salesforce,
    api::{Record, Session},
    lookup::Found,
    write::{OnDuplicate, name_matches, read_matches},
};

impl Conversion {
    pub(super) async fn meet_duplicate(
        &self,
        salesforce: &Salesforce,
        session: &Session,
        result: &Element,
        refusal: Failure,
    ) -> Outcome<Done<Converted>> {
        let hits = result.all("errors").flat_map(|error| error.all("duplicateResult"));
        let rules = hits.flat_map(|hit| hit.all("matchResults")).map(|rule| {
            let records = rule.all("matchRecords").filter_map(|found| found.child("record")).map(values);
            (rule.text_of("entityType").unwrap_or_default().to_owned(), records.collect())
        });
        let matches = read_matches(salesforce, rules.collect()).await?;
        if let Some(merging) =
            self.merged_into(&matches).filter(|_| self.on_duplicate == OnDuplicate::UseMatch)
        {
            let mut verdicts = Box::pin(convert(salesforce, &[&merging])).await?;
            return verdicts.pop().unwrap_or(Err(refusal));
        }
        let records: Vec<_> = matches.iter().map(|found| found.candidate(session)).collect();
        let message = format!(
            "A duplicate rule stopped the conversion, because the lead is like {}. Name the Contact or the \
             Account to convert it into.",
            name_matches(&records)
        );
        Err(Failure { message, ..refusal }.at("/on_duplicate").with_matches(records))
    }

    /// The same conversion into the one contact that matches or, with no such contact, the one account.
    fn merged_into(&self, matches: &[Found]) -> Option<Self> {
        let ids = |object: &str| -> Vec<String> {
            matches.iter().filter(|found| found.object.name == object).map(|found| found.id.clone()).collect()
        };
        match (&ids("Contact")[..], &ids("Account")[..]) {
            _ if self.contact.is_some() => None,
            ([contact], _) => Some(Self { contact: Some(contact.clone()), ..self.clone() }),
            ([], [account]) if self.account.is_none() => {
                Some(Self { account: Some(account.clone()), ..self.clone() })
            }
            _ => None,
        }
    }
}

fn values(record: &Element) -> Record {
    record.children.iter().map(|field| (field.name.clone(), field.text.as_str().into())).collect()
}
