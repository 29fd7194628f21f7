//! The REST API. Each handler describes itself, and the OpenAPI document is made from them.

mod approvals;
mod catalog;
mod connections;
mod forms;
mod inbox;
mod jobs;
pub mod oauth;
mod page;
mod runs;
mod session;
mod tables;
pub mod tokens;
mod zaps;

use axum::Router;
use utoipa::{
    OpenApi as _,
    openapi::{
        Content, OpenApi, Ref, RefOr, ResponseBuilder, Responses,
        security::{ApiKey, ApiKeyValue, Http, HttpAuthScheme, SecurityScheme},
    },
};
use utoipa_axum::router::OpenApiRouter;

use crate::{App, auth, problem};

pub const PREFIX: &str = "/api/v1";

type Routes = OpenApiRouter<App>;

#[derive(utoipa::OpenApi)]
#[openapi(
    info(title = "Leadwire", description = "Zaps, connections and runs."),
    servers((url = "/api/v1")),
    security(("token" = []), ("session" = [])),
    components(schemas(problem::ApiProblem))
)]
struct Outline;

fn routes() -> Routes {
    Routes::with_openapi(Outline::openapi())
        .merge(approvals::routes())
        .merge(catalog::routes())
        .merge(forms::routes())
        .merge(connections::routes())
        .merge(inbox::routes())
        .merge(jobs::routes())
        .merge(oauth::routes())
        .merge(runs::routes())
        .merge(session::routes())
        .merge(tables::routes())
        .merge(tokens::routes())
        .merge(zaps::routes())
}

pub fn router() -> Router<App> {
    routes().into()
}

/// The OpenAPI document.
pub fn openapi() -> OpenApi {
    let mut document = routes().into_openapi();
    document.info.license = None;
    let components = document.components.get_or_insert_default();
    components.add_security_scheme("token", SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
    let cookie = ApiKey::Cookie(ApiKeyValue::new(auth::SESSION_COOKIE));
    components.add_security_scheme("session", SecurityScheme::ApiKey(cookie));

    let content = Content::new(Some(Ref::from_schema_name("ApiProblem")));
    let error = ResponseBuilder::new().description("An error.").content(problem::CONTENT_TYPE, content);
    components.responses.insert("Error".into(), error.build().into());
    for path in document.paths.paths.values_mut() {
        for operation in
            [&mut path.get, &mut path.put, &mut path.post, &mut path.delete].into_iter().flatten()
        {
            complete(&mut operation.responses);
        }
    }
    document
}

/// OpenAPI wants each response described, and any operation may fail.
fn complete(Responses { responses, .. }: &mut Responses) {
    for response in responses.values_mut() {
        if let RefOr::T(response) = response {
            response.description = "Done.".into();
        }
    }
    responses.insert("default".into(), Ref::from_response_name("Error").into());
}

#[cfg(test)]
mod tests {
    use std::{env, fs};

    #[test]
    fn the_published_document_is_current() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/openapi.json");
        let current = super::openapi().to_pretty_json().unwrap() + "\n";
        if env::var_os("UPDATE_SNAPSHOTS").is_some() {
            fs::write(path, &current).unwrap();
        }
        let published = fs::read_to_string(path).unwrap();
        assert!(published == current, "docs/openapi.json is stale: run this test with UPDATE_SNAPSHOTS=1");
    }
}
