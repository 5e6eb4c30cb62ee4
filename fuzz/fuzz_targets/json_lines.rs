//! Any JSON-lines request is refused, or becomes a message that can be read back.

#![no_main]

use herdr_proto::json::{from_wire, to_wire};
use herdr_proto::schema::Method;
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|line: &[u8]| {
    let Ok(request) = serde_json::from_slice::<Value>(line) else { return };
    let Some(method) = request["method"].as_str().and_then(Method::named) else { return };
    if let Ok(wire) = to_wire(method.request, &request["params"]) {
        from_wire(method.request, &wire).unwrap();
    }
});
