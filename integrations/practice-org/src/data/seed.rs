//! The records that every org has: users, queues, campaigns and record types.

use jiff::Timestamp;

use super::{Id, Org, Record, Value};
use crate::write::derived;

pub(super) fn texts<'a, const N: usize>(
    values: [(&'a str, &'a str); N],
) -> impl Iterator<Item = (&'a str, Value)> {
    values.into_iter().map(|(name, text)| (name, Value::text(text)))
}

impl Org {
    pub(super) fn seed(&mut self, now: Timestamp) {
        self.seed_owners(now);
        self.plant(self.id, texts([("Name", "Practice Org")]), now);
        self.seed_access(now);
        self.seed_statuses_and_reports(now);
        for (name, kind) in [("Spring Trade Show", "Trade Show"), ("Autumn Webinar", "Webinar")] {
            let id = self.ids.issue("701");
            self.plant(id, texts([("Name", name), ("Type", kind)]), now);
            self.add_member_statuses(id, now);
        }
        let objects = self.tables.iter().map(|table| &table.object);
        let types = objects.flat_map(|object| object.record_types.iter().map(|kind| (object.name, kind)));
        for (object, kind) in types.collect::<Vec<_>>() {
            let values = [("Name", kind.name), ("DeveloperName", kind.name), ("SobjectType", object)];
            self.plant(Id::parse(kind.id).expect("a valid id"), texts(values), now);
        }
    }

    /// Every campaign starts with these two.
    pub fn add_member_statuses(&mut self, campaign: Id, now: Timestamp) {
        for (label, order, is_reply) in [("Sent", 1.0, false), ("Responded", 2.0, true)] {
            let id = self.ids.issue("01Y");
            let values = [
                ("CampaignId", Value::Id(campaign)),
                ("Label", Value::text(label)),
                ("SortOrder", Value::Number(order)),
                ("IsDefault", Value::Bool(!is_reply)),
                ("HasResponded", Value::Bool(is_reply)),
            ];
            self.plant(id, values, now);
        }
    }

    pub fn add_document_of_note(&mut self, id: Id, now: Timestamp) {
        let title =
            self.table("ContentNote").and_then(|notes| notes.get(id)?.named(&notes.object, "Title").cloned());
        self.plant(id, title.map(|title| ("Title", title)), now);
    }

    fn seed_owners(&mut self, now: Timestamp) {
        let [former, support, public] = ["005", "00G", "00G"].map(|prefix| self.ids.issue(prefix));
        let users = [
            (self.user, "Integration", "api"),
            (self.colleague, "Sales", "sales"),
            (former, "Former", "former"),
        ];
        for (id, first, alias) in users {
            let address = &format!("{alias}@practice.example");
            let names = [("FirstName", first), ("LastName", "User"), ("Alias", alias)];
            let values = texts(names).chain(texts([("Username", address), ("Email", address)]));
            self.plant(id, values.chain([("IsActive", Value::Bool(id != former))]), now);
        }
        let groups: [(Id, &str, &[&str]); 3] = [
            (self.queue, "Inbound Queue", &["Lead", "Case", "Task"]),
            (support, "Support Queue", &["Case"]),
            (public, "All Sales", &[]),
        ];
        for (id, name, objects) in groups {
            let kind = if objects.is_empty() { "Regular" } else { "Queue" };
            self.plant(
                id,
                texts([("Name", name), ("DeveloperName", &name.replace(' ', "_")), ("Type", kind)]),
                now,
            );
            for object in objects {
                let link = self.ids.issue("03g");
                self.plant(link, [("QueueId", Value::Id(id)), ("SobjectType", Value::text(object))], now);
            }
        }
    }

    pub fn plant<'a>(&mut self, id: Id, values: impl IntoIterator<Item = (&'a str, Value)>, now: Timestamp) {
        let at = self.locate_id(id).expect("a standard object");
        let table = &mut self.tables[at];
        let mut record = Record::new(id, &table.object);
        for (name, value) in values {
            record.set_named(&table.object, name, value);
        }
        derived::on_create(table, &mut record, self.user, now);
        derived::on_save(&table.object, &mut record, self.user, now);
        table.put(record);
    }
}
