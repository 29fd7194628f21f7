//! Transforms of text.

use serde_json::Value;

use super::{
    Applied, Arguments,
    convert::{optional_whole, whole},
    list::bounded,
    pattern,
};
use crate::{Number, as_text, describe, is_empty, template::check_length};

pub(super) fn capitalize(text: &str) -> String {
    let (space, words) = text.split_at(text.len() - text.trim_start().len());
    let mut rest = words.chars();
    let first: String = rest.next().into_iter().flat_map(char::to_uppercase).collect();
    [space, &first, &rest.as_str().to_lowercase()].concat()
}

pub(super) fn title(text: &str) -> String {
    const APOSTROPHES: [char; 2] = ['\'', '’'];
    let title_word = |word: &str| {
        let letters = || word.chars().filter(|c| c.is_alphabetic());
        if letters().any(char::is_lowercase) && letters().skip(1).any(char::is_uppercase) {
            return word.to_owned();
        }
        // O'Neil and D'Arcy, but not Ann's or I'll.
        let is_prefixed = word.starts_with(['o', 'O', 'd', 'D', 'l', 'L'])
            && word[1..].starts_with(APOSTROPHES)
            && letters().count() > 2;
        if is_prefixed {
            word.split_inclusive(APOSTROPHES).map(capitalize).collect()
        } else {
            capitalize(word)
        }
    };
    let ends_word = |c: char| c.is_whitespace() || "-–/.,(\"“&".contains(c);
    text.split_inclusive(ends_word).map(title_word).collect()
}

pub(super) fn replace(input: &Value, arguments: &Arguments) -> Applied {
    let (text, old, new) = (as_text(input), as_text(&arguments[0]), as_text(&arguments[1]));
    if old.is_empty() {
        return Ok(text.into());
    }
    let count = text.matches(old.as_ref()).count();
    check_length((text.len() - count * old.len()).saturating_add(count.saturating_mul(new.len())))?;
    Ok(text.replace(old.as_ref(), &new).into())
}

pub(super) fn truncate(input: &Value, arguments: &Arguments) -> Applied {
    let (text, ending) = (as_text(input), as_text(&arguments[1]));
    let length: usize = whole(&arguments[0], "length")?;
    if text.chars().nth(length).is_none() {
        return Ok(text.into());
    }
    let kept = text.chars().take(length.saturating_sub(ending.chars().count()));
    Ok(kept.chain(ending.chars()).take(length).collect::<String>().into())
}

pub(super) fn replace_pattern(input: &Value, arguments: &Arguments) -> Applied {
    let (text, pattern, new) =
        (as_text(input), pattern::cached(&as_text(&arguments[0]))?, as_text(&arguments[1]));
    // The library would read `$1x` as a group named `1x`, and drop the `$USD` of a price.
    let pieces: Vec<&str> = new.split('$').collect();
    let (mut out, mut copied) = (String::new(), 0);
    for found in pattern.captures_iter(&text) {
        let all = found.get_match();
        out.extend([&text[copied..all.start()], pieces[0]]);
        for piece in &pieces[1..] {
            match piece.chars().next().and_then(|c| c.to_digit(10)).map(|group| group as usize) {
                Some(group) if (1..found.len()).contains(&group) => {
                    out.extend([found.get(group).map_or("", |part| part.as_str()), &piece[1..]]);
                }
                _ => out.extend(["$", *piece]),
            }
            check_length(out.len())?;
        }
        check_length(out.len())?;
        copied = all.end();
    }
    Ok((out + &text[copied..]).into())
}

pub(super) fn substring(input: &Value, arguments: &Arguments) -> Applied {
    let (text, start) = (as_text(input), whole::<isize>(&arguments[0], "start")?);
    let skipped =
        usize::try_from(start).unwrap_or_else(|_| text.chars().count().saturating_add_signed(start));
    let length = optional_whole(&arguments[1], "length")?.unwrap_or(usize::MAX);
    Ok(text.chars().skip(skipped).take(length).collect::<String>().into())
}

pub(super) fn chunks(input: &Value, arguments: &Arguments) -> Applied {
    let (text, length) = (as_text(input), whole::<usize>(&arguments[0], "length")?);
    if length == 0 {
        return Err("its length cannot be 0".into());
    }
    let mut rest = text.trim();
    bounded(std::iter::from_fn(|| {
        let end = rest.char_indices().nth(length).map_or(rest.len(), |(end, next)| {
            rest[..end + next.len_utf8()].rfind(char::is_whitespace).unwrap_or(end)
        });
        let (chunk, after) = rest.split_at(end);
        rest = after.trim_start();
        (!chunk.is_empty()).then(|| chunk.trim_end())
    }))
    .map(Value::from)
}

pub(super) fn pad(input: &Value, arguments: &Arguments) -> Applied {
    let (text, filler) = (as_text(input), as_text(&arguments[1]));
    let length: u16 = whole(&arguments[0], "length")?;
    if filler.chars().count() > 1 {
        return Err(format!("{} is more than one character", describe(&arguments[1])));
    }
    let lacking = if is_empty(input) { 0 } else { usize::from(length).saturating_sub(text.chars().count()) };
    Ok(((if filler.is_empty() { "0" } else { filler.as_ref() }).repeat(lacking) + &text).into())
}

pub(super) fn surround(input: &Value, arguments: &Arguments) -> Applied {
    Ok((!is_empty(input))
        .then(|| [as_text(&arguments[0]), as_text(input), as_text(&arguments[1])].concat())
        .into())
}

pub(super) fn ascii(input: &Value, _: &Arguments) -> Applied {
    let text = as_text(input);
    check_length(text.chars().map(|c| deunicode::deunicode_char(c).map_or(1, str::len)).sum())?;
    Ok(deunicode::deunicode_with_tofu(&text, "?").into())
}

pub(super) fn pluralize(input: &Value, arguments: &Arguments) -> Applied {
    const IRREGULAR: &str = "person:people man:men woman:women child:children foot:feet tooth:teeth mouse:mice \
        life:lives knife:knives wife:wives leaf:leaves half:halves shelf:shelves hero:heroes potato:potatoes \
        tomato:tomatoes quiz:quizzes criterion:criteria salesperson:salespeople people:people staff:staff \
        series:series species:species news:news sheep:sheep fish:fish data:data information:information \
        equipment:equipment software:software feedback:feedback";
    let text = as_text(input);
    let text = text.trim_end();
    let count = (!is_empty(&arguments[0])).then(|| Number::read(&arguments[0])).transpose();
    let is_one = count.map_err(|error| error.to_string())?.and_then(|count| count.to_i64()) == Some(1);
    let (before, word) = text.split_at(text.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len());
    if is_one || word.is_empty() {
        return Ok(text.into());
    }
    let lower = word.to_ascii_lowercase();
    let irregular =
        IRREGULAR.split(' ').filter_map(|pair| pair.split_once(':')).find(|(one, _)| *one == lower);
    let (kept, ending) = match (irregular, lower.as_bytes()) {
        (Some((_, many)), _) => (1, &many[1..]),
        (_, [.., b's', b'i', b's']) => (word.len() - 2, "es"),
        (_, [.., b's' | b'x' | b'z'] | [.., b'c' | b's', b'h']) => (word.len(), "es"),
        (_, [.., letter, b'y']) if !b"aeiou".contains(letter) => (word.len() - 1, "ies"),
        _ => (word.len(), "s"),
    };
    Ok([before, &word[..kept], ending].concat().into())
}
