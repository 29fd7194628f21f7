//! The files of one step on their way into a table. It is the step's checkpoint, saved after each file.

use leadwire_sdk::{
    Failure, LongContext, Outcome,
    table::{BadRows, Rows, Shape, Table, TableWriter, blocking},
};
use serde::{Deserialize, Serialize};

use super::{
    columns,
    convert::{Converter, Log},
    fetch::download,
    file::{Interval, LogFile},
    ledger::Ledger,
    read::Events,
};
use crate::api::Api;

/// Downloading, numbering and converting.
const STAGES: f64 = 3.0;

#[derive(Serialize, Deserialize)]
pub struct Reading {
    /// At least one.
    pub files: Vec<LogFile>,
    done: usize,
    table: Table,
    bad: Table,
    repeated_count: u64,
    ledger: Ledger,
}

impl Reading {
    pub async fn begin(files: Vec<LogFile>, shape: Shape, context: &LongContext) -> Outcome<Self> {
        let org = shape.origin.as_deref().unwrap_or_default();
        let ledger = Ledger::kept(context, org, &files[0].event_type).await?;
        let bad = BadRows::new(&context.files, &shape).checkpoint().await?;
        Ok(Self {
            files,
            done: 0,
            table: Table::inline(shape, Rows::default()),
            bad,
            repeated_count: 0,
            ledger,
        })
    }

    pub async fn read_all(&mut self, api: &Api, context: &LongContext) -> Outcome<()> {
        while let Some(file) = self.files.get(self.done).cloned() {
            let report = self.reporter(context);
            let go_on = |size: u64| report(0, size as f64 / file.size.max(1) as f64);
            let content = match download(api, &file, go_on).await {
                Err(failure) if &*failure.code == "NOT_FOUND" => {
                    context.save(&None::<Self>).await?;
                    return Err(Failure::retry(
                        "EVENT_LOG_REPLACED",
                        format!("{} was replaced meanwhile.", file.name()),
                    ));
                }
                content => content?,
            };
            if context.is_stopped() {
                return Err(Failure::retry("STOPPING", "The step was stopped."));
            }
            let log = Log::open(content, &file)?;
            let unknown = log.unknown_to(&self.table.shape);
            if !unknown.is_empty() {
                // Salesforce's list of columns was not this file's, and the rows so far are too narrow.
                let mut shape = self.table.shape.clone();
                unknown.iter().for_each(|name| columns::add(&mut shape, name, ""));
                let was_first = self.done == 0;
                *self = Self::begin(std::mem::take(&mut self.files), shape, context).await?;
                if !was_first {
                    continue;
                }
            }
            self.take(log, &file, context).await?;
            context.save(self).await?;
        }
        Ok(())
    }

    pub async fn finish(self, context: &LongContext) -> Outcome<Events> {
        let Self { files, table, bad, repeated_count, ledger, .. } = self;
        ledger.keep(context, table.shape.origin.as_deref().unwrap_or_default(), &files[0].event_type).await?;
        if repeated_count > 0 {
            let late = table.row_count - repeated_count;
            context.note(format!("Of these events, {repeated_count} were read before and {late} are new."));
        }
        let failed = BadRows::resume(&context.files, bad).finish().await?;
        Ok(Events { row_count: table.row_count, table, repeated_count, failed })
    }

    async fn take(&mut self, mut log: Log, file: &LogFile, context: &LongContext) -> Outcome<()> {
        let (folder, report) = (&context.files, self.reporter(context));
        // An hourly file is never replaced.
        let is_daily = file.interval == Interval::Daily;
        let earlier = self.ledger.earlier(folder, file).await?;
        let (log, (numbers, prints)) =
            blocking(move || log.number(earlier, |share| report(1, share)).map(|numbered| (log, numbered)))
                .await?;
        let mut converter = Converter::new(log, numbers, self.table.shape.clone(), file);
        let mut table = TableWriter::resume(folder, self.table.clone());
        let (mut bad, report) = (BadRows::resume(folder, self.bad.clone()), self.reporter(context));
        loop {
            let batch;
            (converter, batch) =
                blocking(move || converter.next_batch(u64::MAX).map(|batch| (converter, batch))).await?;
            table.append(batch.rows).await?;
            bad.append(batch.bad).await?;
            self.repeated_count += batch.repeated_count;
            report(2, batch.share_read);
            if batch.is_last {
                break;
            }
        }
        if is_daily {
            self.ledger.enter(folder, file, prints).await?;
        }
        (self.table, self.bad, self.done) =
            (table.checkpoint().await?, bad.checkpoint().await?, self.done + 1);
        Ok(())
    }

    /// Takes the stage of the present file and the share of it that is done, and says whether to go on.
    fn reporter(&self, context: &LongContext) -> impl Fn(u8, f64) -> bool + Send + Sync + use<> {
        let bytes = |files: &[LogFile]| files.iter().map(|file| file.size.max(1) as f64).sum::<f64>();
        let (before, own, all) =
            (bytes(&self.files[..self.done]), bytes(&self.files[self.done..=self.done]), bytes(&self.files));
        let (context, name) = (context.clone(), self.files[self.done].name());
        move |stage, share| {
            let done = before + own * (f64::from(stage) + share.min(1.0)) / STAGES;
            let doing = if stage == 0 { "Downloading" } else { "Converting" };
            context.progress(format!("{doing} {name}"), (100.0 * done / all) as u64, Some(100), "%");
            !context.is_stopped()
        }
    }
}
