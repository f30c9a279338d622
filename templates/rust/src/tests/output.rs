use serde_json::{Map, Value, json};

use crate::output::Validator;

fn compile(schema: Value) -> Result<Validator, String> {
    Validator::compile(&schema.into())
}

#[test]
fn a_format_only_annotates_in_draft_07() {
    let fields = json!({ "default": { "format": "email" }, "format": { "type": "string" } });
    let schema = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "properties": fields });
    let validator = compile(schema).unwrap();
    assert_eq!(validator.check(&json!({ "default": "no address" }).into()), Ok(()));
    assert!(validator.check(&json!({ "format": 1 }).into()).unwrap_err().contains("/format"));
}

#[test]
fn a_reference_to_a_file_is_not_read() {
    let path = std::env::temp_dir().join(format!("sextet-schema-{}.json", std::process::id()));
    std::fs::write(&path, "{}").unwrap();
    let outcome = compile(json!({ "$ref": format!("file://{}", path.display()) }));
    std::fs::remove_file(path).unwrap();
    assert!(outcome.is_err());
}

#[test]
fn a_recursive_schema_checks_a_deep_value() {
    let validator =
        compile(json!({ "anyOf": [{ "type": "array", "items": { "$ref": "#" } }, { "const": 1 }] })).unwrap();
    let nested = |core: &str| format!("{}{core}{}", "[".repeat(126), "]".repeat(126)).parse().unwrap();
    assert_eq!(validator.check(&nested("1")), Ok(()));
    assert!(validator.check(&nested("2")).is_err());
}

#[test]
fn a_long_chain_of_references_does_not_overflow_the_stack() {
    let link = |n: usize| (n.to_string(), json!({ "$ref": format!("#/$defs/{}", n + 1) }));
    let chain: Map<_, _> = (0..2000).map(link).chain([("2000".to_owned(), json!({ "const": 1 }))]).collect();
    let validator = compile(json!({ "$ref": "#/$defs/0", "$defs": chain })).unwrap();
    assert_eq!(validator.check(&json!(1).into()), Ok(()));
    assert!(validator.check(&json!(2).into()).is_err());
}

#[test]
fn a_deep_schema_compiles() {
    let schema = format!("{}{{}}{}", r#"{"not":"#.repeat(126), "}".repeat(126));
    assert_eq!(Validator::compile(&schema.parse().unwrap()).unwrap().check(&json!(1).into()), Ok(()));
}
