//! The lead statuses, assignment rules and reports that every org has.

use jiff::Timestamp;

use super::{Org, Value};
use crate::automation::REPORTS;

impl Org {
    pub fn activate_assignment_rules(&mut self, active: bool) {
        let rules = self.table("AssignmentRule").expect("a standard object");
        for id in Vec::from_iter(rules.live().map(|rule| rule.id)) {
            self.amend(id, "Active", Value::Bool(active));
        }
    }

    pub(super) fn seed_statuses_and_reports(&mut self, now: Timestamp) {
        let status = self.table("Lead").and_then(|leads| leads.object.field("Status"));
        for (order, name) in (1..).zip(status.expect("a standard field").values.clone()) {
            let id = self.ids.issue("01J");
            let values = [
                ("MasterLabel", Value::text(&name)),
                ("ApiName", Value::text(&name)),
                ("SortOrder", Value::Number(f64::from(order))),
                ("IsConverted", Value::Bool(name == "Closed - Converted")),
            ];
            self.plant(id, values, now);
        }
        for object in ["Lead", "Case"] {
            let id = self.ids.issue("01Q");
            self.plant(id, super::seed::texts([("Name", "Standard"), ("SobjectType", object)]), now);
        }
        for report in REPORTS {
            let id = self.ids.issue("00O");
            let unique_name = report.name.replace(' ', "_");
            let values =
                [("Name", report.name), ("DeveloperName", &unique_name), ("Format", report.format())];
            self.plant(id, values.map(|(name, text)| (name, Value::text(text))), now);
        }
    }
}
