//! The server. It drives hyper itself, because some faults are a connection cut without a reply.

mod actions;
mod assertion;
mod authorize;
mod bulk_ingest;
mod bulk_query;
mod call;
mod collections;
mod cometd;
mod composite;
mod control;
mod dataflows;
mod dataset_control;
mod datasets;
mod deleted;
mod event_control;
mod files;
mod gate;
mod metadata;
mod oauth;
mod query;
mod records;
mod route;
mod soap;
mod token;
mod ui_api;

use std::io;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request};
use axum::http::{HeaderValue, header};
use axum::middleware::from_fn_with_state;
use axum::response::Response;
use axum::routing::{any, get, post};
use axum::serve::Listener;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use jiff::Timestamp;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

use crate::{PracticeOrg, pages};

const MAX_BODY_BYTES: usize = 50 << 20;

/// Marks a response that is never sent: its connection is closed instead.
#[derive(Clone)]
struct Cut;

fn cut() -> Response {
    let mut response = Response::default();
    response.extensions_mut().insert(Cut);
    response
}

pub async fn serve(org: PracticeOrg, mut listener: TcpListener) -> io::Result<()> {
    let own_host = HeaderValue::try_from(listener.local_addr()?.to_string()).map_err(io::Error::other)?;
    let router = router(&org);
    let mut connections = JoinSet::new();
    loop {
        let (stream, _) = Listener::accept(&mut listener).await;
        while connections.try_join_next().is_some() {}
        connections.spawn(converse(org.clone(), router.clone(), own_host.clone(), stream));
    }
}

fn router(org: &PracticeOrg) -> Router {
    oauth::routes()
        .merge(cometd::routes())
        .route("/services/data", get(metadata::versions))
        .route("/services/data/", get(metadata::versions))
        .route("/services/data/{*rest}", any(gate::api))
        .route("/services/Soap/u/{version}", post(soap::call))
        .route_layer(from_fn_with_state(org.clone(), gate::edge))
        .nest("/practice", control::routes().merge(dataset_control::routes()))
        .nest("/practice/events", event_control::routes())
        .merge(pages::routes())
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(org.clone())
}

async fn converse(
    org: PracticeOrg,
    router: Router,
    own_host: HeaderValue,
    stream: TcpStream,
) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let router = TowerToHyperService::new(router);
    let service = service_fn(|mut request: Request<Incoming>| {
        request.headers_mut().entry(header::HOST).or_insert_with(|| own_host.clone());
        let (org, answer) = (org.clone(), router.call(request));
        async move {
            let Ok(mut response) = answer.await;
            if response.extensions().get::<Cut>().is_some() {
                return Err(io::Error::from(io::ErrorKind::ConnectionAborted));
            }
            response.headers_mut().insert(header::DATE, http_date(org.state.lock().now()));
            Ok(response)
        }
    });
    // With `half_close`, a request that arrived whole is handled even if its sender has hung up.
    let connection = http1::Builder::new().half_close(true).serve_connection(TokioIo::new(stream), service);
    connection.await.map_err(io::Error::other)
}

fn http_date(time: Timestamp) -> HeaderValue {
    time.strftime("%a, %d %b %Y %H:%M:%S GMT").to_string().try_into().expect("dates are ASCII")
}
