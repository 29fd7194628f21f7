//! Showing a question and taking its answer, by its link or in the dashboard.

use jiff::Timestamp;
use leadwire_store::{ApprovalRow, RunRow, now_ms};

use super::Request;
use crate::{
    Answering, ApprovalAnswer, ApprovalStatus, ApprovalView, Decision, Engine, Error, Result, digest,
    journal::short_label, timestamp, to_json,
};

const MAX_COMMENT_CHARS: usize = 2000;

impl ApprovalAnswer {
    pub(crate) fn now(decision: Decision, by: Option<String>, comment: Option<String>) -> Self {
        let filled =
            |text: Option<String>| text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
        Self {
            decision,
            by: filled(by).map(|by| short_label(&by)),
            comment: filled(comment),
            at: Timestamp::now(),
        }
    }
}

impl Engine {
    /// The question behind a link. Looking changes nothing.
    pub async fn approval(&self, secret: &str) -> Result<ApprovalView> {
        self.approval_view(self.linked(secret).await?).await
    }

    pub async fn answer_approval(
        &self,
        secret: &str,
        approved: bool,
        by: Option<String>,
        comment: Option<String>,
    ) -> Result<ApprovalView> {
        let asked = self.linked(secret).await?;
        self.decide(asked, approved, by, comment).await?;
        self.approval(secret).await
    }

    /// Answers a run's question: the one that is named, or else its oldest. Gives whether it has one.
    pub(crate) async fn answer_run(
        &self,
        run_id: i64,
        approved: bool,
        Answering { approval, by, comment }: Answering,
    ) -> Result<bool> {
        let asked = match approval {
            Some(id) => self.store.approval(&id).await?.filter(|asked| asked.run_id == run_id),
            None => self.store.open_approval(run_id).await?,
        };
        let Some(asked) = asked else { return Ok(false) };
        self.decide(asked, approved, by.or_else(|| Some("An admin".into())), comment).await.map(|()| true)
    }

    pub(crate) async fn open_approval(&self, run: &RunRow) -> Result<Option<ApprovalView>> {
        if run.status.is_finished() {
            return Ok(None);
        }
        match self.store.open_approval(run.id).await? {
            Some(asked) => Ok(Some(self.approval_view(asked).await?)),
            None => Ok(None),
        }
    }

    pub(super) fn approval_secret(&self, effect_key: &str) -> String {
        self.config.secret_key.token(&format!("approval/{effect_key}"))
    }

    /// The secret follows `#`, so that it reaches no log.
    pub(super) fn approval_page(&self, secret: &str) -> String {
        format!("{}/approve#{secret}", self.config.public_url)
    }

    async fn linked(&self, secret: &str) -> Result<ApprovalRow> {
        self.store.approval(&digest(secret.trim())).await?.ok_or_else(|| {
            Error::NotFound(
                "This link leads to no request. It may be incomplete, very old, or from a test.".into(),
            )
        })
    }

    async fn decide(
        &self,
        asked: ApprovalRow,
        approved: bool,
        by: Option<String>,
        comment: Option<String>,
    ) -> Result<()> {
        if comment.as_ref().is_some_and(|comment| comment.chars().count() > MAX_COMMENT_CHARS) {
            return Err(Error::invalid("/comment", "A comment can have 2,000 characters at most."));
        }
        let decision = if approved { Decision::Approved } else { Decision::Rejected };
        if self.store.decide(&asked, to_json(&ApprovalAnswer::now(decision, by, comment))).await? {
            return Ok(());
        }
        let latest = self.store.approval(&asked.token).await?.unwrap_or(asked);
        Err(Error::Conflict(String::from(match self.approval_view(latest).await?.status {
            ApprovalStatus::Approved => "This has been approved already.",
            ApprovalStatus::Rejected => "This has been rejected already.",
            ApprovalStatus::TimedOut => "The time to answer is up.",
            ApprovalStatus::Withdrawn | ApprovalStatus::Open => "This request has been withdrawn.",
        })))
    }

    async fn approval_view(&self, asked: ApprovalRow) -> Result<ApprovalView> {
        let (Request { key, question, details }, answer) =
            (serde_json::from_str(&asked.request)?, of(&asked)?);
        let run = self.store.rows(&[asked.run_id]).await?.pop();
        let status = match answer.as_ref().map(|answer| answer.decision) {
            Some(Decision::Approved) => ApprovalStatus::Approved,
            Some(Decision::Rejected) => ApprovalStatus::Rejected,
            Some(Decision::TimedOut) => ApprovalStatus::TimedOut,
            None if run.is_none_or(|run| run.status.is_finished()) => ApprovalStatus::Withdrawn,
            None if asked.expires_at <= now_ms() => ApprovalStatus::TimedOut,
            None => ApprovalStatus::Open,
        };
        Ok(ApprovalView {
            id: asked.token,
            url: self.approval_page(&self.approval_secret(&key)),
            question,
            details,
            status,
            expires_at: timestamp(asked.expires_at),
            answer,
        })
    }
}

pub(super) fn of(asked: &ApprovalRow) -> Result<Option<ApprovalAnswer>> {
    Ok(asked.answer.as_deref().map(serde_json::from_str).transpose()?)
}
