//! A message, before it is written for one service.

use leadwire_sdk::{
    Done, Failure, Nature, Outcome, Prepared, Preview, Repeat, Route, choices,
    expr::{is_empty, json::pointer, to_text},
    web_url,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use url::Url;

const MAX_FIELDS: usize = 30;
const MAX_LINKS: usize = 6;
/// Text this short is never cut.
const SHORTEST_CUT: usize = 100;

pub type Named = Map<String, Value>;

/// What to do when the message may or may not have been posted.
#[derive(Clone, Copy, Default, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(title = "If there is no answer", extend("x-advanced" = true, "x-choices" = choices([
    ("at_most_once", "Hold the run for a person to decide"),
    ("at_least_once", "Post it again"),
])))]
pub enum Delivery {
    #[default]
    AtMostOnce,
    AtLeastOnce,
}

#[derive(Serialize, JsonSchema)]
pub struct Posted {
    /// Whether the message was cut to fit the service's limit.
    pub shortened: bool,
}

pub struct Message {
    pub title: String,
    pub text: String,
    pub fields: Vec<(String, String)>,
    pub links: Vec<(String, Url)>,
}

pub struct Post {
    pub payload: Value,
    pub is_shortened: bool,
    message: Message,
}

impl Message {
    /// Blank fields and links are left out.
    pub fn new(title: &str, text: &str, fields: &Named, links: &Named) -> Outcome<Self> {
        let link = |(label, text): (String, String)| match web_url(&text) {
            Some(url) => Ok((label, url)),
            None => {
                let message = format!("The link “{label}” must start with https:// or http://.");
                Err(Failure::invalid(pointer("/links", &label), message)
                    .with_value(text)
                    .titled("A link is not a web address"))
            }
        };
        let links: Vec<_> =
            filled(links, "links", MAX_LINKS)?.into_iter().map(link).collect::<Outcome<_>>()?;
        let fields = filled(fields, "fields", MAX_FIELDS)?;
        let (title, text) = (title.trim().replace(char::is_control, " "), text.trim().replace("\r\n", "\n"));
        if title.is_empty() && text.is_empty() && fields.is_empty() && links.is_empty() {
            return Err(Failure::invalid("/text", "The message is empty.").titled("The message is empty"));
        }
        Ok(Self { title, text, fields, links })
    }

    /// Cuts the longest text until the payload that `write` makes has at most `max_bytes`.
    pub fn prepare(
        mut self,
        delivery: Delivery,
        max_bytes: usize,
        write: impl Fn(&Self) -> Value,
    ) -> Outcome<Prepared<Post>> {
        let mut is_shortened = false;
        self.texts().for_each(|text| is_shortened |= cut(text, max_bytes));
        let payload = loop {
            let payload = write(&self);
            if payload.to_string().len() <= max_bytes {
                break payload;
            }
            match self.texts().max_by_key(|text| text.len()).filter(|text| text.len() > SHORTEST_CUT) {
                Some(longest) => is_shortened |= cut(longest, longest.len() / 10 * 9),
                None => {
                    let message =
                        format!("The message's links and labels are over its limit of {max_bytes} bytes.");
                    return Err(
                        Failure::permanent("MESSAGE_TOO_LARGE", message).titled("The message is too large")
                    );
                }
            }
        };
        let repeat = match delivery {
            Delivery::AtMostOnce => Repeat::Once { scope: "chat".into(), intent: json!({}) },
            Delivery::AtLeastOnce => Repeat::Safe,
        };
        Ok(Prepared {
            request: Post { payload, is_shortened, message: self },
            repeat,
            call_key: String::new(),
        })
    }

    fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        [&mut self.title, &mut self.text].into_iter().chain(self.fields.iter_mut().map(|(_, value)| value))
    }
}

impl Post {
    pub fn preview(&self, service: &str) -> Preview {
        let Message { title, text, fields, links } = &self.message;
        let values = json!({
            "Title": title,
            "Message": text,
            "Fields": fields.iter().cloned().collect::<Value>(),
            "Links": links.iter().map(|(label, url)| (label, url.as_str())).collect::<Value>(),
        });
        let filled = values.as_object().into_iter().flatten().filter(|(_, value)| !is_empty(value));
        let summary =
            format!("Post a message to {service}{}", if self.is_shortened { ", cut to fit" } else { "" });
        Preview { summary, values: filled.map(|(name, value)| (name, value.clone())).collect() }
    }
}

pub fn route() -> Route {
    Route { nature: Nature::Message, noun: Some("message".into()), ..Route::default() }
}

pub fn remark(done: &Done) -> Option<String> {
    (done.output["shortened"] == true)
        .then(|| "The message was too long for the channel, so it was cut.".into())
}

fn filled(named: &Named, setting: &str, most: usize) -> Outcome<Vec<(String, String)>> {
    let pairs = named.iter().filter(|(_, value)| !is_empty(value));
    let pairs: Vec<_> =
        pairs.map(|(label, value)| (label.clone(), to_text(value).trim().to_owned())).collect();
    if pairs.len() > most {
        let message = format!("A message may have {most} {setting}, and this one has {}.", pairs.len());
        return Err(Failure::invalid(format!("/{setting}"), message));
    }
    Ok(pairs)
}

fn cut(text: &mut String, max_bytes: usize) -> bool {
    let is_long = text.len() > max_bytes;
    if is_long {
        text.truncate(text.floor_char_boundary(max_bytes - '…'.len_utf8()));
        text.push('…');
    }
    is_long
}
