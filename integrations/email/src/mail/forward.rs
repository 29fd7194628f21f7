//! Earlier mail inside a body: the original of a forward, or what a reply quotes.

use super::{
    Forwarded, Person,
    email::address_in,
    lines::{Line, Starts, of_text, to_text},
};

/// A body, cut where earlier mail begins.
pub(super) struct Parts<'a> {
    pub own: &'a [Line],
    /// The headers and the body of a forward's original.
    pub original: Option<(Headers, Vec<Line>)>,
}

#[derive(Default)]
pub(super) struct Headers {
    from: Option<Person>,
    reply_to: Option<Person>,
    subject: String,
}

/// How many forwards of forwards are followed.
const MAX_FORWARDS: usize = 5;
/// How far below its `From:` an earlier mail's subject is looked for.
const HEADER_LINES: usize = 16;

/// Without what lists and gateways put in front, such as `[sales]` or `EXTERNAL:`.
fn untagged(subject: &str) -> &str {
    let tags =
        pattern!(r"(?i)^((\[[^\]]*\]|\([^)]*\)|\*+[^*]+\*+|ext(ern(al)?)?( e?mail| sender)?\b)[ :-]*)*");
    &subject[tags.find(subject).map_or(0, |tags| tags.end())..]
}

pub(crate) fn is_reply(subject: &str) -> bool {
    pattern!(r"(?i)^(re(\[\d+\])?|aw|sv|antw|r|rif|res|odp|ynt|回复|答复|回覆) ?[:：]")
        .is_match(untagged(subject))
}

fn is_forward(subject: &str) -> bool {
    pattern!(r"(?i)^(fwd?|wg|tr|rv|enc|i|doorst) ?:").is_match(untagged(subject))
}

/// Outlook writes no marker above earlier mail. `From: 4 January` in someone's own words starts none.
fn starts_headers(lines: &[Line]) -> bool {
    let is = |line: &Line, wanted| header(&line.text).is_some_and(|(name, _)| name == wanted);
    is(&lines[0], "from")
        && (address_in(&lines[0].text).is_some()
            || lines.iter().take(HEADER_LINES).any(|line| is(line, "subject")))
}

/// How many lines at the start say who wrote the quote below them. Gmail wraps a long one.
pub(super) fn attribution(lines: &[Line]) -> Option<usize> {
    let says = |text: &str| {
        pattern!(
            r"(?i)^(on .*\d.* wrote|am .*\d.* schrieb.*|le .*\d.* a écrit ?|el .*\d.* escribió|il .*\d.* ha scritto|op .*\d.* schreef.*|em .*\d.* escreveu|wrote):\s*$"
        )
        .is_match(text)
    };
    match lines {
        [first, ..] if says(&first.text) => Some(1),
        [first, second, ..] if !says(&second.text) || second.text.trim() == "wrote:" => {
            let joined = format!("{} {}", first.text.trim_end(), second.text);
            (joined.contains('@') && says(&joined)).then_some(2)
        }
        _ => None,
    }
}

/// Of a forward of a forward, the original is the innermost.
pub(super) fn split<'a>(lines: &'a [Line], subject: &str) -> Parts<'a> {
    let mut parts = split_once(lines, subject);
    for _ in 1..MAX_FORWARDS {
        let passed_on = parts.original.as_ref().filter(|(headers, _)| is_forward(&headers.subject));
        match passed_on.and_then(|(headers, body)| split_once(body, &headers.subject).original) {
            Some(inner) if inner.0.from.is_some() => parts.original = Some(inner),
            _ => break,
        }
    }
    parts
}

fn split_once<'a>(lines: &'a [Line], subject: &str) -> Parts<'a> {
    let marker = pattern!(
        "(?i)^[> ]*(-{2,} ?(forwarded message|original message|weitergeleitete nachricht|ursprüngliche nachricht\
         |message transféré|message d'origine|mensaje reenviado|messaggio inoltrato|doorgestuurd bericht\
         |mensagem encaminhada|mensaje original|messaggio originale|mensagem original\
         |oorspronkelijk bericht) ?-{2,}|(begin forwarded message|anfang der weitergeleiteten nachricht\
         |début du message réexpédié|inicio del mensaje reenviado) ?:)"
    );
    let (reply, forward) = (is_reply(subject), is_forward(subject));
    for (index, line) in lines.iter().enumerate() {
        let (own, rest) = lines.split_at(index);
        let marked = marker.is_match(&line.text);
        // A contact form may start with `From:` too, but under another subject.
        let bare = (reply || forward) && starts_headers(rest);
        if attribution(rest).is_some() || (reply && (marked || bare)) {
            return Parts { own, original: None };
        }
        if marked || bare {
            return Parts { own, original: Some(read_original(&rest[usize::from(marked)..])) };
        }
    }
    Parts { own: lines, original: None }
}

/// The start of `text`, up to the mail that it quotes as a reply.
pub(crate) fn before_quote<'a>(text: &'a str, subject: &str) -> &'a str {
    let lines = of_text(text);
    match split_once(&lines, subject) {
        Parts { own, original: None } => {
            &text[..text.split_inclusive('\n').take(own.len()).map(str::len).sum()]
        }
        _ => text,
    }
}

pub(super) fn original(lines: &[Line], subject: &str) -> Option<Forwarded> {
    let (Headers { from, reply_to, subject }, body) = split(lines, subject).original?;
    Some(Forwarded { subject, from, reply_to, text: to_text(&body) })
}

fn read_original(lines: &[Line]) -> (Headers, Vec<Line>) {
    let mut lines: Vec<Line> = lines.iter().skip_while(|line| line.text.trim().is_empty()).cloned().collect();
    if lines.first().is_some_and(|line| line.text.starts_with('>')) {
        for line in &mut lines {
            (line.text, line.bold) = (pattern!("^> ?").replace(&line.text, "").into_owned(), 0);
        }
    }
    let (mut headers, mut seen, mut end) = (Headers::default(), Vec::new(), 0);
    // Thunderbird sets the headers as a table.
    for row in lines.chunk_by(|_, next| next.starts == Starts::Cell) {
        let text = to_text(row);
        match header(&text) {
            Some((name, value)) if !seen.contains(&name) => {
                seen.push(name);
                match name {
                    "from" => headers.from = Some(person(value)),
                    "reply-to" => headers.reply_to = Some(person(value)),
                    "subject" => headers.subject = value.into(),
                    _ => {}
                }
            }
            None if text.is_empty() && seen.is_empty() => {}
            // A long list of recipients is wrapped.
            None if matches!(seen.last(), Some(&("to" | "cc")))
                && text.contains('@')
                && text.contains('>') => {}
            _ => break,
        }
        end += row.len();
    }
    (headers, lines.split_off(end))
}

fn header(line: &str) -> Option<(&'static str, &str)> {
    let (name, value) = line.split_once(':')?;
    let name = match name.trim_matches([' ', '*', '>']).to_lowercase().as_str() {
        "from" | "von" | "de" | "da" | "van" | "från" | "fra" | "od" => "from",
        "reply-to" | "antwort an" | "répondre à" | "responder a" => "reply-to",
        "subject" | "betreff" | "objet" | "asunto" | "oggetto" | "onderwerp" | "assunto" | "ämne"
        | "emne" | "temat" => "subject",
        "date" | "sent" | "datum" | "gesendet" | "envoyé" | "fecha" | "enviado" | "data" | "inviato"
        | "verzonden" | "enviado el" | "enviada em" | "skickat" | "sendt" | "wysłane" => "date",
        "to" | "an" | "à" | "para" | "a" | "aan" | "till" | "til" | "do" => "to",
        "cc" => "cc",
        _ => return None,
    };
    Some((name, value.trim_start_matches('*').trim()))
}

/// Reads `Name <address>`, and Outlook's `Name [mailto:address]`.
fn person(text: &str) -> Person {
    let address = address_in(text);
    let name = text.split(['<', '[']).next().unwrap_or_default().trim_matches([' ', '"', '*']);
    Person {
        name: Some(name).filter(|&name| !name.is_empty() && Some(name) != address).map(Into::into),
        address: address.map(Into::into),
    }
}
