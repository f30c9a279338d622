//! Cuts byte streams into messages. Both parsers take chunks that end anywhere, and work in linear time.

use std::borrow::Cow;
use std::mem::take;
use std::time::Duration;

use memchr::{memchr, memchr2};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A message has passed the limit.
pub(crate) struct TooLarge;

pub(crate) fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(without_byte_order_mark(bytes))
}

fn without_byte_order_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes)
}

/// The bytes that were waiting and then `end`. A line that came in one chunk is not copied.
fn complete<'a>(pending: &mut Vec<u8>, end: &'a [u8]) -> Cow<'a, [u8]> {
    if pending.is_empty() {
        return end.into();
    }
    pending.extend(end);
    take(pending).into()
}

fn check(size: usize, limit: usize) -> Result<(), TooLarge> {
    if size > limit { Err(TooLarge) } else { Ok(()) }
}

/// One message a line. Blank lines are skipped.
pub(crate) struct LineParser {
    limit: usize,
    pending: Vec<u8>,
}

impl LineParser {
    pub fn new(limit: usize) -> Self {
        Self { limit, pending: Vec::new() }
    }

    pub fn pending_bytes(&self) -> usize {
        self.pending.len()
    }

    pub fn feed(&mut self, mut chunk: &[u8], mut on_line: impl FnMut(&str)) -> Result<(), TooLarge> {
        while let Some(end) = memchr(b'\n', chunk) {
            check(self.pending.len() + end, self.limit)?;
            emit(&complete(&mut self.pending, &chunk[..end]), &mut on_line);
            chunk = &chunk[end + 1..];
        }
        check(self.pending.len() + chunk.len(), self.limit)?;
        self.pending.extend(chunk);
        Ok(())
    }

    /// Gives up a last line that has no line end.
    pub fn flush(&mut self, on_line: impl FnMut(&str)) {
        emit(&take(&mut self.pending), on_line);
    }
}

fn emit(raw: &[u8], mut on_line: impl FnMut(&str)) {
    let line = text_of(raw.strip_suffix(b"\r").unwrap_or(raw));
    if !line.is_empty() {
        on_line(&line);
    }
}

/// Where a stream of events can be resumed, and how long the server wants the client to wait first.
#[derive(Default)]
pub(crate) struct EventPosition {
    pub last_event_id: Vec<u8>,
    pub retry: Option<Duration>,
}

/// The type of an event that has no other.
pub(crate) const MESSAGE_EVENT: &[u8] = b"message";

/// Server-sent events, as the HTML standard defines them.
#[derive(Default)]
pub(crate) struct EventParser {
    limit: usize,
    pending: Vec<u8>,
    /// Each data line so far, with a line feed after it.
    data: Vec<u8>,
    /// The size of those lines as they came.
    data_bytes: usize,
    other_type: Option<Vec<u8>>,
    id: Option<Vec<u8>>,
    pub position: EventPosition,
    after_cr: bool,
    has_begun: bool,
}

impl EventParser {
    pub fn new(limit: usize) -> Self {
        Self { limit, ..Self::default() }
    }

    /// `on_event` gets the type and the data.
    pub fn feed(&mut self, mut chunk: &[u8], mut on_event: impl FnMut(&[u8], &str)) -> Result<(), TooLarge> {
        loop {
            if !chunk.is_empty() && take(&mut self.after_cr) {
                chunk = chunk.strip_prefix(b"\n").unwrap_or(chunk);
            }
            let end = memchr2(b'\n', b'\r', chunk);
            check(self.data_bytes + self.pending.len() + end.unwrap_or(chunk.len()), self.limit)?;
            let Some(end) = end else { break };
            let line = complete(&mut self.pending, &chunk[..end]);
            self.read_line(&line, &mut on_event);
            self.after_cr = chunk[end] == b'\r';
            chunk = &chunk[end + 1..];
        }
        self.pending.extend(chunk);
        Ok(())
    }

    fn read_line(&mut self, raw: &[u8], on_event: impl FnMut(&[u8], &str)) {
        let line = if self.has_begun { raw } else { without_byte_order_mark(raw) };
        self.has_begun = true;
        if line.is_empty() {
            return self.dispatch(on_event);
        }
        let (field, value) = memchr(b':', line).map_or((line, &[][..]), |colon| (&line[..colon], &line[colon + 1..]));
        let value = value.strip_prefix(b" ").unwrap_or(value);
        match field {
            b"event" => self.other_type = (!matches!(value, b"" | MESSAGE_EVENT)).then(|| value.to_vec()),
            b"id" if !value.contains(&0) => self.id = Some(value.to_vec()),
            b"retry" if value.iter().all(u8::is_ascii_digit) => {
                self.position.retry = text_of(value).parse().map(Duration::from_millis).ok().or(self.position.retry);
            }
            b"data" => {
                self.data.reserve(value.len() + 1);
                self.data.extend(value);
                self.data.push(b'\n');
                self.data_bytes += raw.len();
            }
            _ => {}
        }
    }

    fn dispatch(&mut self, mut on_event: impl FnMut(&[u8], &str)) {
        let mut data = take(&mut self.data);
        data.pop();
        self.data_bytes = 0;
        if let Some(id) = self.id.take() {
            self.position.last_event_id = id;
        }
        let other_type = self.other_type.take();
        if !data.is_empty() {
            on_event(other_type.as_deref().unwrap_or(MESSAGE_EVENT), &String::from_utf8_lossy(&data));
        }
    }
}
