//! The worker process. It answers jobs until its input closes, so it never outlives the server for long.

use std::{
    io::{self, Write},
    sync::{
        Arc,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use parking_lot::Mutex;
use rustix::time::{ClockId, clock_gettime};

use crate::{
    job::{Answer, Fault, Job, MAX_LOG_LINES, MAX_TIME},
    sandbox,
};

/// The argument with which the program must call [`work`].
pub const WORKER_COMMAND: &str = "script-worker";
/// Scripts give way to the server when the processors are busy.
const NICENESS: i32 = 10;
const LOOK_EVERY: Duration = Duration::from_millis(20);

pub fn work() -> io::Result<()> {
    rustix::process::nice(NICENESS)?;
    for line in io::stdin().lines() {
        let answer = answer(serde_json::from_str(&line?)?)?;
        writeln!(io::stdout(), "{}", serde_json::to_string(&answer)?)?;
        if answer.spoils_worker() {
            break;
        }
    }
    Ok(())
}

fn answer(job: Job) -> io::Result<Answer> {
    let logs = Arc::new(Mutex::new(Vec::new()));
    let (kept, (finish, finished)) = (logs.clone(), mpsc::channel());
    let log = move |line: String| {
        let mut logs = kept.lock();
        match logs.len() {
            ..MAX_LOG_LINES => logs.push(line),
            MAX_LOG_LINES => logs.push(format!("Only the first {MAX_LOG_LINES} lines are kept.")),
            _ => {}
        }
    };
    let deadline = time_used() + MAX_TIME;
    thread::Builder::new()
        .stack_size(sandbox::STACK_BYTES * 8)
        .spawn(move || finish.send(sandbox::run(&job, log)).ok())?;
    let result = loop {
        match finished.recv_timeout(LOOK_EVERY) {
            Ok(result) => break result,
            Err(RecvTimeoutError::Disconnected) => break Err(Fault::Crashed),
            Err(RecvTimeoutError::Timeout) if time_used() > deadline => break Err(Fault::Time),
            Err(RecvTimeoutError::Timeout) => {}
        }
    };
    let logs = logs.lock().clone();
    Ok(Answer { logs, result })
}

fn time_used() -> Duration {
    clock_gettime(ClockId::ProcessCPUTime).try_into().unwrap_or_default()
}
