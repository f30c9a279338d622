use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::framing::{EventParser, LineParser, MESSAGE_EVENT};
use crate::param_headers::{ParamHeaders, find_param_headers};
use crate::types::Json;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Vector<Output> {
    name: String,
    input: String,
    output: Output,
    limit: Option<usize>,
    #[serde(default)]
    too_large: bool,
}

fn vectors<Output: DeserializeOwned>(kind: &str) -> Vec<Vector<Output>> {
    let all: Json = include_str!("vectors.json").parse().unwrap();
    all.get(kind).unwrap().parse().unwrap()
}

/// `feed` says whether the chunk was within the limit.
fn check_framing<P>(kind: &str, new: fn(usize) -> P, feed: fn(&mut P, &[u8], &mut Vec<String>) -> bool) {
    for Vector { name, input, output, limit, too_large } in vectors::<Vec<String>>(kind) {
        let bytes = input.as_bytes();
        let halves = (0..=bytes.len()).map(|cut| vec![&bytes[..cut], &bytes[cut..]]);
        for chunks in halves.chain([bytes.chunks(1).collect()]) {
            let (mut parser, mut seen) = (new(limit.unwrap_or(usize::MAX)), Vec::new());
            let fits = chunks.iter().all(|chunk| feed(&mut parser, chunk, &mut seen));
            assert_eq!((&seen, !fits), (&output, too_large), "{name}: {chunks:?}");
        }
    }
}

#[test]
fn lines() {
    check_framing("lines", LineParser::new, |parser, chunk, seen| {
        parser.feed(chunk, |line| seen.push(line.to_owned())).is_ok()
    });
}

#[test]
fn events() {
    check_framing("events", EventParser::new, |parser, chunk, seen| {
        parser.feed(chunk, |kind, data| seen.extend((kind == MESSAGE_EVENT).then(|| data.to_owned()))).is_ok()
    });
}

#[test]
fn event_positions() {
    for Vector { name, input, output, .. } in vectors::<serde_json::Value>("eventPositions") {
        for size in [1, input.len()] {
            let mut parser = EventParser::new(usize::MAX);
            assert!(input.as_bytes().chunks(size).all(|chunk| parser.feed(chunk, |_, _| ()).is_ok()));
            let id = String::from_utf8(parser.position.last_event_id).unwrap();
            let retry = parser.position.retry.map_or(-1, |wait| wait.as_millis() as i64);
            assert_eq!(serde_json::json!({ "id": id, "retry": retry }), output, "{name}");
        }
    }
}

#[test]
fn param_headers() {
    for Vector { name, input, output, .. } in vectors::<Option<ParamHeaders>>("paramHeaders") {
        assert_eq!(find_param_headers(&input).ok(), output, "{name}");
    }
}

#[test]
#[cfg(feature = "http")]
fn header_values() {
    for Vector { name, input, output, .. } in vectors::<String>("headerValues") {
        assert_eq!(crate::headers::encode_header_value(&input), output, "{name}");
    }
}

#[test]
#[cfg(feature = "http")]
fn credential_urls() {
    use crate::headers::{may_carry_credentials, parse_endpoint};
    for Vector { name, input, output, .. } in vectors::<bool>("credentialUrls") {
        let url = parse_endpoint(&input).unwrap();
        assert_eq!(may_carry_credentials(&url, false), output, "{name}");
        assert!(may_carry_credentials(&url, true), "{name}");
    }
}
