//! Brings the file, from the run's folder or the web, to a scratch file that can be read more than once.

use std::{fs::File, pin::pin};

use futures_util::TryStreamExt;
use http::{Method, header::LOCATION};
use leadwire_sdk::{Direct, Failure, FailureClass, Folder, Outcome, Reference, web_url};
use tokio::io::AsyncWriteExt;
use url::Url;

use super::{ReadTable, no_scratch};

const MAX_REDIRECTS: usize = 5;
const ENDINGS: [&str; 5] = [".csv", ".tsv", ".xlsx", ".xlsm", ".xls"];

pub fn address(step: &ReadTable) -> Outcome<Option<Url>> {
    let read = |typed: &str| {
        let url = web_url(typed);
        url.ok_or_else(|| Failure::invalid("/url", "A web address begins with https:// or http://."))
    };
    step.url.as_deref().map(str::trim).filter(|typed| !typed.is_empty()).map(read).transpose()
}

pub async fn to_scratch(step: &ReadTable, direct: &Direct, folder: &Folder) -> Outcome<File> {
    let mut scratch = tokio::fs::File::from_std(tempfile::tempfile().map_err(no_scratch)?);
    if let Some(url) = address(step)? {
        let body = download(direct, url).await.map_err(|failure| failure.harmless().at("/url"))?;
        scratch.write_all(&body).await.map_err(no_scratch)?;
    } else {
        let file =
            Reference::all_in(&step.file, "read").and_then(choose).map_err(|failure| failure.at("/file"))?;
        let mut content = pin!(file.content(folder));
        while let Some(chunk) = content.try_next().await? {
            scratch.write_all(&chunk).await.map_err(no_scratch)?;
        }
    }
    scratch.flush().await.map_err(no_scratch)?;
    Ok(scratch.into_std().await)
}

/// An email may bring a logo and a brochure beside its list.
fn choose(mut files: Vec<Reference>) -> Outcome<Reference> {
    let names = |files: &[Reference]| {
        Vec::from_iter(files.iter().map(|file| format!("“{:.80}”", file.name))).join(", ")
    };
    let all = names(&files);
    if files.len() > 1 {
        files.retain(|file| ENDINGS.iter().any(|ending| file.name.to_lowercase().ends_with(ending)));
    }
    let (title, message) = match files.len() {
        1 => return Ok(files.remove(0)),
        0 if all.is_empty() => ("There is no spreadsheet", "No file came with this event.".into()),
        0 => ("There is no spreadsheet", format!("None of these is a CSV or Excel file: {all}.")),
        _ => (
            "There are several spreadsheets",
            format!("These are all spreadsheets: {}. Choose one, or loop over them.", names(&files)),
        ),
    };
    Err(Failure::permanent("NOT_ONE_SPREADSHEET", message).titled(title))
}

async fn download(Direct { http }: &Direct, mut url: Url) -> Outcome<Vec<u8>> {
    for _ in 0..=MAX_REDIRECTS {
        let reply = http.send(http.request(Method::GET, url.clone())).await?;
        let next = reply.headers.get(LOCATION).and_then(|next| url.join(next.to_str().ok()?).ok());
        let (class, advice) = match (reply.status.as_u16(), next) {
            (200, _) => return Ok(reply.body),
            (300..=399, Some(next)) => {
                url = next;
                continue;
            }
            (401 | 403, _) => {
                (FailureClass::Permanent, " If it needs a sign-in, download it with an HTTP request.")
            }
            (429, _) => (FailureClass::Throttled, ""),
            (408 | 500.., _) => (FailureClass::Retry, ""),
            _ => (FailureClass::Permanent, ""),
        };
        let message = format!("{} answered {}.{advice}", url.host_str().unwrap_or_default(), reply.status);
        let failure = Failure::new(class, &format!("HTTP_{}", reply.status.as_u16()), message);
        return Err(Failure {
            retry_after: reply.retry_after(),
            ..failure.titled("The file cannot be downloaded")
        });
    }
    Err(Failure::permanent(
        "TOO_MANY_REDIRECTS",
        format!("The address redirects more than {MAX_REDIRECTS} times."),
    ))
}
