//! What the editor builds its forms from.

mod automap;
mod listing;

use leadwire_expr::did_you_mean;
use leadwire_sdk::{
    Draft, Entry, FailureClass, Outcome, Resolved,
    erased::{AnyClient, Trigger},
};
use leadwire_zap::core_steps;
use serde_json::Value;

pub use self::listing::catalog;
use crate::{Engine, Error, FormRequest, FormView, Result, contain, steps};

impl Engine {
    pub async fn form(&self, request: FormRequest) -> Result<FormView> {
        let FormRequest { uses, connection, with, refresh } = request;
        let (draft, connection) = (&Draft { with, refresh }, connection.as_deref());
        let schema = if let Some(entry) = self.registry.actions.get(uses.as_str()) {
            self.fill_in(entry, connection, async |client| entry.handler.resolve(&client, draft).await)
                .await?
        } else if let Some(entry) = self.registry.triggers.get(uses.as_str()) {
            match &entry.handler {
                Trigger::Hook(_) => entry.schema.clone(),
                Trigger::Source(source) => {
                    self.fill_in(entry, connection, async |client| source.resolve(&client, draft).await)
                        .await?
                }
            }
        } else if let Some(core) = steps::all().get(uses.as_str()) {
            core.schema.clone()
        } else {
            let core = core_steps().iter().find(|step| step.key == uses);
            core.ok_or_else(|| self.unknown(&uses))?.schema.clone()
        };
        Ok(FormView { schema })
    }

    async fn fill_in<Handler>(
        &self,
        entry: &Entry<Handler>,
        connection: Option<&str>,
        resolve: impl AsyncFnOnce(AnyClient) -> Outcome<Resolved>,
    ) -> Result<Value> {
        let mut schema = entry.schema.clone();
        let (Some(kind), Some(name)) = (entry.connection_type, connection.filter(|name| !name.is_empty()))
        else {
            return Ok(schema);
        };
        if self.connections.types().get(name).is_none_or(|found| found != kind) {
            let title = self.registry.connections[kind].title;
            return Err(Error::invalid(
                "/connection",
                format!("There is no {title} connection named “{name}”."),
            ));
        }
        let client = self.connections.client(Some(name)).map_err(Error::Upstream)?;
        let resolved = contain(FailureClass::Permanent, resolve(client)).await.map_err(Error::Upstream)?;
        for (setting, keywords) in resolved {
            if let (Some(Value::Object(known)), Value::Object(keywords)) =
                (schema["properties"].get_mut(setting), keywords)
            {
                known.extend(keywords);
            }
        }
        Ok(schema)
    }

    fn unknown(&self, uses: &str) -> Error {
        let hint =
            did_you_mean(uses, self.registry.actions.keys().chain(self.registry.triggers.keys()).copied());
        Error::invalid("/use", format!("There is no trigger or step “{uses}”.{hint}"))
    }
}
