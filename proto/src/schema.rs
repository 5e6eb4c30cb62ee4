//! The contract as static tables, so that one code path serves every RPC and nothing is decoded at
//! start-up. Each RPC and each message has a table named after it, such as [`SPLIT_PANE`] and [`PANE`].

/// An RPC.
pub struct Method {
    /// Its gRPC path.
    pub path: &'static str,
    pub doc: &'static str,
    /// The command that calls it, such as `pane split`.
    pub command: &'static str,
    /// Its JSON-lines method; empty if the client streams.
    pub name: &'static str,
    /// The `type` of its JSON result; empty if the response is a union, which has its own.
    pub result: &'static str,
    pub request: &'static Message,
    pub response: &'static Message,
    /// It waits for something, and is safe to call again after a server restart.
    pub waits: bool,
    /// It has any number of results.
    pub streams: bool,
}

impl Method {
    /// Finds a JSON-lines method.
    pub fn named(name: &str) -> Option<&'static Self> {
        METHODS.iter().copied().find(|method| method.name == name && !name.is_empty())
    }
}

pub struct Message {
    pub name: &'static str,
    pub doc: &'static str,
    pub fields: &'static [Field],
}

impl Message {
    /// The field that a path of names leads to.
    pub fn field(&self, path: &[&str]) -> Option<&'static Field> {
        let (name, rest) = path.split_first()?;
        let field = self.fields.iter().find(|field| field.name == *name)?;
        match field.kind {
            _ if rest.is_empty() => Some(field),
            Kind::Message(inner) => inner.field(rest),
            _ => None,
        }
    }

    /// The cases of its union, if it has one.
    pub fn variants(&self) -> impl Iterator<Item = &'static Field> + use<> {
        self.fields.iter().filter(|field| field.shape == Shape::Variant)
    }
}

pub struct Field {
    pub name: &'static str,
    pub doc: &'static str,
    pub number: u32,
    pub kind: Kind,
    pub shape: Shape,
    /// A JSON request must have it.
    pub required: bool,
    /// JSON leaves it out when it is false or empty.
    pub sparse: bool,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Bool,
    U32,
    U64,
    I32,
    F64,
    String,
    Bytes,
    /// The names of the values from 1.
    Enum(&'static [&'static str]),
    Message(&'static Message),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// One value, whose default is not told from its absence.
    Plain,
    Optional,
    List,
    /// With strings for keys.
    Map,
    /// One case of the message's union.
    Variant,
}

static NO_JSON_FORM: Message = Message { name: "", doc: "", fields: &[] };

include!(concat!(env!("OUT_DIR"), "/schema.rs"));
