//! Keeps credentials out of errors, and apart from each other.

use crate::generated::constants::{CREDENTIAL_HEADERS, MIN_SECRET_LENGTH, REDACTED};

fn is_credential(name: &str) -> bool {
    CREDENTIAL_HEADERS.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Takes the secrets of a request out of text that a server wrote. A secret is a credential header's last word.
pub(crate) fn redact<'a>(text: &str, sent: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    sent.filter(|(name, _)| is_credential(name))
        .filter_map(|(_, value)| value.split_whitespace().next_back())
        // A very short value is no secret, and replacing it would garble the text.
        .filter(|secret| secret.len() >= MIN_SECRET_LENGTH)
        .fold(text.to_owned(), |rest, secret| rest.replace(secret, REDACTED))
}

/// Headers with their names in lower case. Of two with one name, the later is the one that is sent.
pub(crate) type HeaderSet = std::collections::BTreeMap<String, String>;

/// A call's own headers: those that say who is calling, and the rest.
pub(crate) fn split_credentials(headers: &[(String, String)]) -> (HeaderSet, HeaderSet) {
    let all = headers.iter().map(|(name, value)| (name.to_ascii_lowercase(), value.clone()));
    all.partition(|(name, _)| is_credential(name))
}
