use serde_json::{Value, json};

use super::*;
use crate::schema::{self, Kind, Shape};
use crate::v1 as pb;

#[test]
fn defaults_are_written_but_unset_fields_and_empty_maps_are_not() {
    let workspace = pb::Workspace {
        workspace_id: "w1".into(),
        agent_status: pb::AgentStatus::Blocked.into(),
        ..Default::default()
    };
    let expected = json!({
        "workspace_id": "w1", "number": 0, "label": "", "focused": false, "pane_count": 0, "tab_count": 0,
        "active_tab_id": "", "agent_status": "blocked", "cwd": "",
    });
    assert_eq!(of(&schema::WORKSPACE, &workspace).unwrap(), expected);
}

#[test]
fn the_innermost_union_names_the_type() {
    let exited =
        pb::PaneExitedEvent { pane_id: "w1:p1".into(), workspace_id: "w1".into(), exit_code: Some(-1) };
    let event = pb::Event { seq: u64::MAX, kind: Some(pb::event::Kind::PaneExited(exited)) };
    let item = pb::WatchEventsResponse { kind: Some(pb::watch_events_response::Kind::Event(event)) };
    let expected = json!({"type": "pane_exited", "seq": u64::MAX, "pane_id": "w1:p1", "workspace_id": "w1", "exit_code": -1});
    assert_eq!(of(&schema::WATCH_EVENTS_RESPONSE, &item).unwrap(), expected);
}

#[test]
fn a_null_token_is_an_empty_one_and_unknown_fields_are_ignored() {
    let given = json!({"pane_id": "w1:p1", "source": "s", "tokens": {"a": null}, "title": null, "other": 1});
    let request: pb::ReportPaneMetadataRequest =
        parse(&schema::REPORT_PANE_METADATA_REQUEST, &given).unwrap();
    assert_eq!((request.tokens["a"].as_str(), request.title), ("", None));
}

#[test]
fn a_refusal_names_the_field() {
    for (params, complaint) in [
        (json!({"match": {"type": "regex", "value": ""}}), "`pane_id` must be given"),
        (json!({"pane_id": "p", "match": {"type": "glob"}}), "`match.type` must be one of substring, regex"),
        (json!({"pane_id": "p", "match": {"type": "regex", "value": 1}}), "`match.value` must be a string"),
        (json!([]), "the parameters must be an object"),
    ] {
        let error = to_wire(&schema::WAIT_FOR_OUTPUT_REQUEST, &params).unwrap_err();
        assert_eq!(
            (&*error.code, error.message),
            ("invalid_request", format!("invalid request: {complaint}"))
        );
    }
}

#[test]
fn packed_lists_are_read() {
    let request = pb::SetSplitRatioRequest { path: vec![true, false], ratio: 0.25, ..Default::default() };
    let value = of(&schema::SET_SPLIT_RATIO_REQUEST, &request).unwrap();
    assert_eq!(value, json!({"path": [true, false], "ratio": 0.25}));
    assert_eq!(parse::<pb::SetSplitRatioRequest>(&schema::SET_SPLIT_RATIO_REQUEST, &value).unwrap(), request);
}

/// A value of that kind with every field set, chosen by `seed`.
fn sample(kind: Kind, seed: usize, depth: usize) -> Value {
    let Kind::Message(schema) = kind else {
        return match kind {
            Kind::Bool => true.into(),
            Kind::I32 => (-(seed as i32) - 1).into(),
            Kind::F64 => (seed as f64 + 0.5).into(),
            Kind::String => format!("é\n{seed}").into(),
            Kind::Bytes => of_bytes(&[255, seed as u8]),
            Kind::Enum(names) => names[seed % names.len()].into(),
            _ => (seed * 977 + 1).into(),
        };
    };
    let cases: Vec<_> = schema.variants().collect();
    let mut object = json!({});
    if !cases.is_empty() {
        // The first case of a tree is its leaf.
        let case = cases[if depth > 6 { 0 } else { seed % cases.len() }];
        match sample(case.kind, seed, depth + 1) {
            fields @ Value::Object(_) => object = fields,
            value => object["value"] = value,
        }
        object["type"] = case.name.into();
    }
    for field in schema.fields.iter().filter(|field| field.shape != Shape::Variant) {
        let value = sample(field.kind, seed + field.number as usize, depth + 1);
        object[field.name] = match field.shape {
            Shape::List => json!([value, value]),
            Shape::Map => json!({ "key": value }),
            _ => value,
        };
    }
    object
}

#[test]
fn every_message_survives_the_wire_and_no_cut_of_it_panics() {
    // The outer tag of a union within a union is not kept, so that one is only ever written.
    let tables = schema::METHODS.iter().flat_map(|method| [method.request, method.response]);
    for table in tables.filter(|table| table.name != "WatchEventsResponse").chain([&schema::EVENT]) {
        for seed in 0..table.variants().count().max(2) {
            let value = sample(Kind::Message(table), seed, 0);
            let bytes = to_wire(table, &value).unwrap();
            assert_eq!(from_wire(table, &bytes).unwrap(), value, "{}", table.name);
            for cut in 0..bytes.len().min(40) {
                assert_ne!(from_wire(table, &bytes[..cut]).ok().as_ref(), Some(&value), "{}", table.name);
            }
        }
    }
}
