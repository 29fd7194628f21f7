//! A query in its clauses, so that an export can add to them. Salesforce judges what they hold.

use std::sync::LazyLock;

use regex::Regex;

/// Salesforce's own limit.
const MAX_CHARS: usize = 100_000;

static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)'(\\.|[^'\\])*'|[\w.]+|[(),']").expect("valid"));

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Statement {
    pub columns: Vec<String>,
    pub object: String,
    /// What stands between the object and WHERE: an alias, a scope.
    pub source: String,
    pub conditions: Vec<String>,
    /// WITH, GROUP BY, HAVING and ORDER BY.
    pub arrangement: String,
    pub is_grouped: bool,
    pub limit: Option<u64>,
    pub offset: Option<u64>,
}

struct Word<'a> {
    text: &'a str,
    start: usize,
    end: usize,
}

impl Word<'_> {
    fn is(&self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }
}

impl Statement {
    pub fn parse(soql: &str) -> Result<Self, String> {
        if soql.chars().count() > MAX_CHARS {
            return Err(format!("A query has {MAX_CHARS} characters at most."));
        }
        let words = outer_words(soql)?;
        let select = words.first().filter(|word| word.is("SELECT")).ok_or("It must begin with SELECT.")?;
        let from = words.iter().position(|word| word.is("FROM"));
        let from = from.filter(|from| from + 1 < words.len()).ok_or("It needs FROM and an object.")?;
        let (mut columns, mut start) = (Vec::new(), select.end);
        for end in words[..from].iter().filter(|word| word.is(",")).chain([&words[from]]) {
            columns.push(soql[start..end.start].trim().to_owned());
            start = end.end;
        }

        let (object, rest) = (&words[from + 1], &words[from + 2..]);
        let find = |keywords: &[&str]| rest.iter().find(|word| keywords.iter().any(|key| word.is(key)));
        if let Some(word) = find(&["FOR", "UPDATE"]) {
            return Err(format!("An export changes nothing, so it takes no {} clause.", word.text));
        }
        let start_of =
            |word: Option<&Word>, otherwise| word.map_or(otherwise, |word| word.start.min(otherwise));
        let paging = start_of(find(&["LIMIT", "OFFSET"]), soql.len());
        let arranging = start_of(find(&["WITH", "GROUP", "HAVING", "ORDER"]), paging);
        let filter = find(&["WHERE"]);
        let condition = filter.map(|word| soql.get(word.end..arranging).ok_or("WHERE is out of place."));
        let (limit, offset) =
            read_paging(&soql[paging..]).ok_or("It must end with LIMIT or OFFSET and a number.")?;
        Ok(Self {
            columns,
            object: object.text.to_owned(),
            source: soql[object.end..start_of(filter, arranging)].trim().to_owned(),
            conditions: condition.transpose()?.map(|text| text.trim().to_owned()).into_iter().collect(),
            arrangement: soql[arranging..paging].trim().to_owned(),
            is_grouped: find(&["GROUP"]).is_some(),
            limit,
            offset,
        })
    }

    pub fn alias(&self) -> Option<&str> {
        let mut words = self.source.split([' ', ',', '\n']).filter(|word| !word.eq_ignore_ascii_case("AS"));
        words.next().filter(|word| !word.is_empty() && !word.eq_ignore_ascii_case("USING"))
    }

    /// Whether it may leave out some of the object's records.
    pub fn is_narrowed(&self) -> bool {
        let is_scoped = self.source.to_uppercase().contains("USING ");
        let has_with = self.arrangement.to_uppercase().starts_with("WITH");
        is_scoped || has_with || !self.conditions.is_empty() || self.limit.or(self.offset).is_some()
    }

    /// The same records, with other columns and in any order.
    pub fn with_columns(&self, columns: &str) -> Self {
        Self { columns: vec![columns.into()], arrangement: String::new(), offset: None, ..self.clone() }
    }

    pub fn text(&self) -> String {
        let conditions: Vec<_> = self.conditions.iter().map(|condition| format!("({condition})")).collect();
        let clauses = [
            ("SELECT ", self.columns.join(",")),
            ("FROM ", self.object.clone()),
            ("", self.source.clone()),
            ("WHERE ", conditions.join(" AND ")),
            ("", self.arrangement.clone()),
            ("LIMIT ", self.limit.map(|rows| rows.to_string()).unwrap_or_default()),
            ("OFFSET ", self.offset.map(|rows| rows.to_string()).unwrap_or_default()),
        ];
        let clauses = clauses.iter().filter(|(_, text)| !text.is_empty());
        clauses.map(|(keyword, text)| format!("{keyword}{text}")).collect::<Vec<_>>().join(" ")
    }
}

/// The words and commas outside all parentheses.
fn outer_words(soql: &str) -> Result<Vec<Word<'_>>, &'static str> {
    let (mut words, mut depth) = (Vec::new(), 0_usize);
    for token in TOKEN.find_iter(soql) {
        match token.as_str() {
            "'" => return Err("A quote is not closed."),
            "(" => depth += 1,
            ")" => depth = depth.checked_sub(1).ok_or("A parenthesis is closed that was not opened.")?,
            text if depth == 0 => words.push(Word { text, start: token.start(), end: token.end() }),
            _ => {}
        }
    }
    if depth == 0 { Ok(words) } else { Err("A parenthesis is not closed.") }
}

fn read_paging(text: &str) -> Option<(Option<u64>, Option<u64>)> {
    let (mut limit, mut offset) = (None, None);
    for pair in text.to_uppercase().split_whitespace().collect::<Vec<_>>().chunks(2) {
        match pair {
            ["LIMIT", rows] => limit = Some(rows.parse().ok()?),
            ["OFFSET", rows] => offset = Some(rows.parse().ok()?),
            _ => return None,
        }
    }
    Some((limit, offset))
}

#[cfg(test)]
mod tests {
    use super::Statement;

    #[test]
    fn a_condition_is_added_beside_the_whole_of_the_users_own() {
        let soql = "select Id,\n toLabel(Status) s from Order o where Name = 'a) ORDER BY \\' LIMIT' \
                    or Id in (select Id from Order where X = 1 limit 2) order by Name limit 5";
        let mut statement = Statement::parse(soql).unwrap();
        assert_eq!(statement.alias(), Some("o"));
        statement.conditions.push("Y > 1".into());
        let expected = "SELECT Id,toLabel(Status) s FROM Order o WHERE (Name = 'a) ORDER BY \\' LIMIT' \
                        or Id in (select Id from Order where X = 1 limit 2)) AND (Y > 1) order by Name LIMIT 5";
        assert_eq!(statement.text(), expected);
    }

    #[test]
    fn a_broken_query_is_refused_with_its_cause() {
        let cases = [
            ("", "SELECT"),
            ("SELECT Id FROM", "FROM and an object"),
            ("SELECT Id FROM Lead WHERE a = 1) OR (b = 2", "not opened"),
            ("SELECT Id FROM Lead WHERE a = 'x", "quote"),
            ("SELECT Id FROM Lead ORDER BY Id WHERE a = 1", "out of place"),
            ("SELECT Id FROM Lead LIMIT 5 ORDER BY Id", "a number"),
            ("SELECT Id FROM Lead FOR VIEW", "changes nothing"),
        ];
        for (soql, cause) in cases {
            assert!(Statement::parse(soql).unwrap_err().contains(cause), "{soql}");
        }
    }
}
