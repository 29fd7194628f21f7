use leadwire_store::*;

use crate::support::*;

on_both_databases!(
    an_undecided_intent_is_never_sent_again,
    a_cancelled_run_sends_nothing,
    a_verdict_wakes_its_run_whichever_comes_first,
    a_second_sending_keeps_the_first_for_one_more_look,
    a_run_has_one_rerun_which_takes_over_its_intents,
);

async fn intend(store: &Store, lease: Lease, key: &str) -> bool {
    let intent = NewIntent {
        lease,
        key: key.into(),
        scope: "leads".into(),
        step: "lead".into(),
        action: "create".into(),
        connection: None,
        intent: "{}".into(),
    };
    store.intend(vec![intent]).await.unwrap()[0]
}

fn finding(key: &str, state: IntentState) -> Finding {
    Finding {
        key: key.into(),
        state: Some(state),
        detail: None,
        claim: None,
        flag: Some(("Late.".into(), cause("late"))),
    }
}

fn awaiting() -> Progress {
    to(State::Blocked { reason: String::new() })
}

async fn an_undecided_intent_is_never_sent_again(store: Store) {
    let lease = add_run(&store, State::Running).await;
    assert!(intend(&store, lease, "a").await);
    assert!(!intend(&store, lease, "a").await);
    assert_eq!(store.undecided_scopes().await.unwrap(), ["leads"]);
    store.save(lease, Progress { close_intents: vec!["a".into()], ..Progress::default() }).await.unwrap();
    assert!(intend(&store, lease, "a").await);
}

async fn a_cancelled_run_sends_nothing(store: Store) {
    let lease = add_run(&store, State::Running).await;
    store.cancel(lease.run_id).await.unwrap();
    assert!(!intend(&store, lease, "a").await);
}

async fn a_verdict_wakes_its_run_whichever_comes_first(store: Store) {
    let (early, late) = (add_run(&store, State::Running).await, add_run(&store, State::Running).await);
    assert!(intend(&store, early, "early").await && intend(&store, late, "late").await);
    store.save(early, awaiting()).await.unwrap();
    assert_eq!(status(&store, early).await, RunStatus::Waiting);
    store.conclude(["early", "late"].map(|key| finding(key, IntentState::Applied)).into()).await.unwrap();
    store.save(late, awaiting()).await.unwrap();
    assert_eq!(claim_ready(&store).await.len(), 2);
    assert_eq!(stored(&store, early).await.row.flag, None);
}

async fn a_second_sending_keeps_the_first_for_one_more_look(store: Store) {
    let lease = add_run(&store, State::Running).await;
    intend(&store, lease, "a").await;
    store.conclude(vec![finding("a", IntentState::NotApplied)]).await.unwrap();
    assert!(intend(&store, lease, "a").await);
    store
        .save(lease, Progress { close_intents: vec!["a".into()], ..to(finished(RunStatus::Succeeded)) })
        .await
        .unwrap();

    let [first] = &store.undecided_intents("leads").await.unwrap()[..] else { panic!("one intent stays") };
    assert_eq!(first.state, IntentState::Superseded);
    store.conclude(vec![Finding { state: None, ..finding(&first.key, first.state) }]).await.unwrap();
    assert_eq!(all_ids(&store, RunFilter { flagged: true, ..RunFilter::default() }).await, [lease.run_id]);
    assert!(store.undecided_scopes().await.unwrap().is_empty());
}

async fn a_run_has_one_rerun_which_takes_over_its_intents(store: Store) {
    let lease = add_run(&store, State::Running).await;
    intend(&store, lease, "a").await;
    store.save(lease, to(State::cancelled())).await.unwrap();
    let parent = stored(&store, lease).await.row;
    let rerun = || add_rerun(&store, parent.clone(), State::ready());
    let (id, again) = tokio::join!(rerun(), rerun());
    assert_eq!(again, id);

    let child = store.load(&[id]).await.unwrap().remove(0);
    assert_eq!((child.row.root_id, child.row.rerun_of, child.intents.len()), (parent.id, Some(parent.id), 1));
}
