use jiff::Timestamp;
use leadwire_sdk::{Allowance, Failure, Meter};

use super::{Open, secrets::secret_names};
use crate::{AllowanceView, ConnectionTest, ConnectionView, Engine, Result, ZapCalls, timestamp};

impl Engine {
    pub(super) fn connection_view(&self, name: &str, open: &Open) -> Result<ConnectionView> {
        let secrets = secret_names(&self.connection_type(&open.kind)?.schema, &open.settings);
        let shown = open.settings.as_object().into_iter().flatten().filter(|(key, _)| !secrets.contains(key));
        let closure = || Some(self.lanes.of_connection(name).find_map(|lane| lane.closure())?.reason);
        let standing = open.client.as_ref().map(|client| client.standing()).unwrap_or_default();
        Ok(ConnectionView {
            name: name.into(),
            kind: open.kind.clone(),
            settings: shown.map(|(key, value)| (key.clone(), value.clone())).collect(),
            secrets,
            used_by: self.zaps.using(name),
            problem: open.client.as_ref().err().map(ToString::to_string).or_else(closure),
            account: standing.account,
            badge: standing.badge.map(Into::into),
            signed_in: standing.signed_in,
            allowance: standing.allowance.map(|allowance| self.allowance_view(allowance, &open.memory.meter)),
            updated_at: timestamp(open.updated_at),
        })
    }

    fn allowance_view(
        &self,
        Allowance { reading, share, is_spent }: Allowance,
        meter: &Meter,
    ) -> AllowanceView {
        let tenths = |calls: f64| (calls * 10.0).round() / 10.0;
        let mut calls = meter.last_day(Timestamp::now());
        let mut zaps: Vec<_> = (self.zaps.names().into_iter())
            .filter_map(|(id, slug, name)| Some(ZapCalls { slug, name, calls: tenths(calls.remove(&id)?) }))
            .collect();
        zaps.sort_by(|a, b| b.calls.total_cmp(&a.calls).then_with(|| a.slug.cmp(&b.slug)));
        AllowanceView {
            used: reading.used,
            limit: reading.limit,
            read_at: reading.at,
            share,
            waiting: is_spent,
            zaps,
            other_calls: tenths(calls.values().fold(0.0, |sum, calls| sum + calls)),
        }
    }
}

impl From<Failure> for ConnectionTest {
    fn from(Failure { code, message, pointer, value, .. }: Failure) -> Self {
        let other = value.filter(|_| &*code == Failure::OTHER_ACCOUNT);
        Self {
            ok: false,
            message,
            pointer: pointer.map(|pointer| format!("/settings{pointer}")),
            switch_to: other.and_then(|value| value.as_str().map(Into::into)),
        }
    }
}
