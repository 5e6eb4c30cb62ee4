//! The JSON form of messages, shared by the CLI's output and the JSON-lines protocol.
//!
//! - Fields keep their proto names. Unset optional fields, empty maps and `sparse` defaults are left out.
//! - An enum is its value's name, in lower case and without the prefix. The unspecified value is left out.
//! - A `oneof` named `kind` is a union: `type` names the case, and the case's fields stand beside it.
//!   A case that is not a message stands under `value`. Of nested unions, the innermost names the `type`.
//! - Every integer is a number, and bytes are base64.
//! - In a request, `null` is unset, but in a map it is the empty string. Unknown fields are ignored.

mod call;
mod decode;
mod encode;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
pub use call::{Replies, call};
pub use decode::{from_wire, written_default};
pub use encode::to_wire;
use serde_json::{Value, json};

use crate::schema::Message;
use crate::{Error, Result};

/// The JSON form of a message. `schema` is the table of its type.
pub fn of(schema: &Message, message: &impl prost::Message) -> Result<Value> {
    from_wire(schema, &message.encode_to_vec())
}

/// The message that some JSON stands for. `schema` is the table of its type.
pub fn parse<M: prost::Message + Default>(schema: &Message, value: &Value) -> Result<M> {
    M::decode(&*to_wire(schema, value)?).map_err(invalid_request)
}

pub fn of_bytes(bytes: &[u8]) -> Value {
    BASE64_STANDARD.encode(bytes).into()
}

pub fn to_bytes(value: &Value) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(value.as_str()?).ok()
}

/// The line that answers the request with this id.
pub fn reply(id: &str, outcome: Result<Value>) -> Value {
    let mut reply = json!({ "id": id });
    match outcome {
        Ok(result) => reply["result"] = result,
        Err(error) => reply["error"] = of_error(&error),
    }
    reply
}

pub fn of_error(error: &Error) -> Value {
    json!({ "code": error.code, "message": error.message })
}

pub fn invalid_request(cause: impl std::fmt::Display) -> Error {
    Error::invalid("invalid_request", format!("invalid request: {cause}"))
}

#[cfg(test)]
mod tests;
