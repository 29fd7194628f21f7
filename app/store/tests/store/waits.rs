use leadwire_store::*;

use crate::support::*;

on_both_databases!(
    an_answer_that_comes_before_the_run_sleeps_still_wakes_it,
    runs_that_fill_digests_at_once_share_out_every_entry,
    pruning_a_run_takes_its_question_with_it,
);

async fn ask(store: &Store, lease: Lease) -> ApprovalRow {
    let row = ApprovalRow {
        token: "token".into(),
        run_id: lease.run_id,
        asked_at: now_ms(),
        request: "{}".into(),
        expires_at: now_ms() + DAY,
        answer: None,
    };
    store.ask(row.clone()).await.unwrap();
    row
}

async fn an_answer_that_comes_before_the_run_sleeps_still_wakes_it(store: Store) {
    let lease = add_run(&store, State::Running).await;
    let asked = ask(&store, lease).await;
    assert!(store.decide(&asked, "yes".into()).await.unwrap());
    assert_eq!(store.expire(&asked.token, "too late").await.unwrap(), 0);

    let asleep =
        State::Asleep { until: Some(asked.expires_at), hold: Some(Hold::Approval), reason: "?".into() };
    store.save(lease, to(asleep)).await.unwrap();
    assert_eq!(status(&store, lease).await, RunStatus::Queued);
}

async fn runs_that_fill_digests_at_once_share_out_every_entry(store: Store) {
    let mut parts = Vec::new();
    for number in 0..7 {
        parts.push(Contribution {
            key: number.to_string(),
            digest: "leads".into(),
            run_id: add_run(&store, State::Running).await.run_id,
            entry: number.to_string(),
            count: Some(3),
            is_due: false,
            turn: String::new(),
        });
    }
    // Each asks twice, as after a crash.
    let asked: Vec<_> = parts.iter().chain(&parts).map(|part| store.gather(part.clone())).collect();
    let mut outcomes = Vec::new();
    for answer in asked {
        outcomes.push(match answer.await.unwrap() {
            Gathered::Carries { batch } => store.digest_entries(batch).await.unwrap().concat(),
            Gathered::Handed { .. } => "handed".into(),
            other => format!("{other:?}"),
        });
    }
    assert_eq!(outcomes[7..], ["handed", "handed", "012", "handed", "handed", "345", "Waiting"]);
}

async fn pruning_a_run_takes_its_question_with_it(store: Store) {
    let lease = add_run(&store, State::Running).await;
    let asked = ask(&store, lease).await;
    store.save(lease, to(State::cancelled())).await.unwrap();
    assert!(!store.decide(&asked, "yes".into()).await.unwrap());
    store.prune(now_ms() + DAY, 0).await.unwrap();
    assert_eq!(store.approval(&asked.token).await.unwrap(), None);
}
