//! One call of a long action, from its checkpoint to its end or its next wait.

use std::{sync::Arc, time::Duration};

use leadwire_sdk::{
    FailureClass, LongContext, Nature, Outcome, Payers, Stride,
    erased::{AnyLong, Opaque},
};
use leadwire_store::CellWrite;

use super::{Desk, Findings};
use crate::{Engine, contain, lane::Ticket};

/// How often headway is stored, and a cancel is looked for.
const PULSE: Duration = Duration::from_millis(500);

pub(crate) struct Called {
    pub result: Outcome<Stride>,
    pub findings: Findings,
    /// To be stored with the result.
    pub cells: Vec<CellWrite>,
}

/// Gives nothing if a cancel or a shutdown has stopped it.
pub(crate) async fn call(
    engine: &Engine,
    action: &dyn AnyLong,
    ticket: &Ticket,
    input: Opaque,
    key: String,
) -> Option<Called> {
    let desk = match Desk::open(engine, ticket).await {
        Ok(desk) => Arc::new(desk),
        Err(failure) => {
            return Some(Called { result: Err(failure), findings: Findings::default(), cells: Vec::new() });
        }
    };
    let _stops_its_threads = desk.stop.clone().drop_guard();
    let files = engine.folder(ticket.lease.zap_id, ticket.root_id);
    let context = LongContext { key, files, host: desk.clone() };
    let work = async {
        desk.touch().await?;
        let client = engine.connections.client(ticket.step.connection.as_deref())?;
        let work = contain(FailureClass::Permanent, action.run(&client, input, &context));
        Payers::of_watch([ticket.lease.zap_id]).scope(work).await
    };
    let pulse = async {
        while !desk.stop.is_cancelled() {
            tokio::time::sleep(PULSE).await;
            // The step finds out for itself if the database is away.
            let _ = desk.touch().await;
        }
    };
    let result = tokio::select! {
        biased;
        result = work => result,
        () = desk.stop.cancelled() => return None,
        () = pulse => return None,
    };
    let cells = match &result {
        Ok(Stride::Done(_)) => desk.clearing(true),
        _ if desk.stop.is_cancelled() => return None,
        Err(failure) if failure.class == FailureClass::Permanent => {
            desk.clearing(ticket.nature != Nature::Message)
        }
        _ => desk.new_headway().into_iter().collect(),
    };
    Some(Called { result, findings: desk.take_findings(), cells })
}
