use serde_json::json;

use crate::link::Link;
use crate::params::Params;
use crate::types::{CallToolResult, ContentBlock, Json, TextContent};
use crate::{CallOptions, ErrorKind, Result};

fn request(arguments: impl serde::Serialize, options: CallOptions<'_>) -> Result<String> {
    let mut params = Params::default();
    params.optional_object("arguments", arguments);
    let text = String::from_utf8(Link::legacy().request(7, "m", &params, &options)?).unwrap();
    Ok(text.parse::<Json>().unwrap().get("params").unwrap().to_string())
}

#[test]
fn raw_arguments_keep_their_numbers_and_lose_their_line_breaks() {
    let raw: Json = "{\r\n\"n\":123456789012345678901234567890,\"s\":\"\\n\"}".parse().unwrap();
    let expected = r#"{"arguments":{  "n":123456789012345678901234567890,"s":"\n"}}"#;
    assert_eq!(request(raw, CallOptions::default()).unwrap(), expected);
}

#[test]
fn arguments_are_an_object_or_nothing() {
    assert_eq!(request((), CallOptions::default()).unwrap(), "{}");
    assert_eq!(request([1], CallOptions::default()).unwrap_err().kind(), ErrorKind::Config);
}

#[test]
fn the_client_owns_the_progress_token() {
    let options = CallOptions::default().meta("a", json!(1)).meta("progressToken", json!("mine")).on_progress(|_| ());
    assert_eq!(request((), options).unwrap(), r#"{"_meta":{"a":1,"progressToken":7}}"#);
}

#[test]
fn a_tag_may_come_anywhere_and_have_escapes() {
    for text in [r#"{"type":"text","text":"a"}"#, r#"{"text":"a","type":"text"}"#, r#"{"type":"t\u0065xt","text":"a"}"#]
    {
        assert_eq!(serde_json::from_str::<ContentBlock>(text).unwrap(), TextContent::new("a").into());
    }
}

#[test]
fn text_that_was_cut_inside_a_character_is_still_read() {
    let block: TextContent = serde_json::from_str(r#"{"text":"ok\ud83c"}"#).unwrap();
    assert_eq!(block.text.trim_end_matches('\u{fffd}'), "ok");
}

#[test]
fn deep_nesting_does_not_use_the_stack() {
    let deep = "[".repeat(1_000_000) + &"]".repeat(1_000_000);
    let text = format!(r#"{{"content":[{{"more":{deep},"type":"new"}}],"structuredContent":{deep}}}"#);
    let result: CallToolResult = serde_json::from_str(&text).unwrap();
    assert!(serde_json::to_string(&result).unwrap() == text);
}
