use std::sync::mpsc;

use leadwire_store::*;

use crate::support::*;

on_both_databases!(
    of_runs_that_join_a_line_at_once_only_one_goes_on,
    a_lane_hands_out_due_runs_oldest_first,
    recovery_takes_back_leases_and_fences_their_holders,
    runs_with_one_order_key_go_in_turn,
    a_cancelled_run_keeps_the_result_of_the_step_under_way,
);

fn parked(wake_at: i64) -> State {
    State::Parked { lane: "crm".into(), wake_at, status: RunStatus::Waiting, reason: None }
}

async fn a_lane_hands_out_due_runs_oldest_first(store: Store) {
    let (announce, wakes) = mpsc::channel();
    store.on_wake(move |wake| announce.send(wake).unwrap());
    let later = now_ms() + DAY;
    let (third, second) = (add_run(&store, parked(later)).await, add_run(&store, parked(20)).await);
    let first = add_run(&store, parked(10)).await;
    assert_eq!(wakes.try_iter().map(|wake| wake.at).collect::<Vec<_>>(), [later, 20, 10]);

    let claim = async |max_bytes| {
        let claimed = store.claim("crm", ZAP, now_ms(), 10, max_bytes).await.unwrap();
        (claimed.leases.iter().map(|(lease, _)| lease.run_id).collect::<Vec<_>>(), claimed.next_wake)
    };
    assert_eq!(claim(1).await, (vec![first.run_id], Some(20)));
    assert_eq!(claim(1000).await, (vec![second.run_id], Some(later)));
    assert_eq!(claim(1000).await, (vec![], Some(later)));
    store.hasten("crm", ZAP).await.unwrap();
    assert_eq!(claim(1000).await, (vec![third.run_id], None));
}

async fn recovery_takes_back_leases_and_fences_their_holders(store: Store) {
    let old = add_run(&store, State::Running).await;
    add_run(&store, parked(10)).await;
    let mut lanes: Vec<_> = store.recover().await.unwrap().into_iter().map(|wake| wake.lane).collect();
    lanes.sort();
    assert_eq!(lanes, [READY_LANE, "crm"]);

    let new = claim_ready(&store).await[0];
    let page = |text: &str| Progress { page: Some((1, text.into())), ..Progress::default() };
    assert!(!store.save(old, page("stale")).await.unwrap());
    assert!(store.save(new, page("current")).await.unwrap());
    assert_eq!(stored(&store, new).await.pages, ["{}", "current"]);
}

async fn runs_with_one_order_key_go_in_turn(store: Store) {
    let take = |lease, key: &str| store.take_turn(lease, key.into(), Progress::default());
    let mut runs = Vec::new();
    for (key, has_turn) in [("ann", true), ("ann", false), ("ann", false), ("ann", false), ("bob", true)] {
        runs.push(add_run(&store, State::Running).await);
        assert_eq!(take(runs[runs.len() - 1], key).await.unwrap(), has_turn);
    }
    // The first keeps its turn through a retry.
    store.save(runs[0], to(State::ready())).await.unwrap();
    let first = claim_ready(&store).await[0];
    assert!(take(first, "ann").await.unwrap());

    assert!(store.cancel(runs[1].run_id).await.unwrap());
    assert_eq!(claim_ready(&store).await, []);
    store.save(first, Progress { release_turns: vec!["ann".into()], ..Progress::default() }).await.unwrap();
    for next in &runs[2..4] {
        let [lease] = claim_ready(&store).await[..] else { panic!("one run is woken") };
        assert_eq!(lease.run_id, next.run_id);
        assert!(take(lease, "ann").await.unwrap());
        store.save(lease, to(finished(RunStatus::Failed))).await.unwrap();
    }
}

async fn a_cancelled_run_keeps_the_result_of_the_step_under_way(store: Store) {
    let lease = add_run(&store, State::Running).await;
    assert!(store.cancel(lease.run_id).await.unwrap());
    let result =
        Progress { page: Some((1, "result".into())), claims: vec!["org/1".into()], ..Progress::default() };
    assert!(!store.save(lease, result).await.unwrap());

    let run = stored(&store, lease).await;
    assert_eq!((run.row.status, run.pages.len()), (RunStatus::Cancelled, 2));
    assert_eq!(store.taken_claims(&["org/1".into(), "org/2".into()]).await.unwrap(), ["org/1".into()].into());
    assert!(!store.cancel(lease.run_id).await.unwrap());
}

async fn of_runs_that_join_a_line_at_once_only_one_goes_on(store: Store) {
    for round in 0..25 {
        let leases = [add_run(&store, State::Running).await, add_run(&store, State::Running).await];
        let start = std::sync::Barrier::new(leases.len());
        let join = |lease| {
            start.wait();
            store.take_turn(lease, format!("key {round}"), Progress::default())
        };
        let [first, second] = std::thread::scope(|scope| {
            leases.map(|lease| scope.spawn(move || join(lease))).map(|thread| thread.join().unwrap())
        });
        assert_ne!(first.await.unwrap(), second.await.unwrap());
    }
}
