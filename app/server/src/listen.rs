//! Connections: no client, however slow, keeps one for ever or holds up a shutdown.

use std::{
    convert::Infallible,
    net::SocketAddr,
    pin::pin,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use axum::{Router, extract::ConnectInfo, http::Request, serve::Listener};
use hyper::{
    body::Incoming,
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io,
    net::{TcpListener, TcpStream},
    task::JoinSet,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use crate::{App, hooks, router};

/// The wait for a request's headers. It outlasts the minute for which proxies keep an idle connection.
const IDLE_LIMIT: Duration = Duration::from_secs(75);
/// A connection that begins no request for this long has a client that does not read its answer.
const STALL_LIMIT: Duration = Duration::from_secs(300);
const LINGER_LIMIT: Duration = Duration::from_secs(10);
const SHUTDOWN_LIMIT: Duration = Duration::from_secs(5);

pub async fn serve(app: App, mut listener: TcpListener, shutdown: impl Future<Output = ()>) {
    let router = router::new(app.clone());
    let stopping = CancellationToken::new();
    let mut connections = JoinSet::new();
    let mut shutdown = pin!(shutdown);
    loop {
        tokio::select! {
            (stream, peer) = Listener::accept(&mut listener) => {
                connections.spawn(converse(app.clone(), router.clone(), stream, peer, stopping.child_token()));
            }
            Some(_) = connections.join_next() => {}
            () = &mut shutdown => break,
        }
    }
    drop(listener);
    stopping.cancel();
    let drained = async { while connections.join_next().await.is_some() {} };
    if timeout(SHUTDOWN_LIMIT, drained).await.is_err() {
        tracing::warn!(connections = connections.len(), "closing connections whose requests did not finish");
        connections.shutdown().await;
    }
}

async fn converse(
    app: App,
    router: Router,
    mut stream: TcpStream,
    peer: SocketAddr,
    stop: CancellationToken,
) {
    // This fails only on a connection that has already gone.
    let _ = stream.set_nodelay(true);
    let (app, router, active) = (&app, &TowerToHyperService::new(router), &AtomicBool::new(false));
    let service = service_fn(move |mut request: Request<Incoming>| async move {
        active.store(true, Relaxed);
        if request.uri().path().starts_with(hooks::PREFIX) {
            return Ok::<_, Infallible>(hooks::handle(app, request).await);
        }
        request.extensions_mut().insert(ConnectInfo(peer));
        router.call(request).await
    });
    {
        let mut builder = http1::Builder::new();
        // With `half_close`, a request is carried through even if its sender does not wait for the answer.
        builder.timer(TokioTimer::new()).header_read_timeout(IDLE_LIMIT).half_close(true);
        let mut connection = pin!(builder.serve_connection(TokioIo::new(&mut stream), service));
        tokio::select! {
            biased;
            _ = &mut connection => {}
            () = stalled(active) => return,
            () = stop.cancelled() => {
                connection.as_mut().graceful_shutdown();
                let _ = connection.await;
            }
        }
    }
    // Closing on unread bytes resets the connection, and a client that is still sending would lose our refusal.
    let mut sink = io::sink();
    stop.run_until_cancelled(timeout(LINGER_LIMIT, io::copy(&mut stream, &mut sink))).await;
}

async fn stalled(active: &AtomicBool) {
    loop {
        sleep(STALL_LIMIT).await;
        if !active.swap(false, Relaxed) {
            return;
        }
    }
}
