use leadwire_email::rules::{Rule, learn};

/// Learns from the text between ⟦ and ⟧.
fn learned(marked: &str, others: &[&str]) -> Rule {
    let text = marked.replace(['⟦', '⟧'], "");
    let highlight = marked.find('⟦').unwrap()..marked.find('⟧').unwrap() - '⟦'.len_utf8();
    learn(&text, highlight, others).unwrap_or_else(|| panic!("no rule for {marked}"))
}

#[test]
fn one_highlight_finds_the_value_in_mail_that_it_has_not_seen() {
    for (marked, unseen, value) in [
        (
            "Ann Lee is interested in ⟦12 Oak Street⟧ and would like a viewing.",
            "Bo Martin is interested in The Old Mill, Elm\nRoad and would like a viewing.",
            "The Old Mill, Elm Road",
        ),
        (
            "Hello,\n\n⟦Ann Lee⟧ has asked for a quote.",
            "Hello,\n\nBo van Ek has asked for a quote.",
            "Bo van Ek",
        ),
        (
            "You have a new lead from ⟦Ann Lee⟧.\nCall now",
            "You have a new lead from Bo Ek.\nCall now",
            "Bo Ek",
        ),
        ("Their budget is $⟦12,500⟧ a year.", "Their budget is $900 in all.", "900"),
        ("Call them on ⟦202 555 0100⟧ today.", "Call them on +44 (20) 7946-0000.", "+44 (20) 7946-0000"),
        ("Write to Ann (⟦ann@example.org⟧) soon.", "Write to Bo (bo@example.net) soon.", "bo@example.net"),
        ("Ship to\nAnn Lee\n⟦12 Oak Street⟧\nLeeds", "Ship to\nBo Ek\n\nThe Mill\nYork", "The Mill"),
        ("Seats = ⟦40⟧ | Plan = Pro", "SEATS  =  7 | Plan = Basic", "7"),
        ("Seats = 40 | Plan = ⟦Pro⟧", "Seats = 7 | Plan = Basic Plus", "Basic Plus"),
        (
            "They wrote\n⟦One.\n\nTwo.⟧\n\nSee the lead online",
            "They wrote\nOnly this.\n\nSee the lead online",
            "Only this.",
        ),
        ("お名前は⟦山田太郎⟧様です。", "お名前は佐藤花子様です。", "佐藤花子"),
    ] {
        let rule = learned(marked, &[]);
        assert_eq!(rule.value(unseen).as_deref(), Some(value), "{rule:?}");
    }
}

#[test]
fn other_mail_shows_which_words_change() {
    let marked = "Lead for north team: ⟦Ann Lee⟧";
    assert_eq!(learned(marked, &[]).value("Lead for west team: Di Ng"), None);
    let rule = learned(marked, &["Lead for south team: Bo Ek", "Lead for east team: Cy"]);
    assert_eq!(rule.value("Lead for west team: Di Ng").as_deref(), Some("Di Ng"), "{rule:?}");
}

#[test]
fn a_value_that_is_not_there_is_missing_and_never_a_neighbour() {
    let unrelated = "Join us in March and save";
    let rule = learned("Ann is interested in ⟦the mill⟧ and wants a call.", &[unrelated]);
    assert_eq!(rule.value(unrelated), None, "{rule:?}");
    let rule = learned("Budget: ⟦lots⟧\nPlan: Pro", &[]);
    assert_eq!((rule.name.as_str(), rule.value("Budget:\nPlan: Pro")), ("Budget", None));
    let rule = learned("Budget:\n⟦lots⟧\nPlan:\nPro", &[]);
    assert_eq!(rule.value("Budget:\n\nPlan:\nPro"), None, "{rule:?}");
    let rule = learned("Your budget\n⟦lots⟧\nYour plan\nPro", &["Your budget\nlittle\nYour plan\nBasic"]);
    assert_eq!(rule.value("Your budget\n\nYour plan\nPro"), None, "{rule:?}");
}
