use leadwire_zap::{
    Catalog, Placed, Rehearsal,
    automap::{self, Earlier, Proposal},
};
use serde_json::Value;

use crate::{AutomapRequest, Engine, Error, FormRequest, ProposalView, Proposals, Result};

impl Engine {
    pub async fn automap(&self, slug: &str, request: AutomapRequest) -> Result<Proposals> {
        let AutomapRequest { zap: document, step: index, trigger, outputs } = request;
        let Some((step, at)) = document.step_at(index).map(|placed| (placed.step.clone(), placed.pointer))
        else {
            return Err(Error::invalid("/step", format!("The zap has no step at the index {index}.")));
        };
        let (zap, _) = self.draft(slug).await?;
        let sample = match trigger {
            Some(event) => Some(event),
            None => self.chosen_for(zap.id, &document).await?.map(|(_, sample)| sample.trigger),
        };
        let form = FormRequest {
            uses: step.uses.clone(),
            connection: step.connection.clone(),
            with: step.with.clone(),
            refresh: false,
        };
        let form = self.form(form).await.map_err(|error| error.within(&format!("/zap{at}")))?.schema;
        let engine = self.clone();
        let propose = move || {
            let registry = &engine.registry;
            let catalog = engine.offered();
            let mut rehearsal = Rehearsal::new(&document, &catalog, sample.clone()).ok();
            if let Some(rehearsal) = &mut rehearsal {
                rehearsal.prime(|step| outputs.get(&step.id), |_| Value::Null);
            }
            let earlier =
                document.readable_from(index).into_iter().filter_map(|Placed { step, pointer, .. }| {
                    let output = step.id.as_ref().and_then(|id| rehearsal.as_ref()?.output(id));
                    let is_round = at.starts_with(&format!("{pointer}/steps/"));
                    let schema = catalog
                        .action(&step.uses)
                        .map(|spec| spec.schema)
                        .or(is_round.then_some(&Value::Null))?;
                    let output_schema = engine.output_schema(&step.uses)?;
                    Some(Earlier { step, schema, output_schema, output: output.unwrap_or(&Value::Null) })
                });
            let earlier = &earlier.collect::<Vec<_>>();
            let trigger = registry.triggers.get(document.trigger.uses.as_str());
            let sample_schema = trigger.map_or(&Value::Null, |entry| &entry.output);
            let trigger = trigger.map(|entry| (&document.trigger, &entry.schema));
            automap::propose(automap::Request {
                step: &step,
                form: &form,
                sample,
                sample_schema,
                trigger,
                earlier,
            })
        };
        let view = |Proposal { pointer, title, template, value, replaces }| ProposalView {
            pointer,
            title,
            template,
            value,
            replaces,
        };
        Ok(Proposals {
            proposals: tokio::task::spawn_blocking(propose).await?.into_iter().map(view).collect(),
        })
    }
}

impl Error {
    /// The same error about a part of the request that is at `base`.
    fn within(mut self, base: &str) -> Self {
        if let Self::Invalid(problems) = &mut self {
            problems.iter_mut().for_each(|problem| problem.pointer.insert_str(0, base));
        }
        self
    }
}
