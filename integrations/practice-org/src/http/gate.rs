//! What stands between a request and the org: size, outages, sessions, limits and lost calls.

use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{self, Request};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Response};

use super::call::Call;
use super::{cut, metadata, oauth};
use crate::fault::{Fault, Outcome};
use crate::state::State;
use crate::{Down, PracticeOrg};

/// For the URI and the headers together.
const MAX_HEAD_BYTES: usize = 16_384;

/// Salesforce's edge, which answers in HTML.
pub async fn edge(
    extract::State(org): extract::State<PracticeOrg>,
    request: Request,
    next: Next,
) -> Response {
    let down = org.state.lock().switches.down;
    let uri = request.uri().to_string().len();
    let lines =
        request.headers().iter().map(|(name, value)| name.as_str().len() + value.len() + ": \r\n".len());
    let status = match down {
        Some(Down::Drop) => return cut(),
        Some(Down::Html) => StatusCode::SERVICE_UNAVAILABLE,
        None if uri > MAX_HEAD_BYTES => StatusCode::URI_TOO_LONG,
        None if uri + lines.sum::<usize>() > MAX_HEAD_BYTES => StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE,
        None => return next.run(request).await,
    };
    // Closing on an unread body could reset the connection before the client has read the page.
    let _ = axum::body::to_bytes(request.into_body(), super::MAX_BODY_BYTES).await;
    (status, Html(format!("<html><head><title>Error</title></head><body><h1>{status}</h1></body></html>")))
        .into_response()
}

enum Fate {
    Answered,
    ReplyLost,
    RequestLost,
}

pub async fn api(
    extract::State(org): extract::State<PracticeOrg>,
    head: Parts,
    body: Bytes,
) -> Outcome<Response> {
    let (call, fate, slow, late) = {
        let mut state = org.state.lock();
        let mut call = Call::read(head, body, state.viewer())?;
        let fate = admit(&mut state, &mut call)?;
        let [slow, late] = [state.switches.slow_ms, state.switches.late_commit_ms].map(Duration::from_millis);
        (call, fate, slow, late)
    };
    // A task of its own, so that the call is carried out whatever becomes of its connection.
    let carry_out = |delay: Duration| {
        tokio::spawn(async move {
            if !delay.is_zero() {
                tokio::time::sleep(delay).await;
            }
            answer(&mut org.state.lock(), &call)
        })
    };
    match fate {
        Fate::Answered => return carry_out(slow).await.map_err(crashed),
        Fate::ReplyLost if late.is_zero() => drop(carry_out(slow).await),
        Fate::ReplyLost => drop(carry_out(slow + late)),
        Fate::RequestLost => {}
    }
    Ok(cut())
}

fn crashed(error: tokio::task::JoinError) -> Fault {
    Fault::request("UNKNOWN_EXCEPTION", error.to_string()).with_status(StatusCode::INTERNAL_SERVER_ERROR)
}

fn admit(state: &mut State, call: &mut Call) -> Outcome<Fate> {
    if !oauth::is_signed_in(state, &call.head.headers) {
        state.stats.refused_sessions += 1;
        let fault = Fault::request("INVALID_SESSION_ID", "Session expired or invalid");
        return Err(fault.with_status(StatusCode::UNAUTHORIZED));
    }
    oauth::check_api_access(state)?;
    let State { switches, stats, since_lost_request, since_lost_reply, .. } = state;
    if switches.daily_limit.is_some_and(|limit| stats.total >= limit) {
        let fault = Fault::request("REQUEST_LIMIT_EXCEEDED", "TotalRequests Limit exceeded.");
        return Err(fault.with_status(StatusCode::FORBIDDEN));
    }
    let route = call.route();
    let is_write = route.is_write();
    if is_write && strikes(&mut switches.lose_next_requests, switches.lose_request_every, since_lost_request)
    {
        stats.lost_requests += 1;
        return Ok(Fate::RequestLost);
    }
    stats.count(route.kind());
    call.locked = is_write && count_down(&mut switches.lock_next_writes);
    if is_write && strikes(&mut switches.lose_next_replies, switches.lose_reply_every, since_lost_reply) {
        stats.lost_replies += 1;
        return Ok(Fate::ReplyLost);
    }
    Ok(Fate::Answered)
}

/// Whether this write is one of the `next` few, or the nth `since` the last that was hit.
fn strikes(next: &mut u64, every: u64, since: &mut u64) -> bool {
    *since += 1;
    let hit = count_down(next) || *since == every;
    if hit {
        *since = 0;
    }
    hit
}

pub fn count_down(left: &mut u64) -> bool {
    let any_left = *left > 0;
    *left = left.saturating_sub(1);
    any_left
}

fn answer(state: &mut State, call: &Call) -> Response {
    crate::datasets::work(state);
    let mut response = call.route().handle(state, call).into_response();
    let usage = format!("api-usage={}/{}", state.stats.total, metadata::daily_limit(state));
    response.headers_mut().insert("sforce-limit-info", HeaderValue::try_from(usage).expect("ASCII"));
    response
}
