//! Writes a method's arguments straight to JSON, so that none is copied into a struct first.
#![allow(dead_code, reason = "there is a writer for each kind of field that a spec can have")]

use serde::Serialize;

use crate::json::{Json, not_an_object};
use crate::read::{Pairs, Wire, Written};

#[derive(Clone, Default)]
pub(crate) struct Params {
    /// Each member is followed by a comma.
    members: Vec<u8>,
    /// What the name header mirrors.
    pub name: Option<String>,
    /// The headers that mirror a tool's arguments.
    pub mirrored: Vec<(String, String)>,
    /// The first failure, which the call reports when it is awaited.
    failure: Option<String>,
}

impl Params {
    /// All the members of one of the protocol's params types.
    pub fn of(params: &impl Serialize) -> Self {
        match serde_json::to_vec(params).as_deref() {
            Ok([_, _]) => Self::default(),
            Ok(object) => Self { members: [&object[1..object.len() - 1], b","].concat(), ..Self::default() },
            Err(error) => Self { failure: Some(error.to_string()), ..Self::default() },
        }
    }

    pub fn members(&self) -> Result<&[u8], &str> {
        self.failure.as_deref().map_or(Ok(&self.members), Err)
    }

    /// A member that has been written.
    pub fn get(&self, key: &str) -> Option<Json> {
        let object = [b"{", self.members.strip_suffix(b",")?, b"}"].concat();
        serde_json::from_slice::<Json>(&object).ok()?.get(key)
    }

    pub fn mirror<'a>(&mut self, name: impl Into<Option<&'a str>>) {
        self.name = name.into().map(str::to_owned);
    }

    pub fn text<'a>(&mut self, key: &str, text: impl Into<Option<&'a str>>) {
        if let Some(text) = text.into() {
            self.json(key, text);
        }
    }

    pub fn value(&mut self, key: &str, value: impl Wire) {
        self.json(key, Written(&value));
    }

    pub fn optional_value(&mut self, key: &str, value: Option<impl Wire>) {
        if let Some(value) = value {
            self.value(key, value);
        }
    }

    pub fn pairs(&mut self, key: &str, pairs: &[(&str, &str)]) {
        self.json(key, Pairs(pairs));
    }

    pub fn optional_pairs(&mut self, key: &str, pairs: &[(&str, &str)]) {
        if !pairs.is_empty() {
            self.pairs(key, pairs);
        }
    }

    pub fn json(&mut self, key: &str, value: impl Serialize) {
        self.add(key, value, |_| Ok(true));
    }

    pub fn optional_json(&mut self, key: &str, value: impl Serialize) {
        self.add(key, value, |text| Ok(text != b"null"));
    }

    pub fn object(&mut self, key: &str, value: impl Serialize) {
        self.add(key, value, require_object);
    }

    pub fn optional_object(&mut self, key: &str, value: impl Serialize) {
        self.add(key, value, |text| if text == b"null" { Ok(false) } else { require_object(text) });
    }

    /// `keep` judges the value by its JSON.
    fn add(&mut self, key: &str, value: impl Serialize, keep: fn(&[u8]) -> serde_json::Result<bool>) {
        // Room for small arguments, so that the buffer does not grow step by step.
        self.members.reserve(256);
        let start = self.members.len();
        match self.write(key, value).and_then(|value_start| keep(&self.members[value_start..])) {
            Ok(true) => self.members.push(b','),
            Ok(false) => self.members.truncate(start),
            Err(error) => _ = self.failure.get_or_insert_with(|| format!("{key}: {error}")),
        }
    }

    /// Returns where the value starts.
    fn write(&mut self, key: &str, value: impl Serialize) -> serde_json::Result<usize> {
        serde_json::to_writer(&mut self.members, key)?;
        self.members.push(b':');
        let start = self.members.len();
        serde_json::to_writer(&mut self.members, &value)?;
        Ok(start)
    }
}

fn require_object(text: &[u8]) -> serde_json::Result<bool> {
    if text.starts_with(b"{") { Ok(true) } else { Err(not_an_object()) }
}
