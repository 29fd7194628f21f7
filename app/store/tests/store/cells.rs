use leadwire_store::*;

use crate::support::*;

on_both_databases!(a_cell_lasts_until_it_expires_or_its_chain_is_gone);

async fn a_cell_lasts_until_it_expires_or_its_chain_is_gone(store: Store) {
    let alone = add_run(&store, finished(RunStatus::Succeeded)).await;
    let first = add_run(&store, finished(RunStatus::Failed)).await;
    add_rerun(&store, stored(&store, first).await.row, finished(RunStatus::Failed)).await;
    let limits =
        [(None, None), (Some(now_ms() + DAY), None), (None, Some(alone.run_id)), (None, Some(first.run_id))];
    let cells = limits.map(|(expires_at, root_id)| Cell { value: Some("1".into()), expires_at, root_id });
    let keys = ["for good", "for a day", "of a run", "of a chain"];
    let keys = keys.map(|key| CellKey { zap_id: ZAP, kind: "test", key: key.into() }).to_vec();

    let written = cells.clone();
    store.change_cells(keys.clone(), move |cells| cells.clone_from_slice(&written)).await.unwrap();
    assert_eq!(store.change_cells(keys, |cells| cells.to_vec()).await.unwrap(), cells);

    store.prune(now_ms() + 2 * DAY, DAY).await.unwrap();
    let left = store.cells(ZAP, "test", "", "", 10).await.unwrap();
    assert_eq!(left.into_iter().map(|row| row.key).collect::<Vec<_>>(), ["for good", "of a chain"]);
}
