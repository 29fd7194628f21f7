use leadwire_store::*;

use crate::support::*;

on_both_databases!(
    notes_last_until_the_cursor_passes_them_or_leaves,
    a_write_is_filed_with_its_runs_progress
);

async fn notes_last_until_the_cursor_passes_them_or_leaves(store: Store) {
    let note =
        |key: &str, value: &str, until| NoteRow { zap_id: ZAP, key: key.into(), value: value.into(), until };
    let moved = |place: &str, from, notes| Intake {
        cursor: Some(CursorMove {
            place: place.into(),
            position: "0".into(),
            rescan_from: Some(from),
            notes,
        }),
        ..intake(Vec::new())
    };
    let kept = async || {
        let notes = store.notes(ZAP, &["a", "b", "c", "d"].map(String::from)).await.unwrap();
        let mut values: Vec<_> = notes.into_iter().map(|note| note.value).collect();
        values.sort();
        values
    };
    store.cursor(ZAP, "leads").await.unwrap();
    let first = vec![note("a", "a1", Some(10)), note("b", "b1", Some(10)), note("c", "c1", None)];
    store.accept(moved("leads", 10, first)).await.unwrap();
    store.accept(moved("cases", 99, vec![note("d", "d1", None)])).await.unwrap();
    assert_eq!(kept().await, ["a1", "b1", "c1"]);

    store.accept(moved("leads", 11, vec![note("b", "b2", Some(20))])).await.unwrap();
    store.cursor(ZAP, "leads").await.unwrap();
    assert_eq!(kept().await, ["b2", "c1"]);
    store.cursor(ZAP, "cases").await.unwrap();
    assert!(kept().await.is_empty());
}

async fn a_write_is_filed_with_its_runs_progress(store: Store) {
    let elsewhere = State::Parked {
        lane: "https://example.com".into(),
        wake_at: 0,
        status: RunStatus::Waiting,
        reason: None,
    };
    add_run(&store, elsewhere).await;
    add_run(&store, State::Held { hold: Hold::Flood, reason: String::new() }).await;
    let lease = add_run(&store, State::Running).await;
    assert_eq!(store.oldest_under_way(ZAP, "crm").await.unwrap(), Some(lease.run_id));

    let (id, run_id) = (store.next_id(), lease.run_id);
    let write = OwnWriteRow { id, zap_id: ZAP, record: "A".into(), run_id, created: true, sent: "{}".into() };
    store
        .save(lease, Progress { wrote: vec![write.clone()], ..to(finished(RunStatus::Succeeded)) })
        .await
        .unwrap();
    assert_eq!(store.oldest_under_way(ZAP, "crm").await.unwrap(), None);
    assert_eq!(store.own_writes(ZAP, &["A".into(), "B".into()]).await.unwrap(), [write]);

    store.prune(now_ms() + 2 * DAY, DAY).await.unwrap();
    assert!(store.own_writes(ZAP, &["A".into()]).await.unwrap().is_empty());
}
