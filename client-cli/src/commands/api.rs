//! `herdr api schema`: the contract, as JSON Schema or as its proto files.

use std::fs;
use std::path::Path;

use clap::Command;
use herdr_sdk::proto::json::written_default;
use herdr_sdk::proto::schema::{EVENT, Field, Kind, METHODS, Message, Method, Shape};
use herdr_sdk::proto::{PROTOCOL, VERSION};
use serde_json::{Map, Value, json};

use crate::catalog::Written;
use crate::invocation::{Invocation, flag, switch};
use crate::output::{Failure, Outcome, print, print_line, table};

include!(concat!(env!("OUT_DIR"), "/sources.rs"));

pub const COMMANDS: &[Written] = &[Written::new(
    "api schema",
    "List the API's methods, or write out its schema. Needs no server.",
    args,
    run,
)];

fn args(command: Command) -> Command {
    command.args([
        switch("json", "Print the JSON Schema of the JSON-lines protocol."),
        flag("output", "PATH", "Write that schema to a file.").conflicts_with("json"),
        flag("proto", "DIR", "Write the proto files under this directory. Default: the current one.")
            .num_args(0..=1)
            .allow_hyphen_values(false)
            .default_missing_value(".")
            .conflicts_with_all(["json", "output"]),
    ])
}

fn run(invocation: &Invocation) -> Outcome {
    if let Some(directory) = invocation.text("proto") {
        SOURCES.iter().try_for_each(|(name, text)| write(&Path::new(directory).join(name), text))?;
        print_line(format!("wrote {} proto files to {directory}/herdr/v1", SOURCES.len()))
    } else if let Some(file) = invocation.text("output") {
        write(Path::new(file), &format!("{:#}\n", document()))?;
        print_line(format!("wrote API schema to {file}"))
    } else if invocation.has("json") {
        print_line(format!("{:#}", document()))
    } else {
        let rows = METHODS.iter().map(|method| [method.path, method.name, method.command].map(String::from));
        print(format!("herdr.v1, protocol {PROTOCOL}\n\n{}", table(["gRPC", "JSON lines", "command"], rows)))
    }
}

fn write(file: &Path, text: &str) -> Outcome {
    let written = file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(file, text));
    written.map_err(|error| Failure::text(format!("cannot write {}: {error}", file.display())))
}

fn document() -> Value {
    let mut definitions = Definitions::default();
    let methods = || METHODS.iter().filter(|method| !method.name.is_empty());
    let mut requests: Vec<_> = methods()
        .map(|method| request(method.name, method.doc, definitions.reference(method.request)))
        .collect();
    let mut results: Vec<_> = methods().map(|method| result(method, &mut definitions)).collect();
    let text = json!({"type": "string"});
    let event = object([
        ("event", text.clone()),
        ("data", json!({"anyOf": [definitions.reference(&EVENT), {"type": "object"}]})),
    ]);

    // The two methods that have no RPC.
    let subscriptions = json!({"type": "array", "items": object([("type", text.clone())])});
    requests.extend([
        request(
            "events.subscribe",
            "Follow events of some types.",
            object([("subscriptions", subscriptions)]),
        ),
        request(
            "events.wait",
            "Wait for one event.",
            object([("match_event", object([("event", text.clone())]))]),
        ),
    ]);
    results.extend([
        object([("type", json!({"const": "subscription_started"}))]),
        object([("type", json!({"const": "wait_matched"})), ("event", event.clone())]),
    ]);

    let error = object([("code", text.clone()), ("message", text.clone())]);
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Herdr's JSON-lines protocol",
        "version": VERSION,
        "protocol": PROTOCOL,
        "schemas": {
            "request": {"oneOf": requests},
            "success_response": object([("id", text.clone()), ("result", json!({"anyOf": results}))]),
            "error_response": object([("id", text), ("error", error)]),
            "event": event,
        },
        "$defs": definitions.0,
    })
}

fn request(method: &str, description: &str, params: Value) -> Value {
    let mut request = object([("id", json!({"type": "string"})), ("method", json!({"const": method}))]);
    request["description"] = description.into();
    request["properties"]["params"] = params;
    request
}

fn result(method: &Method, definitions: &mut Definitions) -> Value {
    let response = definitions.reference(method.response);
    match method.result {
        "" => response,
        name => {
            json!({"title": method.name, "allOf": [object([("type", json!({"const": name}))]), response]})
        }
    }
}

/// An object that has all of these properties.
fn object<const N: usize>(properties: [(&str, Value); N]) -> Value {
    let required: Vec<_> = properties.iter().map(|(name, _)| *name).collect();
    json!({"type": "object", "required": required, "properties": Value::from_iter(properties)})
}

#[derive(Default)]
struct Definitions(Map<String, Value>);

impl Definitions {
    fn reference(&mut self, message: &Message) -> Value {
        if !self.0.contains_key(message.name) {
            // A layout tree holds itself.
            self.0.insert(message.name.into(), Value::Null);
            let definition = self.definition(message);
            self.0[message.name] = definition;
        }
        json!({"$ref": format!("#/$defs/{}", message.name)})
    }

    fn definition(&mut self, message: &Message) -> Value {
        let fields = || message.fields.iter().filter(|field| field.shape != Shape::Variant);
        let properties: Value = fields().map(|field| (field.name, self.property(field))).collect();
        let required: Vec<_> = fields().filter(|field| field.required).map(|field| field.name).collect();
        let mut definition = json!({"description": message.doc, "type": "object", "properties": properties, "required": required});
        let cases: Vec<_> = message.variants().map(|case| self.case(case)).collect();
        if !cases.is_empty() {
            definition["oneOf"] = cases.into();
        }
        definition
    }

    fn case(&mut self, case: &Field) -> Value {
        let (tag, value) = (("type", json!({"const": case.name})), self.value(case.kind));
        let mut schema = match case.kind {
            Kind::Message(inner) if inner.variants().next().is_some() => value,
            Kind::Message(_) => json!({"allOf": [object([tag]), value]}),
            _ => object([tag, ("value", value)]),
        };
        schema["description"] = case.doc.into();
        schema
    }

    fn property(&mut self, field: &Field) -> Value {
        let value = self.value(field.kind);
        let mut schema = match field.shape {
            Shape::List => json!({"type": "array", "items": value}),
            Shape::Map => {
                json!({"type": "object", "additionalProperties": {"anyOf": [value, {"type": "null"}]}})
            }
            _ => value,
        };
        schema["description"] = field.doc.into();
        if let Some(default) = written_default(field).filter(|_| !field.required) {
            schema["default"] = default;
        }
        schema
    }

    fn value(&mut self, kind: Kind) -> Value {
        match kind {
            Kind::Bool => json!({"type": "boolean"}),
            Kind::U32 | Kind::U64 => json!({"type": "integer", "minimum": 0}),
            Kind::I32 => json!({"type": "integer"}),
            Kind::F64 => json!({"type": "number"}),
            Kind::String => json!({"type": "string"}),
            Kind::Bytes => json!({"type": "string", "contentEncoding": "base64"}),
            Kind::Enum(names) => json!({"enum": names}),
            Kind::Message(message) => self.reference(message),
        }
    }
}
