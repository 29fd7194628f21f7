//! The trigger that a person starts by uploading a file.

use std::sync::Arc;

use bytes::Bytes;
use leadwire_sdk::{Direct, Event, File, Health, Outcome, Reference, Source, SourceContext, Watcher, decode};
use leadwire_zap::Document;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{
    Engine, Error, Result, Sample, SampleOrigin,
    intake::Origin,
    steps::{Input, check_given, check_inputs},
};

const EXAMPLE: &str = "First name,Last name,Company,Job title,E-mail,Phone\n\
    Marta,Quill,Alder Freight,Head of Operations,marta.quill@example.com,+1 202 555 0142\n\
    Tomas,Ferreira,Birch Analytics,Founder,tomas@example.org,\n\
    Ines,Okafor,Cedar Foods,Buyer,ines.okafor@example.net,+1 202 555 0177\n";

/// Starts when you press Run and choose a file, such as a spreadsheet.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Uploaded {
    /// What else to ask for each time, such as a campaign's name.
    #[schemars(title = "Also ask for")]
    #[serde(default)]
    inputs: Vec<Input>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Arrival {
    /// The file, to insert as a whole.
    file: Arrived,
    /// The answers, by name.
    #[schemars(title = "Answers")]
    inputs: Map<String, Value>,
}

#[derive(Serialize, JsonSchema)]
struct Arrived {
    /// The file's name.
    name: String,
    /// Its kind, such as text/csv.
    content_type: Option<String>,
    /// Its size in bytes.
    size: usize,
    /// The reference to its content.
    file: String,
}

pub struct Upload {
    pub name: String,
    pub content_type: String,
    pub content: Bytes,
    pub inputs: Map<String, Value>,
}

impl Upload {
    /// As for an email.
    pub const MAX_BYTES: usize = 50 << 20;

    fn into_event(self) -> Event {
        let (size, file) = (self.content.len(), File::new(self.content));
        let Reference { id, name, content_type, .. } =
            Reference::new(file.id.clone(), &self.name, &self.content_type, "");
        let subject = Some(name.clone());
        let arrival = Arrival { file: Arrived { name, content_type, size, file: id }, inputs: self.inputs };
        Event { subject, files: vec![file], ..Event::new(json!(arrival)) }
    }

    async fn event_for(self, zap: &Document, with: &Value) -> Result<Event> {
        if zap.trigger.uses != Uploaded::KEY {
            return Err(Error::invalid(
                "",
                format!("This zap takes no file. Its trigger has to be “{}”.", Uploaded::TITLE),
            ));
        } else if self.content.is_empty() {
            return Err(Error::invalid("", "The file is empty."));
        }
        let checked =
            decode(with).and_then(|Uploaded { inputs }| check_given(&inputs, &self.inputs, &zap.name));
        checked.map_err(|failure| Error::invalid(&failure.pointer.unwrap_or_default(), failure.message))?;
        Ok(tokio::task::spawn_blocking(|| self.into_event()).await?)
    }
}

impl Source for Uploaded {
    const KEY: &str = "file.uploaded";
    const TITLE: &str = "You upload a file";

    type Client = Direct;
    type Output = Arrival;

    fn check(&self) -> Outcome<()> {
        check_inputs(&self.inputs)
    }

    fn place(&self) -> String {
        String::new()
    }

    async fn watch(_: Arc<Direct>, watchers: Vec<Watcher<Self>>, context: SourceContext) -> Outcome<()> {
        watchers.iter().for_each(|watcher| watcher.outlet.report(Health::Working));
        context.stop.cancelled().await;
        Ok(())
    }

    async fn samples(&self, _: Arc<Direct>) -> Outcome<Vec<Event>> {
        let inputs = self.inputs.iter().map(|input| (input.name.clone(), "".into())).collect();
        let (name, content_type) = ("attendees.csv".into(), "text/csv".into());
        let example = Upload { name, content_type, content: EXAMPLE.into(), inputs };
        Ok(vec![Event { is_example: true, ..example.into_event() }])
    }
}

impl Engine {
    /// The Run button, with a file.
    pub async fn run_upload(&self, slug: &str, upload: Upload) -> Result<Vec<String>> {
        let version = self.live_version(&self.zap_row(slug).await?).await?;
        let event = upload.event_for(&version.document, &version.zap.trigger().with).await?;
        Ok(self.accept(version, vec![event], Origin::Button).await?.runs)
    }

    /// Makes a file the sample that the draft is built with.
    pub async fn sample_upload(&self, slug: &str, upload: Upload) -> Result<Sample> {
        let (_, draft) = self.draft(slug).await?;
        let Event { payload, subject, files, .. } =
            upload.event_for(&draft, &json!(draft.trigger.with)).await?;
        let (label, at) = (subject.unwrap_or_default(), Some(jiff::Timestamp::now()));
        self.choose_sample_with(
            slug,
            Sample { origin: SampleOrigin::Caught, label, at, trigger: payload },
            &files,
        )
        .await
    }
}
