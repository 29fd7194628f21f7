use std::sync::Arc;

use jiff::SignedDuration;
use leadwire_sdk::{
    Connection, Consent, Failure, FailureClass, Invitation, Memory, Network, Outcome, Standing,
};
use serde_json::Value;
use url::Url;

use crate::{
    api::{Api, Record},
    describe::{Describes, Field, Freshness, Kind, Object},
    explore, forms, queries,
    read::Lookups,
    settings::{Settings, filled},
    values::soql::quote,
};

/// Salesforce may commit up to ten minutes after a call begins.
const DEFAULT_SETTLE: SignedDuration = SignedDuration::from_mins(11);
/// 80 bits, so that two effects never share a key.
pub(crate) const MIN_KEY_CHARS: usize = 20;

pub struct Salesforce {
    pub(crate) api: Api,
    pub(crate) describes: Describes,
    pub(crate) lookups: Lookups,
    pub(crate) settle: SignedDuration,
    pub(crate) idempotency_field: Option<String>,
}

impl Connection for Salesforce {
    const KEY: &'static str = "salesforce";
    const TITLE: &'static str = "Salesforce";
    const QUERIES: &'static [&'static str] = &[
        "objects",
        "fields",
        "records",
        "owners",
        "soql",
        "permission_holders",
        "permissions",
        "change_events",
    ];

    type Settings = Settings;

    fn open(settings: Settings, network: &Network) -> Outcome<Self> {
        let api = Api::new(
            network.trusted.clone(),
            settings.credentials()?,
            settings.api_version()?,
            settings.api_share()?,
        );
        let idempotency_field = filled(&settings.idempotency_field).map(str::to_owned);
        let settle = settings.settle.map_or(Ok(DEFAULT_SETTLE), |settle| settle.duration.try_into());
        let settle = settle.ok().filter(|settle| settle.as_hours() < 7 * 24);
        Ok(Self {
            api,
            describes: Describes::default(),
            lookups: Lookups::default(),
            settle: settle
                .ok_or_else(|| Failure::invalid("/settle", "Settle must be shorter than a week."))?,
            idempotency_field,
        })
    }

    fn remember_in(&mut self, memory: Arc<Memory>) {
        self.api.remember_in(memory);
    }

    fn standing(&self) -> Standing {
        let login = &self.api.login;
        Standing {
            account: login.org().map(|org| format!("{} ({})", org.name, org.id)),
            badge: login.is_sandbox().then_some("Sandbox"),
            signed_in: login.is_signed_in(),
            allowance: self.api.allowance(),
        }
    }

    async fn begin_sign_in(&self, invitation: &Invitation) -> Outcome<Url> {
        self.api.login.sign_in_page(invitation).await
    }

    async fn finish_sign_in(&self, consent: Consent) -> Outcome<()> {
        self.api.login.redeem(consent).await
    }

    async fn test(&self) -> Outcome<String> {
        crate::diagnosis::diagnose(self).await
    }

    fn probe(&self) -> Option<impl Future<Output = Outcome<()>> + Send> {
        Some(async { self.username().await.map(drop) })
    }

    async fn query(&self, name: &str, params: Value) -> Outcome<Value> {
        match name {
            "objects" => queries::objects(self).await,
            "fields" => queries::fields(self, &params).await,
            "records" => forms::records(self, &params).await,
            "owners" => crate::owners::owners(self, &params).await,
            "change_events" => crate::mirror::change_events(self, &params).await,
            "soql" => explore::soql(self, &params).await,
            "permission_holders" => explore::permission_holders(self, &params).await,
            "permissions" => explore::permissions(self, &params).await,
            _ => Err(Failure::permanent("UNKNOWN_QUERY", format!("There is no query “{name}”."))),
        }
    }
}

impl Salesforce {
    pub(crate) async fn describe(&self, object: &str, freshness: Freshness) -> Outcome<Arc<Object>> {
        self.describes.object(&self.api, object, freshness).await
    }

    pub(crate) async fn check<T>(
        &self,
        object: &str,
        check: impl Fn(&Arc<Object>) -> Outcome<T>,
    ) -> Outcome<T> {
        self.describes.check(&self.api, object, check).await
    }

    /// The object's idempotency field, if it has one that can do the job.
    pub(crate) fn key_field<'a>(&self, object: &'a Object) -> Option<&'a Arc<Field>> {
        object.get(self.idempotency_field.as_ref()?).filter(|field| {
            let fits = field.kind == Kind::String && field.length >= MIN_KEY_CHARS;
            fits && field.unique && field.external_id && field.createable
        })
    }

    pub(crate) async fn username(&self) -> Outcome<Option<String>> {
        let user = quote(&self.api.session().await?.user);
        let row = self.first_if_allowed(&format!("SELECT Username FROM User WHERE Id = {user}")).await?;
        Ok(row.and_then(|row| Some(row.get("Username")?.as_str()?.to_owned())))
    }

    /// Whether the user has View All Data, or View All on this object.
    pub(crate) async fn sees_all(&self, object: &Object) -> Outcome<bool> {
        let access = self.first_if_allowed("SELECT PermissionsViewAllData FROM UserPermissionAccess").await?;
        if access.is_some_and(|row| row.get("PermissionsViewAllData") == Some(&Value::Bool(true))) {
            return Ok(true);
        }
        let grant = view_all_grant(&object.name, &self.api.session().await?.user);
        Ok(self.first_if_allowed(&grant).await?.is_some())
    }

    pub(crate) async fn first_if_allowed(&self, soql: &str) -> Outcome<Option<Record>> {
        match self.api.first(soql).await {
            Err(failure) if failure.class == FailureClass::Permanent => Ok(None),
            outcome => outcome,
        }
    }
}

/// Finds a profile or a permission set that gives the user View All on the object.
fn view_all_grant(object: &str, user: &str) -> String {
    format!(
        "SELECT Id FROM ObjectPermissions WHERE SobjectType = {} AND PermissionsViewAllRecords = true \
         AND ParentId IN (SELECT PermissionSetId FROM PermissionSetAssignment WHERE AssigneeId = {}) LIMIT 1",
        quote(object),
        quote(user),
    )
}

#[cfg(test)]
mod tests {
    use leadwire_practice_org::PracticeOrg;
    use serde_json::json;

    use super::*;

    // A refused query reads as "may not", which would hide a mistake in this one.
    #[tokio::test]
    async fn view_all_on_one_object_is_recognised() {
        let (org, listener) =
            (PracticeOrg::new(), tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap());
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(org.clone().serve(listener));
        let settings = json!({ "login_url": url, "client_id": "practice", "client_secret": "practice" });
        let settings = leadwire_sdk::decode(&settings).unwrap();
        let salesforce = Salesforce::open(settings, &Network::new(vec![]).unwrap()).unwrap();
        for is_limited in [false, true] {
            org.switch(|s| s.own_records_only = is_limited);
            let grant = salesforce.api.first(&view_all_grant("Lead", &org.user_id())).await.unwrap();
            assert_eq!(grant.is_none(), is_limited);
        }
    }
}
