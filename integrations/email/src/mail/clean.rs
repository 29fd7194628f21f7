//! What the writer wrote, without the mail that it quotes and without a signature. In doubt, text is kept.

use super::{
    Person, forward,
    lines::{Line, of_text, to_text},
};

/// A signature has at most this many lines, and a legal notice below it is not counted.
const SIGNATURE_LINES: usize = 12;

pub(super) fn text(text: &str, subject: &str, writer: Option<&Person>) -> String {
    let all = of_text(text);
    let mut lines = without_quotes(&all, subject);
    // At the very top it is a banner, and the message comes below it.
    let top = lines.iter().position(|line| !is_blank(line)).unwrap_or_default();
    lines.truncate((top + 1..lines.len()).find(|&at| starts_footer(&lines[at])).unwrap_or(lines.len()));
    lines.truncate(signature(&lines, writer).unwrap_or(lines.len()));
    lines.dedup_by(|line, above| is_blank(line) && is_blank(above));
    let rule = |line: &Line| pattern!(r"^\s*([-_=*]{2,})?\s*$").is_match(&line.text);
    lines.truncate(lines.iter().rposition(|line| !rule(line)).map_or(0, |last| last + 1));
    lines.iter_mut().for_each(|line| line.text.truncate(line.text.trim_end().len()));
    to_text(&lines)
}

fn is_blank(line: &Line) -> bool {
    line.text.trim().is_empty()
}

fn is_quoted(line: &Line) -> bool {
    line.text.starts_with('>')
}

/// Answers between and below quoted lines are kept.
fn without_quotes(lines: &[Line], subject: &str) -> Vec<Line> {
    let (own, rest) = lines.split_at(forward::split(lines, subject).own.len());
    let quote = forward::attribution(rest).map(|length| &rest[length..]);
    // A quote without marks runs to the end.
    let marked = quote.filter(|quote| quote.iter().find(|line| !is_blank(line)).is_some_and(is_quoted));
    // In a form's email, “> 100 seats” is an answer.
    let is_reply = quote.is_some() || forward::is_reply(subject);
    own.iter()
        .chain(marked.unwrap_or_default())
        .filter(|line| !(is_reply && is_quoted(line)))
        .cloned()
        .collect()
}

fn starts_footer(line: &Line) -> bool {
    pattern!(
        "(?i)^(-- $|(sent from (my|outlook|yahoo mail|mail for)|get outlook for|envoyé de mon|enviado desde mi) \
         [\\w ]{1,25}(<.*>)?$|von meinem .{1,25} gesendet$|confidentiality notice\\b\
         |this (e-?mail|message)\\b.{0,60}\\b(is|are|may (be|contain)|contains) (strictly )?(confidential|privileged))"
    )
    .is_match(&line.text)
}

pub(super) fn is_sign_off(text: &str) -> bool {
    pattern!(
        "(?i)^((best|kind|warm|with best) )?(regards|wishes|best|thanks|thank you|many thanks|cheers|sincerely\
         |yours sincerely|(viele|beste) grüße|mit freundlichen grüßen|cordialement|saludos|met vriendelijke groet)[,.!]?$"
    )
    .is_match(text)
}

/// Where a sign-off, a `--` or the writer's name is followed by nothing but a signature's kind of lines.
fn signature(lines: &[Line], writer: Option<&Person>) -> Option<usize> {
    let name = writer.and_then(|writer| writer.name.as_deref());
    let first = lines.iter().position(|line| !is_blank(line))?;
    let upwards = lines.iter().enumerate().skip(first + 1).rev().filter(|(_, line)| !is_blank(line));
    let block = upwards.take(SIGNATURE_LINES).take_while(|(_, line)| !is_prose(line.text.trim()));
    let starts = block.filter(|&(at, line)| {
        let text = line.text.trim();
        text == "--" || is_sign_off(text) || (Some(text) == name && follows_sentence(&lines[..at]))
    });
    starts.last().map(|(at, _)| at)
}

fn follows_sentence(above: &[Line]) -> bool {
    above
        .iter()
        .rfind(|line| !is_blank(line))
        .is_some_and(|line| line.text.trim_end().ends_with(['.', '!', '?']))
}

/// More of a form, such as `Seats: 40`. A signature labels only the ways to reach someone.
fn is_answer(text: &str) -> bool {
    let contact =
        pattern!(r"(?i)^.{1,2}$|phone|tel|mob|cell|fax|office|direct|mail|web|address|linkedin|https?$");
    text.split_once(':').is_some_and(|(label, _)| !contact.is_match(label))
}

/// A sentence, an answer or a postscript, rather than a name, a title or an address.
fn is_prose(text: &str) -> bool {
    let words = text.split_whitespace().filter(|word| word.starts_with(char::is_lowercase)).count();
    let ends = text.ends_with(['.', '!']) && !is_sign_off(text);
    is_answer(text)
        || words > 4
        || (words > 1 && ends)
        || text.ends_with('?')
        || pattern!(r"^(?i:p\.? ?s)\b").is_match(text)
}
