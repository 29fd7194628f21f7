//! Trying one action. It is sent only if its route says that it is a read.

use leadwire_sdk::{EffectContext, FailureClass, Folder, Nature, Outcome};
use leadwire_zap::{Pending, StepInfo};
use serde_json::Value;

use super::Tried;
use crate::{Engine, random_hex};

impl Engine {
    /// A pending field that the action refuses is left out, so that the other fields are still checked.
    pub(super) async fn try_action(
        &self,
        step: &StepInfo,
        input: &Value,
        pending: &[Pending],
        files: &Folder,
    ) -> Outcome<Tried> {
        let action = &self.registry.actions[step.uses.as_str()].handler;
        let client = self.connections.client(step.connection.as_deref())?;
        let key = format!("{}-test{}-{}", self.installation, random_hex::<8>(), step.id);
        let effect = EffectContext { key, files: files.clone(), ..EffectContext::default() };
        let awaited = pending.first().map(Pending::awaited);
        let (mut input, mut is_read) = (input.clone(), false);
        let prepared = loop {
            let attempt = async {
                let (route, routed) = action.route(&input)?;
                is_read = route.nature == Nature::Read;
                action.prepare(&client, routed, &effect).await
            };
            let failure = match attempt.await {
                Ok(prepared) => break Some(prepared),
                Err(failure) => failure,
            };
            let at = failure.pointer.as_deref().filter(|_| failure.class == FailureClass::Permanent);
            match pending.iter().find(|field| at.is_some_and(|at| field.touches(at))) {
                Some(field) if remove(&mut input, &field.pointer) => {}
                Some(_) => break None,
                None => return Err(failure),
            }
        };
        Ok(match (prepared, awaited) {
            (Some(prepared), None) if is_read => {
                let done = action.send(&client, vec![&prepared.request]).await?.remove(0)?;
                Tried::Done { output: done.output, note: None }
            }
            (Some(prepared), awaited) if !is_read => Tried::Unsent {
                preview: action.preview(&prepared.request),
                note: awaited.map(|awaited| {
                    format!(
                        "This step reads {awaited}. The fields that do are left out or hold a placeholder."
                    )
                }),
            },
            (_, awaited) => Tried::Postponed {
                note: format!("This step could not be tried: it needs {}.", awaited.unwrap_or_default()),
            },
        })
    }
}

/// Takes a named value out of its group, and gives whether it was there.
fn remove(input: &mut Value, pointer: &str) -> bool {
    let Some((group, key)) = pointer.rsplit_once('/') else { return false };
    let key = key.replace("~1", "/").replace("~0", "~");
    input
        .pointer_mut(group)
        .and_then(Value::as_object_mut)
        .and_then(|group| group.shift_remove(&key))
        .is_some()
}
