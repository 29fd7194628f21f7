//! Copying a draft to another connection of the same type.

use leadwire_zap::Document;

use super::inspect::Inspection;
use crate::{CopyRequest, Engine, Error, Move, Result, ZapView};

impl Engine {
    /// The copy is a draft. It has the original's secrets, and shows what does not fit its connection.
    pub async fn copy_zap(&self, slug: &str, request: CopyRequest) -> Result<ZapView> {
        let CopyRequest { slug: new_slug, name, moved } = request;
        let (original, draft) = self.draft(slug).await?;
        let revealed = self.reveal_secrets(original.id, &draft).await?.document;
        let copy = Document { name, ..self.moved(revealed, &moved)? };
        let saved = match self.save_draft(&new_slug, copy, Some(0)).await {
            Err(Error::Stale) => Err(Error::Conflict(format!("There is already a zap at `{new_slug}`."))),
            saved => saved,
        }?;
        let findings = Inspection::on_request(self, Some(&moved)).inspect(&saved.draft, &[]).await;
        self.checks.keep(&self.zap_row(&new_slug).await?, saved.draft, &findings);
        self.zap(&new_slug).await
    }

    pub(super) fn moved(&self, mut document: Document, Move { from, to }: &Move) -> Result<Document> {
        let types = self.connections.types();
        let Some(kind) = types.get(to) else {
            return Err(Error::invalid("/moved/to", format!("There is no connection named “{to}”.")));
        };
        if types.get(from).is_some_and(|other| other != kind) {
            return Err(Error::invalid("/moved/to", format!("“{to}” is not of the same type as “{from}”.")));
        }
        let mut is_used = false;
        let mut switch = |connection: &mut Option<String>| {
            if let Some(name) = connection.as_mut().filter(|name| *name == from) {
                name.clone_from(to);
                is_used = true;
            }
        };
        switch(&mut document.trigger.connection);
        document.visit_steps_mut(|_, step| switch(&mut step.connection));
        if !is_used {
            return Err(Error::invalid("/moved/from", format!("The draft does not use “{from}”.")));
        }
        Ok(document)
    }
}
