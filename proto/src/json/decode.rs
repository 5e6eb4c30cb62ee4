//! Protobuf bytes to JSON.

use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};
use serde_json::{Map, Value};

use crate::schema::{Field, Kind, Message, Shape};
use crate::{Error, Result};

type Object = Map<String, Value>;

/// Fields that the schema lacks, from a newer server, are skipped.
pub fn from_wire(schema: &Message, bytes: &[u8]) -> Result<Value> {
    let malformed = || Error::failed("internal_error", format!("received a malformed {}", schema.name));
    message(schema, bytes).ok_or_else(malformed)
}

fn message(schema: &Message, mut bytes: &[u8]) -> Option<Value> {
    let mut object = Object::new();
    while !bytes.is_empty() {
        let (number, wire_type) = decode_key(&mut bytes).ok()?;
        match schema.fields.iter().find(|field| field.number == number) {
            Some(field) => read_field(field, wire_type, &mut bytes, &mut object)?,
            None => skip_field(wire_type, number, &mut bytes, DecodeContext::default()).ok()?,
        }
    }
    for field in schema.fields {
        if let Some(default) = written_default(field).filter(|_| !object.contains_key(field.name)) {
            object.insert(field.name.into(), default);
        }
    }
    Some(object.into())
}

fn read_field(field: &Field, wire_type: WireType, bytes: &mut &[u8], object: &mut Object) -> Option<()> {
    match field.shape {
        Shape::Plain | Shape::Optional => _ = object.insert(field.name.into(), value(field.kind, bytes)?),
        Shape::Variant => {
            object.insert("type".into(), field.name.into());
            match value(field.kind, bytes)? {
                Value::Object(fields) => object.extend(fields),
                other => _ = object.insert("value".into(), other),
            }
        }
        Shape::List => {
            let list = object.entry(field.name).or_insert(Value::Array(Vec::new())).as_array_mut()?;
            let is_number = !matches!(field.kind, Kind::String | Kind::Bytes | Kind::Message(_));
            if is_number && wire_type == WireType::LengthDelimited {
                let mut packed = delimited(bytes)?;
                while !packed.is_empty() {
                    list.push(value(field.kind, &mut packed)?);
                }
            } else {
                list.push(value(field.kind, bytes)?);
            }
        }
        Shape::Map => {
            let mut entry = delimited(bytes)?;
            let (mut key, mut item) = (String::new(), default(field.kind).unwrap_or_default());
            while !entry.is_empty() {
                match decode_key(&mut entry).ok()?.0 {
                    1 => key = text(&mut entry)?,
                    _ => item = value(field.kind, &mut entry)?,
                }
            }
            object.entry(field.name).or_insert(Object::new().into()).as_object_mut()?.insert(key, item);
        }
    }
    Some(())
}

fn value(kind: Kind, bytes: &mut &[u8]) -> Option<Value> {
    Some(match kind {
        Kind::Bool => (decode_varint(bytes).ok()? != 0).into(),
        Kind::U32 | Kind::U64 => decode_varint(bytes).ok()?.into(),
        Kind::I32 => (decode_varint(bytes).ok()? as i32).into(),
        Kind::F64 => f64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?).into(),
        Kind::String => text(bytes)?.into(),
        Kind::Bytes => super::of_bytes(delimited(bytes)?),
        Kind::Enum(names) => {
            let number = decode_varint(bytes).ok()?;
            names.get((number as usize).wrapping_sub(1)).map_or(number.into(), |&name| name.into())
        }
        Kind::Message(schema) => message(schema, delimited(bytes)?)?,
    })
}

fn text(bytes: &mut &[u8]) -> Option<String> {
    str::from_utf8(delimited(bytes)?).ok().map(Into::into)
}

fn delimited<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = usize::try_from(decode_varint(bytes).ok()?).ok()?;
    bytes.split_off(..length)
}

/// What JSON has for a field that the wire leaves out.
pub fn written_default(field: &Field) -> Option<Value> {
    match field.shape {
        _ if field.sparse => None,
        Shape::Plain => default(field.kind),
        Shape::List => Some(Value::Array(Vec::new())),
        Shape::Optional | Shape::Map | Shape::Variant => None,
    }
}

fn default(kind: Kind) -> Option<Value> {
    match kind {
        Kind::Bool => Some(false.into()),
        Kind::U32 | Kind::U64 | Kind::I32 => Some(0.into()),
        Kind::F64 => Some(0.0.into()),
        Kind::String | Kind::Bytes => Some("".into()),
        Kind::Enum(_) | Kind::Message(_) => None,
    }
}
