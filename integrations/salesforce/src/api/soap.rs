//! Calls to the SOAP API, for what REST cannot do.

use leadwire_sdk::{
    Failure, Outcome,
    xml::{self, Element},
};
use quick_xml::escape::escape;
use reqwest::{Method, header::CONTENT_TYPE};

use super::{Api, Session, fault, fault::Fault};

/// An element that holds text.
pub fn element(name: &str, text: &str) -> String {
    format!("<{name}>{}</{name}>", escape(text))
}

impl Api {
    /// `headers` and `call` are XML. Gives what the reply's body holds.
    pub async fn soap(&self, headers: &str, call: &str) -> Outcome<Element> {
        let path = format!("/services/Soap/u/{}.0", self.version);
        let request = |session: &Session| {
            let envelope = format!(
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\
                 <env:Envelope xmlns:env=\"http://schemas.xmlsoap.org/soap/envelope/\" \
                 xmlns=\"urn:partner.soap.sforce.com\">\
                 <env:Header><SessionHeader>{}</SessionHeader>{headers}</env:Header>\
                 <env:Body>{call}</env:Body></env:Envelope>",
                element("sessionId", session.token())
            );
            let request = self.request(session, Method::POST, &path).header("SOAPAction", "\"\"");
            request.header(CONTENT_TYPE, "text/xml; charset=UTF-8").body(envelope)
        };
        let reply = self.exchange(request).await?;
        let parts = xml::parse(&reply.body).map(|envelope| envelope.children).unwrap_or_default();
        let body = parts.into_iter().find(|part| part.name == "Body");
        match body.and_then(|body| body.children.into_iter().next()) {
            // Every fault comes with the status 500, so only its code tells whether anything was done.
            Some(answer) if answer.name == "Fault" => {
                let code = answer.text_of("faultcode").unwrap_or_default();
                let fault = coded(code.rsplit(':').next().unwrap_or_default(), answer.text_of("faultstring"));
                Err(Failure::new(fault.class(), &fault.code, fault.explain()).titled(fault.title()))
            }
            _ if !reply.status.is_success() => Err(fault::of_call(&reply)),
            answer => answer.ok_or_else(|| {
                Failure::unknown("UNREADABLE_REPLY", "Salesforce's reply is not a SOAP message.")
            }),
        }
    }
}

/// The errors of one row's `result`.
pub fn faults(result: &Element) -> Vec<Fault> {
    let read =
        |error: &Element| coded(error.text_of("statusCode").unwrap_or_default(), error.text_of("message"));
    result.all("errors").map(read).collect()
}

fn coded(code: &str, message: Option<&str>) -> Fault {
    Fault { code: code.into(), message: message.map(String::from), ..Fault::default() }
}
