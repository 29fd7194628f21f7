use std::fmt;

/// Marks what a zap sends, so that two zaps, or one, cannot answer each other for ever.
pub(crate) const OWN_HEADER: &str = "X-Leadwire-Sent";

/// Mail that answers other mail without a person's doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Automatic {
    Bounce,
    AutoReply,
    Receipt,
    Own,
}

impl Automatic {
    /// `header` gives a header's value in lower case. Contact forms are machine-made too, so
    /// `auto-generated`, `Precedence: bulk` or an empty return path alone prove nothing.
    pub(super) fn of(subject: &str, header: impl Fn(&str) -> Option<String>) -> Option<Self> {
        let has = |name| header(name).is_some();
        let says = |name, word| header(name).is_some_and(|value| value.contains(word));
        let report = |kind| says("Content-Type", "multipart/report") && says("Content-Type", kind);
        let machine_made = says("Auto-Submitted", "auto-") || says("Return-Path", "<>");
        let away = pattern!(
            "(?i)^(automatic reply|auto[- ]?(reply|response)|out of (the )?office( auto-?reply| reply)?\
             |automatische antwort|réponse automatique|respuesta automática) ?:"
        );
        if report("delivery-status") || has("X-Failed-Recipients") || says("From", "mailer-daemon") {
            Some(Self::Bounce)
        } else if has(OWN_HEADER) {
            Some(Self::Own)
        } else if report("disposition-notification") {
            Some(Self::Receipt)
        } else if says("Auto-Submitted", "auto-replied")
            || has("X-Autoreply")
            || has("X-Autorespond")
            || says("Precedence", "auto_reply")
            || (machine_made && has("In-Reply-To"))
            || away.is_match(subject)
        {
            Some(Self::AutoReply)
        } else {
            None
        }
    }
}

impl fmt::Display for Automatic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Bounce => "a bounce (a report that mail could not be delivered)",
            Self::AutoReply => "an automatic reply, such as an out-of-office note",
            Self::Receipt => "a read receipt",
            Self::Own => "one that a zap sent",
        })
    }
}
