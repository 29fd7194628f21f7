//! The server's side of the workers. They start when a script needs one, and end when none has for a while.

use std::{
    collections::HashMap,
    io,
    os::unix::process::ExitStatusExt,
    process::Stdio,
    sync::{Arc, LazyLock, Weak},
    time::Duration,
};

use leadwire_sdk::{Failure, Outcome};
use parking_lot::Mutex;
use rustix::process::Signal;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    process::{Child, ChildStdin, ChildStdout, Command},
    sync::Semaphore,
    time::{Instant, sleep, timeout},
};

use crate::{
    WORKER_COMMAND,
    job::{Answer, Fault, Job},
};

const MAX_WORKERS: usize = 12;
/// So that a script that loops on every event leaves workers for the others.
const MAX_WORKERS_OF_A_SCRIPT: usize = 4;
const IDLE_LIFE: Duration = Duration::from_secs(30);
/// A worker limits its own time. This is for one that gets no processor at all.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

static PLACES: Semaphore = Semaphore::const_new(MAX_WORKERS);
/// The longest idle first, each with the time at which it ends.
static IDLE: Mutex<Vec<(Instant, Worker)>> = Mutex::new(Vec::new());

pub async fn run(job: &Job) -> Outcome<Answer> {
    let share = share_of(&job.code);
    let _places = (share.acquire().await, PLACES.acquire().await);
    let lost = |cause: &dyn std::fmt::Display| {
        Failure::retry("SCRIPT_WORKER", format!("The process that runs scripts failed: {cause}."))
            .titled("Scripts cannot run")
    };
    let idle = IDLE.lock().pop();
    let mut worker =
        idle.map_or_else(Worker::start, |(_, worker)| Ok(worker)).map_err(|error| lost(&error))?;
    let answer = timeout(LONGEST_WAIT, worker.ask(job)).await.map_err(|_| lost(&"it did not answer"))?;
    let answer = answer.map_err(|error| lost(&error))?;
    if !answer.spoils_worker() {
        rest(worker);
    }
    Ok(answer)
}

fn share_of(code: &str) -> Arc<Semaphore> {
    static SHARES: LazyLock<Mutex<HashMap<String, Weak<Semaphore>>>> = LazyLock::new(Mutex::default);
    let mut shares = SHARES.lock();
    shares.get(code).and_then(Weak::upgrade).unwrap_or_else(|| {
        let share = Arc::new(Semaphore::new(MAX_WORKERS_OF_A_SCRIPT));
        shares.retain(|_, share| share.strong_count() > 0);
        shares.insert(code.to_owned(), Arc::downgrade(&share));
        share
    })
}

fn rest(worker: Worker) {
    static SWEEPER: std::sync::Once = std::sync::Once::new();
    IDLE.lock().push((Instant::now() + IDLE_LIFE, worker));
    SWEEPER.call_once(|| {
        tokio::spawn(async {
            loop {
                sleep(IDLE_LIFE).await;
                IDLE.lock().retain(|(ends_at, _)| *ends_at > Instant::now());
            }
        });
    });
}

struct Worker {
    process: Child,
    jobs: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl Worker {
    fn start() -> io::Result<Self> {
        // On Linux this is the running program even after an upgrade has replaced its file.
        let program =
            if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
        let mut process = Command::new(program)
            .arg0("leadwire")
            .arg(WORKER_COMMAND)
            .env_clear()
            .env("TZ", "UTC")
            // Ctrl-C is for the server, which lets calls under way finish.
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .kill_on_drop(true)
            .spawn()?;
        let (jobs, answers) = process.stdin.take().zip(process.stdout.take()).expect("both are piped");
        Ok(Self { process, jobs, answers: BufReader::new(answers) })
    }

    async fn ask(&mut self, job: &Job) -> io::Result<Answer> {
        let (request, mut line) = (serde_json::to_string(job)? + "\n", String::new());
        self.jobs.write_all(request.as_bytes()).await?;
        self.answers.read_line(&mut line).await?;
        if line.ends_with('\n') {
            return Ok(serde_json::from_str(&line)?);
        }
        // A crash would come again with the same script. A kill from outside would not.
        let status = self.process.wait().await?;
        let crashes = [Signal::SEGV, Signal::ABORT, Signal::BUS, Signal::ILL];
        if crashes.iter().any(|crash| status.signal() == Some(crash.as_raw())) {
            return Ok(Answer { logs: Vec::new(), result: Err(Fault::Crashed) });
        }
        Err(io::Error::other(status.to_string()))
    }
}
