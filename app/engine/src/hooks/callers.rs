//! Senders that are kept waiting for their run's own answer. Their connections are this process's, and so is this.

use std::{collections::HashMap, sync::Arc, time::Duration};

use http::Response;
use leadwire_store::{RunStatus, now_ms};
use parking_lot::Mutex;
use tokio::{
    sync::oneshot,
    time::{sleep, timeout},
};

use crate::{Engine, millis};

const FIRST_LOOK: Duration = Duration::from_millis(20);
const RAREST_LOOK: Duration = Duration::from_millis(500);
const NOT_REACHED: &str = "The event is stored. Its run did not come to the step that answers.";
const TOO_SLOW: &str = "The event is stored. Its run goes on, and has no answer yet.";

/// By run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Callers(Arc<Mutex<HashMap<i64, oneshot::Sender<Response<String>>>>>);

#[derive(Debug)]
pub(crate) struct Caller {
    run_id: i64,
    answer: oneshot::Receiver<Response<String>>,
    all: Callers,
}

impl Callers {
    /// To be called before the run can start.
    pub fn expect(&self, run_id: i64) -> Caller {
        let (sender, answer) = oneshot::channel();
        self.0.lock().insert(run_id, sender);
        Caller { run_id, answer, all: self.clone() }
    }

    /// Gives whether someone was still waiting.
    pub fn answer(&self, run_id: i64, response: Response<String>) -> bool {
        self.0.lock().remove(&run_id).is_some_and(|sender| sender.send(response).is_ok())
    }
}

impl Drop for Caller {
    fn drop(&mut self) {
        self.all.0.lock().remove(&self.run_id);
    }
}

impl Engine {
    /// Gives the run's answer, or a note on why there is none. That is never an error, which would
    /// have the sender repeat an event that is stored.
    pub(crate) async fn await_answer(
        &self,
        mut caller: Caller,
        patience: Duration,
    ) -> Result<Response<String>, &'static str> {
        let hopeless = timeout(patience, self.lose_hope(caller.run_id, now_ms() + millis(patience)));
        let note = tokio::select! {
            answer = &mut caller.answer => return answer.map_err(|_| NOT_REACHED),
            note = hopeless => note.unwrap_or(TOO_SLOW),
            () = self.stop.cancelled() => TOO_SLOW,
        };
        caller.answer.close();
        caller.answer.try_recv().map_err(|_| note)
    }

    /// It reads the run's row, since a run may leave memory and come back before it answers.
    async fn lose_hope(&self, run_id: i64, deadline: i64) -> &'static str {
        let mut pause = FIRST_LOOK;
        loop {
            sleep(pause).await;
            pause = RAREST_LOOK.min(pause * 2);
            let Some(run) = self.store.rows(&[run_id]).await.unwrap_or_default().pop() else { continue };
            if run.status.is_finished() {
                return NOT_REACHED;
            } else if run.status == RunStatus::Held || run.wake_at.is_some_and(|at| at > deadline) {
                return TOO_SLOW;
            }
        }
    }
}
