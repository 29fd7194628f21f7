//! Trying one action. It is sent only if its route says that it is a read.

use std::sync::Arc;

use leadwire_sdk::{EffectContext, FailureClass, Folder, LongContext, Nature, Outcome, Rehearsal};
use leadwire_zap::{Pending, StepInfo};
use serde_json::Value;

use super::Tried;
use crate::{Engine, long::Desk, random_hex};

impl Engine {
    /// A pending field that the action refuses is left out, so that the other fields are still checked.
    pub(super) async fn try_action(
        &self,
        zap_id: i64,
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
        let mut input = input.clone();
        let tried = loop {
            let attempt = async {
                let (route, routed) = action.route(&input)?;
                if route.nature == Nature::Read && awaited.is_some() && action.long().is_some() {
                    return Ok(None);
                }
                let Some(long) = action.long() else {
                    let request = action.prepare(&client, routed, &effect).await?.request;
                    return Ok(match route.nature {
                        Nature::Read if awaited.is_some() => None,
                        Nature::Read => {
                            let done = action.send(&client, vec![&request]).await?.remove(0)?;
                            Some(Tried::Done { output: done.output, note: None })
                        }
                        _ => Some(Tried::Unsent { preview: action.preview(&request), note: None }),
                    });
                };
                let desk = Arc::new(Desk::for_test(self, zap_id, &step.id));
                let _stops_its_threads = desk.stop.clone().drop_guard();
                let context =
                    LongContext { key: effect.key.clone(), files: files.clone(), host: desk.clone() };
                let rehearsal = long.rehearse(&client, routed, &context).await?;
                let note = desk.take_findings().note;
                Outcome::Ok(Some(match rehearsal {
                    Rehearsal::Read(output) => Tried::Done { output, note },
                    Rehearsal::Write(preview) => Tried::Unsent { preview: Some(preview), note },
                }))
            };
            let failure = match attempt.await {
                Ok(tried) => break tried,
                Err(failure) => failure,
            };
            let at = failure.pointer.as_deref().filter(|_| failure.class == FailureClass::Permanent);
            match pending.iter().find(|field| at.is_some_and(|at| field.touches(at))) {
                Some(field) if remove(&mut input, &field.pointer) => {}
                Some(_) => break None,
                None => return Err(failure),
            }
        };
        Ok(match (tried, awaited) {
            (Some(Tried::Unsent { preview, .. }), Some(awaited)) => Tried::Unsent {
                preview,
                note: Some(format!(
                    "This step reads {awaited}. The fields that do are left out or hold a placeholder."
                )),
            },
            (Some(tried), _) => tried,
            (None, awaited) => Tried::Postponed {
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
