//! JSON to protobuf bytes.

use prost::encoding::{WireType, encode_key, encode_varint};
use serde_json::Value;

use crate::Result;
use crate::schema::{Field, Kind, Message, Shape};

/// A little less than the depth at which prost gives up.
const MAX_DEPTH: usize = 96;

/// Fails with `invalid_request`, naming the field.
pub fn to_wire(schema: &Message, value: &Value) -> Result<Vec<u8>> {
    Encoder::default().message(schema, value)
}

#[derive(Default)]
struct Encoder {
    /// The fields that lead to the value at hand.
    path: Vec<&'static str>,
}

impl Encoder {
    fn message(&mut self, schema: &Message, value: &Value) -> Result<Vec<u8>> {
        if !value.is_object() {
            return Err(self.expected("an object"));
        }
        if self.path.len() > MAX_DEPTH {
            return Err(crate::Error::limit(format!("a request can be nested {MAX_DEPTH} levels deep")));
        }
        let mut out = Vec::new();
        for field in schema.fields.iter().filter(|field| field.shape != Shape::Variant) {
            self.path.push(field.name);
            self.field(field, &value[field.name], &mut out)?;
            self.path.pop();
        }
        if schema.variants().next().is_some() {
            let Some(case) = schema.variants().find(|case| value["type"] == case.name) else {
                let names: Vec<_> = schema.variants().map(|case| case.name).collect();
                self.path.push("type");
                return Err(self.expected(&format!("one of {}", names.join(", "))));
            };
            let is_message = matches!(case.kind, Kind::Message(_));
            self.path.push(if is_message { case.name } else { "value" });
            self.value(case.number, case.kind, if is_message { value } else { &value["value"] }, &mut out)?;
            self.path.pop();
        }
        Ok(out)
    }

    fn field(&mut self, field: &Field, value: &Value, out: &mut Vec<u8>) -> Result<()> {
        match (field.shape, value) {
            (_, Value::Null) if field.required => Err(self.expected("given")),
            (_, Value::Null) => Ok(()),
            (Shape::List, Value::Array(items)) => {
                items.iter().try_for_each(|item| self.value(field.number, field.kind, item, out))
            }
            (Shape::List, _) => Err(self.expected("a list")),
            (Shape::Map, Value::Object(entries)) => entries.iter().try_for_each(|(key, item)| {
                let mut entry = Vec::new();
                delimited(1, key.as_bytes(), &mut entry);
                if !item.is_null() {
                    self.value(2, field.kind, item, &mut entry)?;
                }
                delimited(field.number, &entry, out);
                Ok(())
            }),
            (Shape::Map, _) => Err(self.expected("an object")),
            _ => self.value(field.number, field.kind, value, out),
        }
    }

    fn value(&mut self, number: u32, kind: Kind, value: &Value, out: &mut Vec<u8>) -> Result<()> {
        let mut varint = |integer: u64| {
            encode_key(number, WireType::Varint, out);
            encode_varint(integer, out);
        };
        let written = match kind {
            Kind::Bool => value.as_bool().map(u64::from).map(varint),
            Kind::U32 => value.as_u64().filter(|&integer| u32::try_from(integer).is_ok()).map(varint),
            Kind::U64 => value.as_u64().map(varint),
            Kind::I32 => value.as_i64().filter(|&n| i32::try_from(n).is_ok()).map(|n| varint(n as u64)),
            Kind::Enum(names) => {
                let given = value.as_str().map(|name| name.replace('-', "_"));
                names.iter().position(|&name| given.as_deref() == Some(name)).map(|at| varint(at as u64 + 1))
            }
            Kind::F64 => value.as_f64().map(|float| prost::encoding::double::encode(number, &float, out)),
            Kind::String => value.as_str().map(|text| delimited(number, text.as_bytes(), out)),
            Kind::Bytes => super::to_bytes(value).map(|bytes| delimited(number, &bytes, out)),
            Kind::Message(schema) => {
                return self.message(schema, value).map(|inner| delimited(number, &inner, out));
            }
        };
        written.ok_or_else(|| self.expected(&described(kind)))
    }

    fn expected(&self, what: &str) -> crate::Error {
        match self.path.as_slice() {
            [] => super::invalid_request(format!("the parameters must be {what}")),
            path => super::invalid_request(format!("`{}` must be {what}", path.join("."))),
        }
    }
}

fn delimited(number: u32, bytes: &[u8], out: &mut Vec<u8>) {
    encode_key(number, WireType::LengthDelimited, out);
    encode_varint(bytes.len() as u64, out);
    out.extend_from_slice(bytes);
}

fn described(kind: Kind) -> String {
    match kind {
        Kind::Bool => "true or false".into(),
        Kind::U32 => format!("a whole number from 0 to {}", u32::MAX),
        Kind::U64 => "a whole number from 0".into(),
        Kind::I32 => "a 32-bit whole number".into(),
        Kind::F64 => "a number".into(),
        Kind::String => "a string".into(),
        Kind::Bytes => "a base64 string".into(),
        Kind::Enum(names) => format!("one of {}", names.join(", ")),
        Kind::Message(_) => "an object".into(),
    }
}
