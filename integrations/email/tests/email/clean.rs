use leadwire_email::mail::{Email, Mail};

fn read(subject: &str, body: &str) -> Email {
    let headers = format!(
        "From: Ann Lee <ann@example.org>\nSubject: {subject}\nContent-Type: text/plain; charset=utf-8"
    );
    Mail::read(format!("{headers}\n\n{body}").as_bytes()).email
}

#[test]
fn quotes_and_signatures_are_left_out() {
    for body in [
        "Yes, 40 seats.\n\nOn Mon, 4 Jan 2027 at 09:12, Sales <sales@example.com> wrote:\n> How many?\n>\n> Bo\n",
        "Yes, 40 seats.\n\nOn Mon, Jan 4, 2027 at 9:12 AM Acme Sales Team <\nsales@example.com> wrote:\n\n> How many?\n",
        "Yes, 40 seats.\n\nOn Mon, Jan 4, 2027 at 9:12 AM Acme Sales <sales@example.com>\nwrote:\n\nHow many?\n",
        "On 4/1/27 09:12, Sales wrote:\n> How many?\n\nYes, 40 seats.\n",
        "Yes, 40 seats.\n\n________________________________\nFrom: Sales <sales@example.com>\nSent: Monday\n\nHow many?",
        "Yes, 40 seats.\n\n-----Original Message-----\nFrom: Sales\n\nHow many?",
        "Yes, 40 seats.\n\nAm 04.01.27 um 09:12 schrieb Sales:\n> Wie viele?\n",
        "Yes, 40 seats.\n\n-- \nAnn Lee\nWe make the finest widgets that money can buy.\n",
        "Yes, 40 seats.\n\nKind regards,\n\nAnn Lee\nHead of Sales | Acme Inc.\nPhone: +1 202 555 0100\n",
        "Yes, 40 seats.\n\nAnn Lee\nAcme Inc.\n",
        "Yes, 40 seats.\n\nSent from my iPhone\n\n> On 4 Jan 2027, at 09:12, Sales wrote:\n> How many?\n",
        "Yes, 40 seats.\n\nThanks,\nAnn\n\nThis email and its attachments are confidential and meant for you alone.\n",
    ] {
        let email = read("Re: Seats", body);
        assert_eq!(email.clean_text, "Yes, 40 seats.", "{body}");
        assert_eq!(email.text.trim(), body.trim());
    }
}

#[test]
fn what_only_looks_like_one_is_kept() {
    for body in [
        "Thanks!",
        "Hi Bo,\n\nThanks!\n\nWe would like to order forty more seats in April.",
        "Forty seats.\n\nThanks,\nAnn\n\nPS: make it 45",
        "Forty seats.\n\nThanks\nCan you call me?",
        "Seats:\n> 100",
        "Message: Call me.\n\nThanks\n\nSeats: 40",
        "On Monday 4 January our boss wrote that we need more.\nSent from my desk, this order is final and binding.",
        "Name:\n\nAnn Lee\n\nEmail:\n\nann@example.org\n\nSeats:\n\n40",
    ] {
        assert_eq!(read("Seats", body).clean_text, body);
    }
}

#[test]
fn answers_between_quoted_lines_are_kept() {
    let body = "On 4/1/27 09:12, Sales wrote:\n> How many?\nForty.\n\n> When?\n\nIn April.\n";
    assert_eq!(read("Re: Seats", body).clean_text, "Forty.\n\nIn April.");
}

#[test]
fn a_forward_of_a_forward_gives_the_first_writer() {
    let body = "For you.\n\n---------- Forwarded message ---------\nFrom: Bo Ek <bo@example.com>\nSubject: FW: Prices\n\
        To: Ann Lee <ann@example.org>, Cy Young <\ncy@example.org>\nCc: <di@example.org>\n\nA lead?\n\n\
        From: Eva Roth [mailto:eva@example.net]\nSent: Monday\nSubject: Prices\n\nWhat do 40 seats cost?\n\nCheers\nEva\n";
    let email = read("Fwd: FW: Prices", body);
    assert_eq!(email.original_sender.unwrap().to_string(), "Eva Roth <eva@example.net>");
    assert_eq!(email.forwarded.unwrap().subject, "Prices");
    assert_eq!(email.clean_text, "What do 40 seats cost?");
}

#[test]
fn a_colleagues_address_never_stands_in_for_the_original_senders() {
    let email = read("FW: Prices", "From: Eva Roth\nSent: Monday\nSubject: Prices\n\nHello");
    assert_eq!(email.original_sender.unwrap().to_string(), "Eva Roth <>");
    assert_eq!(read("Prices", "Hello").original_sender.unwrap().to_string(), "Ann Lee <ann@example.org>");
}

#[test]
fn a_forward_that_names_no_sender_has_none() {
    assert_eq!(read("Fwd: Prices", "---------- Forwarded message ---------\nHello").original_sender, None);
}

#[test]
fn a_tag_or_a_language_does_not_turn_a_reply_into_a_forward() {
    let body = "Forty.\n\n-----Original Message-----\nFrom: Sales <sales@example.com>\n\nHow many?";
    for subject in
        ["EXTERNAL: RE: Seats", "**EXT** Re: Seats", "(External) Re[2]: Seats", "R: Seats", "RES: Seats"]
    {
        let email = read(subject, body);
        assert_eq!(email.original_sender.unwrap().to_string(), "Ann Lee <ann@example.org>", "{subject}");
        assert_eq!(email.clean_text, "Forty.");
    }
}

#[test]
fn a_tag_does_not_hide_a_forward() {
    let email = read("EXTERNAL: FW: Prices", "From: Eva Roth <eva@example.net>\nSubject: Prices\n\nHello");
    assert_eq!(email.original_sender.unwrap().to_string(), "Eva Roth <eva@example.net>");
}

#[test]
fn a_date_range_is_no_quote_and_a_banner_no_footer() {
    let email = read("Re: Your stay", "From: 4 May\nTo: 8 May\nGuests: 3");
    assert_eq!(
        (&*email.clean_text, &email.fields["Guests"]),
        ("From: 4 May\nTo: 8 May\nGuests: 3", &"3".into())
    );
    assert!(read("Seats", "This email is confidential.\n\nWe want 400 seats.").clean_text.contains("400"));
}
