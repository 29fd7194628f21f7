//! Where the three databases spell the same thing differently.

use leadwire_sdk::table::{Column, Kind};

/// The digits before the point in a MySQL decimal that a load makes.
pub const WHOLE_DIGITS: u32 = 30;
pub const MAX_SCALE: u32 = 30;
const SALESFORCE_ID: u32 = 18;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Postgres,
    MySql,
    Sqlite,
}

impl Dialect {
    pub fn name(self) -> &'static str {
        match self {
            Self::Postgres => "PostgreSQL",
            Self::MySql => "MySQL",
            Self::Sqlite => "SQLite",
        }
    }

    /// SQLite would read an unknown name in double quotes as text.
    pub fn quote(self, name: &str) -> String {
        match self {
            Self::Postgres => format!("\"{}\"", name.replace('"', "\"\"")),
            Self::MySql | Self::Sqlite => format!("`{}`", name.replace('`', "``")),
        }
    }

    /// It means the same whether or not the server takes backslashes as escapes.
    pub fn literal(self, text: &str) -> String {
        let doubled = text.replace('\'', "''");
        match self {
            Self::Postgres => format!("E'{}'", doubled.replace('\\', "\\\\").replace('\0', "\u{fffd}")),
            Self::MySql if text.contains('\\') => format!("_utf8mb4 X'{}'", hex::encode(text)),
            Self::MySql | Self::Sqlite => format!("'{doubled}'"),
        }
    }

    /// The mark of a bound value, counted from 1.
    pub fn placeholder(self, number: usize) -> String {
        if self == Self::Postgres { format!("${number}") } else { "?".into() }
    }

    pub fn as_text(self, expression: &str) -> String {
        format!("CAST({expression} AS {})", if self == Self::MySql { "CHAR" } else { "TEXT" })
    }

    /// A time becomes seconds since 1970.
    pub fn as_number(self, expression: &str, kind: Kind) -> String {
        match self {
            _ if kind.is_number() => expression.into(),
            Self::Postgres => format!("extract(epoch FROM CAST({expression} AS timestamptz))"),
            Self::MySql => format!("TIMESTAMPDIFF(MICROSECOND, '1970-01-01', {expression}) * 0.000001"),
            Self::Sqlite => format!("unixepoch({expression}, 'subsec')"),
        }
    }

    /// Text has no length, since a field's may grow. Keys are compared byte by byte, as Salesforce's ids must be.
    pub fn column_type(self, column: &Column, is_key: bool) -> String {
        let name = match (self, column.kind) {
            (_, Kind::Boolean) => "BOOLEAN",
            (_, Kind::Date) => "DATE",
            (_, Kind::Integer) => "BIGINT",
            (Self::MySql, Kind::Decimal) => return mysql_decimal(column.scale.unwrap_or(0)),
            (_, Kind::Decimal) => "NUMERIC",
            (Self::Postgres, Kind::DateTime) => "TIMESTAMPTZ",
            (Self::MySql, Kind::DateTime) => "DATETIME(6)",
            (Self::Sqlite, Kind::DateTime) => "DATETIME",
            (Self::Postgres, _) if is_key => "TEXT COLLATE \"C\"",
            (Self::MySql, _) if is_key => "VARCHAR(255) COLLATE utf8mb4_bin",
            (Self::MySql, Kind::Choice) if column.length == Some(SALESFORCE_ID) => {
                "VARCHAR(18) COLLATE utf8mb4_bin"
            }
            (Self::MySql, _) => "MEDIUMTEXT",
            _ => "TEXT",
        };
        name.into()
    }

    pub fn table_options(self) -> &'static str {
        if self == Self::MySql { "ENGINE = InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin" } else { "" }
    }
}

pub fn mysql_decimal(scale: u32) -> String {
    let scale = scale.min(MAX_SCALE);
    format!("decimal({},{scale})", WHOLE_DIGITS + scale)
}

/// From a type's name in any of the three. `None` for one that is passed as text, such as `uuid`.
pub fn kind_of(type_name: &str) -> Option<Kind> {
    let name = type_name.to_lowercase();
    Some(match name.split(['(', ' ']).next()? {
        _ if name.ends_with("[]") => return None,
        _ if name == "tinyint(1)" => Kind::Boolean,
        "bool" | "boolean" => Kind::Boolean,
        "int" | "integer" | "int2" | "int4" | "int8" | "tinyint" | "smallint" | "mediumint" | "bigint" => {
            Kind::Integer
        }
        "numeric" | "decimal" | "real" | "double" | "float" | "float4" | "float8" => Kind::Decimal,
        "date" => Kind::Date,
        "datetime" | "timestamp" | "timestamptz" => Kind::DateTime,
        "text" | "char" | "character" | "varchar" | "mediumtext" | "longtext" => Kind::Text,
        _ => return None,
    })
}
