//! The addresses of an email, as Salesforce takes them.

use std::collections::HashSet;

use leadwire_sdk::{Failure, Outcome, Recipient};
use serde_json::Value;

/// Salesforce's limit on each list.
const MAX_BYTES: usize = 4000;

/// Each address is given once.
pub fn read(typed: &Value, label: &str) -> Outcome<Vec<String>> {
    let (mut addresses, mut seen, mut bytes) = (Vec::new(), HashSet::new(), 0);
    Recipient::each_in(typed, label, |recipient| {
        let address = recipient.address.to_lowercase();
        if seen.insert(address.clone()) {
            bytes += address.len() + 1;
            addresses.push(address);
        }
        if bytes > MAX_BYTES + 1 {
            let message = format!("{label} is longer than the {MAX_BYTES} bytes that Salesforce takes.");
            return Err(Failure::permanent("STRING_TOO_LONG", message).titled(format!("{label} is too long")));
        }
        Ok(())
    })?;
    Ok(addresses)
}

pub fn one(typed: &str, label: &str) -> Outcome<String> {
    Ok(Recipient::read(typed, label)?.address.to_lowercase())
}
