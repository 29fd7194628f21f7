//! Names what a database has refused.

use std::time::Duration;

use leadwire_sdk::{Failure, FailureClass};
use rusqlite::ErrorCode;
use sqlx::{error::DatabaseError, mysql::MySqlDatabaseError, postgres::PgDatabaseError};

/// The values are at fault, so other rows may be taken.
const VALUE_REFUSED: &str = "VALUE_REFUSED";
pub const UNREACHABLE: &str = "DATABASE_UNREACHABLE";
pub const READ_ONLY: &str = "READ_ONLY";

enum Cause {
    Value,
    SignIn,
    Busy,
    Down,
    Slow,
    ReadOnly,
    Denied,
    Statement,
}

pub fn concerns_a_row(failure: &Failure) -> bool {
    &*failure.code == VALUE_REFUSED
}

pub fn concerns_the_connection(failure: &Failure) -> bool {
    failure.class == FailureClass::Auth || &*failure.code == UNREACHABLE
}

pub fn of_server(error: sqlx::Error) -> Failure {
    match error {
        sqlx::Error::Database(error) => of_refusal(&*error),
        sqlx::Error::Io(error) if error.to_string().contains("certificate") => {
            failure(&Cause::SignIn, &format!("its certificate is not trusted ({error})"))
        }
        sqlx::Error::Tls(error) => {
            failure(&Cause::SignIn, &format!("it cannot encrypt the connection ({error})"))
        }
        sqlx::Error::Io(error) => failure(&Cause::Down, &error.to_string()),
        sqlx::Error::Configuration(_) => failure(&Cause::SignIn, &error.to_string()),
        other => failure(&Cause::Down, &other.to_string()),
    }
}

fn of_refusal(error: &dyn DatabaseError) -> Failure {
    let state = error.code().unwrap_or_default();
    let number = error.try_downcast_ref::<MySqlDatabaseError>().map(MySqlDatabaseError::number);
    let cause = match (number, &*state, state.get(..2).unwrap_or_default()) {
        (Some(1044 | 1049), ..) | (_, "3D000", _) | (.., "28") => Cause::SignIn,
        (Some(1317 | 1969 | 3024), ..) | (_, "57014", _) => Cause::Slow,
        (Some(1040 | 1053 | 1927), ..) | (_, "53300", _) | (.., "08" | "57") => Cause::Down,
        (Some(1114 | 1205 | 1290), ..) | (_, "55P03", _) | (.., "40" | "53" | "58") => Cause::Busy,
        (Some(1142 | 1143), ..) | (_, "42501", _) => Cause::Denied,
        (_, "25006", _) => Cause::ReadOnly,
        (Some(1052), ..) => Cause::Statement,
        (Some(1265 | 1364 | 1366 | 3819), ..)
        | (_, "54000" | "P0001", _)
        | (.., "22" | "23" | "44" | "45") => Cause::Value,
        _ => Cause::Statement,
    };
    let mut said = error.message().to_owned();
    if let Some(error) = error.try_downcast_ref::<PgDatabaseError>() {
        let column = error.r#where().and_then(|place| place.split_once(", column ")?.1.split(':').next());
        said.extend(column.map(|column| format!(", in the column {column}")));
        said.extend(error.hint().map(|hint| format!(". {hint}")));
    }
    // MySQL names the table and the row of our own statement, which mean nothing to the reader.
    let said = said.rsplit_once(" at row ").filter(|_| number.is_some()).map_or(&*said, |(said, _)| said);
    failure(&cause, said)
}

pub fn of_sqlite(error: rusqlite::Error) -> Failure {
    let cause = match error.sqlite_error_code() {
        Some(ErrorCode::ConstraintViolation | ErrorCode::TypeMismatch | ErrorCode::TooBig) => Cause::Value,
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked | ErrorCode::DiskFull) => Cause::Busy,
        Some(ErrorCode::SystemIoFailure) => Cause::Down,
        Some(ErrorCode::CannotOpen | ErrorCode::NotADatabase) => Cause::SignIn,
        Some(ErrorCode::ReadOnly) => Cause::ReadOnly,
        _ => Cause::Statement,
    };
    match error {
        rusqlite::Error::SqlInputError { msg, .. } => failure(&cause, &msg),
        other => failure(&cause, &other.to_string()),
    }
}

pub fn too_slow(limit: Duration) -> Failure {
    failure(&Cause::Slow, &format!("it took more than {} s", limit.as_secs()))
}

pub fn silent() -> Failure {
    failure(&Cause::Down, "it gave no answer in time")
}

fn failure(cause: &Cause, said: &str) -> Failure {
    use FailureClass::{Auth, Permanent, Retry};
    let (class, code, title) = match cause {
        Cause::Value => (Permanent, VALUE_REFUSED, "The database refused a value"),
        Cause::SignIn => (Auth, "DATABASE_REFUSED", "The database cannot be opened"),
        Cause::Busy => (Retry, "DATABASE_BUSY", "The database is busy or full"),
        Cause::Down => (Retry, UNREACHABLE, "The database cannot be reached"),
        Cause::Slow => (Permanent, "SQL_TIMEOUT", "The statement ran out of time"),
        Cause::ReadOnly => (Permanent, READ_ONLY, "Only reading is allowed here"),
        Cause::Denied => (Permanent, "SQL_DENIED", "The database user lacks a permission"),
        Cause::Statement => (Permanent, "SQL_REFUSED", "The database refused the SQL"),
    };
    Failure::new(class, code, format!("{title}: {:.600}.", said.trim_end_matches('.'))).titled(title)
}
