//! One batch on its way: look up, prepare, store the intents, send, and halve what is refused as a whole.

use std::{sync::Arc, time::Instant};

use leadwire_sdk::{
    Done, Failure, FailureClass, Outcome, Payers, Prepared, Repeat,
    erased::{AnyAction, AnyClient, AnyLong, Opaque},
};
use leadwire_store::{NewIntent, now_ms};
use tokio::sync::oneshot;

use super::{Answer, Lane, Ticket, Waiting, connection_of};
use crate::{contain, journal::Attempt, long, reconcile::Sending, sources::not_stored};

struct Row {
    ticket: Ticket,
    prepared: Prepared<Opaque>,
    reply: oneshot::Sender<Answer>,
}

impl Row {
    fn scope(&self) -> Option<&str> {
        match &self.prepared.repeat {
            Repeat::Once { scope, .. } => Some(scope),
            Repeat::Safe => None,
        }
    }
}

struct Call<'a> {
    lane: &'a Lane,
    action: &'a dyn AnyAction,
    started: (i64, Instant),
    /// A failure that says something about the destination, and not just about one row.
    trouble: Option<Failure>,
}

impl Lane {
    /// Answers each job, and gives what was wrong with the destination, if anything was.
    pub(super) async fn call(&self, mut batch: Vec<Waiting>) -> Option<Failure> {
        let action = batch.first()?.0.action.clone();
        let mut call = Call {
            lane: self,
            action: action.handler.as_ref(),
            started: (now_ms(), Instant::now()),
            trouble: None,
        };
        if let Some(long) = action.handler.long() {
            return Box::pin(call.call_long(long, batch.pop()?)).await;
        }
        let client = self.engine.connections.client(connection_of(&self.name));
        call.look_up(&client, &mut batch).await;
        let mut rows = call.prepare(&client, batch).await;
        while let (Some(first), Ok(client)) = (rows.first(), &client) {
            let (call_key, scope) = (first.prepared.call_key.clone(), first.scope().map(String::from));
            let is_alike =
                |row: &mut Row| row.prepared.call_key == call_key && row.scope() == scope.as_deref();
            let alike = rows.extract_if(.., is_alike).collect();
            match scope {
                Some(scope) => call.send_once(client, &scope, alike).await,
                None => call.send(client, alike, None).await,
            }
        }
        call.trouble
    }
}

impl Call<'_> {
    /// A step that was stopped gets no answer, which parks its run or ends it as cancelled.
    async fn call_long(mut self, action: &dyn AnyLong, (job, reply): Waiting) -> Option<Failure> {
        let called = long::call(&self.lane.engine, action, &job.ticket, job.input, job.effect.key).await?;
        if let Err(failure) = &called.result {
            self.note_trouble(failure);
        }
        let _ = reply.send(Answer::Long { called: Box::new(called), attempt: self.attempt() });
        self.trouble
    }

    /// If the look-up is refused, each row makes its own, so that a bad one fails alone.
    async fn look_up(&mut self, client: &Outcome<AnyClient>, batch: &mut [Waiting]) {
        let (Ok(client), 2..) = (client, batch.len()) else { return };
        let inputs = batch.iter().map(|(job, _)| (&job.input, &job.effect)).collect();
        let payers = Payers::of_batch(batch.iter().map(|(job, _)| job.ticket.lease.zap_id));
        let found = payers.scope(contain(FailureClass::Permanent, self.action.look_up(client, inputs))).await;
        match found {
            Ok(found) => batch.iter_mut().zip(found).for_each(|((job, _), found)| job.effect.found = found),
            Err(failure) => self.note_trouble(&failure),
        }
    }

    async fn prepare(&mut self, client: &Outcome<AnyClient>, batch: Vec<Waiting>) -> Vec<Row> {
        let mut rows = Vec::with_capacity(batch.len());
        for (job, reply) in batch {
            let prepared = match (client, &self.trouble) {
                (Err(failure), _) | (_, Some(failure)) => Err(failure.clone()),
                (Ok(client), None) => {
                    let prepare = self.action.prepare(client, job.input, &job.effect);
                    let payers = Payers::of_batch([job.ticket.lease.zap_id]);
                    payers.scope(contain(FailureClass::Permanent, prepare)).await
                }
            };
            match prepared {
                Ok(prepared) => rows.push(Row { ticket: job.ticket, prepared, reply }),
                Err(failure) => {
                    self.note_trouble(&failure);
                    self.answer(reply, Err(failure), None);
                }
            }
        }
        rows
    }

    /// Sends only the rows whose intent is durable.
    async fn send_once(&mut self, client: &AnyClient, scope: &str, rows: Vec<Row>) {
        let sending = self.lane.engine.scope(scope).begin_sending().await;
        let intents = rows.iter().filter_map(|Row { ticket, prepared, .. }| {
            let Repeat::Once { scope, intent } = &prepared.repeat else { return None };
            Some(NewIntent {
                lease: ticket.lease,
                key: ticket.intent_key.clone(),
                scope: scope.clone(),
                step: ticket.place.clone(),
                action: ticket.step.uses.clone(),
                connection: ticket.step.connection.clone(),
                intent: intent.to_string(),
            })
        });
        match self.lane.engine.store.intend(intents.collect()).await {
            Ok(allowed) => {
                // A row that is dropped here tells its run to look at the store again.
                let rows = rows.into_iter().zip(allowed).filter_map(|(row, allowed)| allowed.then_some(row));
                self.send(client, rows.collect(), Some(sending)).await;
            }
            Err(error) => {
                rows.into_iter().for_each(|row| self.answer(row.reply, Err(not_stored(&error)), None))
            }
        }
    }

    async fn send(&mut self, client: &AnyClient, rows: Vec<Row>, sending: Option<Arc<Sending>>) {
        let mut parts = vec![(rows, false)];
        while let Some((mut rows, is_half)) = parts.pop() {
            let renews = is_half && sending.is_some();
            let results = match self.trouble.clone() {
                _ if rows.is_empty() => continue,
                Some(trouble) => vec![Err(trouble.harmless()); rows.len()],
                None => match self.send_part(client, &rows, renews).await {
                    Ok(results) => results,
                    Err(failure) if failure.class == FailureClass::Permanent && rows.len() > 1 => {
                        parts.extend([(rows.split_off(rows.len() / 2), true), (rows, true)]);
                        continue;
                    }
                    Err(failure) => {
                        self.note_trouble(&failure);
                        vec![Err(failure); rows.len()]
                    }
                },
            };
            for (row, result) in rows.into_iter().zip(results) {
                if let Err(failure @ Failure { class: FailureClass::Throttled | FailureClass::Auth, .. }) =
                    &result
                {
                    self.note_trouble(failure);
                }
                self.answer(
                    row.reply,
                    result,
                    sending.clone().map(|sending| (row.ticket.intent_key, sending)),
                );
            }
        }
    }

    /// `renews` has the intents count their time to settle from this sending.
    async fn send_part(&self, client: &AnyClient, rows: &[Row], renews: bool) -> Outcome<Vec<Outcome<Done>>> {
        if renews {
            let keys = rows.iter().map(|row| row.ticket.intent_key.clone()).collect();
            self.lane.engine.store.renew_intents(keys).await.map_err(not_stored)?;
        }
        let requests = rows.iter().map(|row| &row.prepared.request).collect();
        let payers = Payers::of_batch(rows.iter().map(|row| row.ticket.lease.zap_id));
        payers.scope(contain(FailureClass::Unknown, self.action.send(client, requests))).await
    }

    fn note_trouble(&mut self, failure: &Failure) {
        if failure.class != FailureClass::Permanent {
            self.trouble.get_or_insert_with(|| failure.clone());
        }
    }

    fn answer(
        &self,
        reply: oneshot::Sender<Answer>,
        result: Outcome<Done>,
        once: Option<(String, Arc<Sending>)>,
    ) {
        let _ = reply.send(Answer::Called { result, attempt: self.attempt(), once });
    }

    fn attempt(&self) -> Attempt {
        Attempt { at: self.started.0, ms: self.started.1.elapsed().as_millis() as u64 }
    }
}
