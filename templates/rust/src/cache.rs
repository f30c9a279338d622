//! Results that a modern server lets the client keep for a while.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::generated::decisions::{
    CacheReadAction, CacheReadFacts, CacheWriteAction, CacheWriteFacts, decide_cache_read, decide_cache_write,
};
use crate::generated::messages;
use crate::input::encode;
use crate::json::each_member;
use crate::operation::Caching;
use crate::params::Params;
use crate::secrets::{HeaderSet, split_credentials};
use crate::types::CacheScope;
use crate::{CallOptions, Result, lock, read};

/// Identifies a request, and remembers when it began.
pub(crate) struct Key {
    text: Arc<str>,
    method: &'static str,
    credentials: HeaderSet,
    /// How often the method's results had been cleared by then.
    clearings: u64,
}

struct Entry {
    key: Key,
    raw: Arc<str>,
    stored: Instant,
    ttl: Duration,
    shared: bool,
    /// Its place in the order of storing.
    serial: u64,
}

impl Entry {
    fn size(&self) -> usize {
        self.key.text.len() + self.raw.len()
    }
}

struct Method {
    cleared_by: &'static [&'static str],
    clearings: u64,
}

#[derive(Default)]
struct State {
    entries: HashMap<Arc<str>, Entry>,
    oldest_first: BTreeMap<u64, Arc<str>>,
    methods: BTreeMap<&'static str, Method>,
    size: usize,
}

impl State {
    fn remove(&mut self, key: &str) {
        if let Some(entry) = self.entries.remove(key) {
            self.oldest_first.remove(&entry.serial);
            self.size -= entry.size();
        }
    }
}

pub(crate) struct Cache {
    limit: usize,
    state: Mutex<State>,
}

impl Cache {
    pub fn new(limit: usize) -> Self {
        Self { limit, state: Mutex::default() }
    }

    pub fn key(&self, method: &'static str, caching: &Caching, params: &Params, options: &CallOptions) -> Result<Key> {
        let members = params.members().map_err(|cause| messages::bad_params(method, cause))?;
        let (credentials, others) = split_credentials(&options.headers);
        let text = encode((method, String::from_utf8_lossy(members), &options.meta, others)).text().into();
        let unseen = Method { cleared_by: caching.cleared_by, clearings: 0 };
        let clearings = lock(&self.state).methods.entry(method).or_insert(unseen).clearings;
        Ok(Key { text, method, credentials, clearings })
    }

    /// The raw result, if it answers the request.
    pub fn get(&self, key: &Key, refresh: bool) -> Option<Arc<str>> {
        let mut state = lock(&self.state);
        let entry = state.entries.get(&key.text)?;
        let fresh = !refresh && entry.stored.elapsed() < entry.ttl;
        let same_credentials = entry.key.credentials == key.credentials;
        match decide_cache_read(CacheReadFacts { fresh, shared: entry.shared, same_credentials }) {
            CacheReadAction::Serve => Some(entry.raw.clone()),
            CacheReadAction::Fetch => {
                state.remove(&key.text);
                None
            }
        }
    }

    pub fn put(&self, key: Key, raw: &str, had_rounds: bool) {
        let (ttl, shared) = terms_of(raw);
        let mut state = lock(&self.state);
        let overtaken = state.methods.get(key.method).is_none_or(|method| method.clearings != key.clearings);
        let action = decide_cache_write(CacheWriteFacts { has_ttl: !ttl.is_zero(), had_rounds, overtaken });
        if action == CacheWriteAction::Discard || key.text.len() + raw.len() > self.limit {
            return;
        }
        state.remove(&key.text);
        let serial = state.oldest_first.last_key_value().map_or(0, |(last, _)| last + 1);
        let entry = Entry { key, raw: raw.into(), stored: Instant::now(), ttl, shared, serial };
        state.size += entry.size();
        state.oldest_first.insert(serial, entry.key.text.clone());
        state.entries.insert(entry.key.text.clone(), entry);
        while state.size > self.limit
            && let Some((_, oldest)) = state.oldest_first.pop_first()
        {
            state.remove(&oldest);
        }
    }

    /// `is_affected` gets a method, and the notifications that clear it.
    pub fn clear(&self, is_affected: impl Fn(&str, &[&str]) -> bool) {
        let state = &mut *lock(&self.state);
        let mut stale = Vec::new();
        for (name, method) in state.methods.iter_mut().filter(|(name, method)| is_affected(name, method.cleared_by)) {
            method.clearings += 1;
            let entries = state.entries.values().filter(|entry| entry.key.method == *name);
            stale.extend(entries.map(|entry| entry.key.text.clone()));
        }
        for key in stale {
            state.remove(&key);
        }
    }
}

/// How long a result may be kept, and whether it is public.
fn terms_of(raw: &str) -> (Duration, bool) {
    let (mut millis, mut shared) = (0.0, false);
    _ = each_member(raw, |key, value| match key {
        "ttlMs" => millis = read::parse::<f64>(value.get()).unwrap_or_default(),
        "cacheScope" => shared = read::parse(value.get()).ok() == Some(CacheScope::Public),
        _ => {}
    });
    (Duration::from_millis(millis as u64), shared)
}
