//! Writes the tables of `herdr_proto::schema`: every method, and every message that JSON can reach.

use std::collections::BTreeMap;

use heck::ToShoutySnakeCase;
use proc_macro2::{Ident, TokenStream};
use prost_reflect::{DescriptorPool, FieldDescriptor, Kind, MessageDescriptor, MethodDescriptor};
use quote::{format_ident, quote};

use crate::Result;
use crate::options::{self, Options, comment};

pub fn tables(pool: &DescriptorPool) -> Result<TokenStream> {
    let mut messages = Messages::default();
    let (mut names, mut definitions) = (Vec::new(), Vec::new());
    for method in options::methods(pool) {
        let name = static_name(method.name());
        let fields = method_fields(&method, &mut messages)?;
        definitions.push(quote!(pub static #name: Method = Method { #fields };));
        names.push(name);
    }
    let messages = messages.0.values();
    Ok(quote! {
        /// Every RPC, in the order of `herdr.proto`.
        pub static METHODS: &[&Method] = &[#(&#names),*];
        #(#definitions)*
        #(#messages)*
    })
}

pub fn static_name(name: &str) -> Ident {
    format_ident!("{}", name.to_shouty_snake_case())
}

fn method_fields(method: &MethodDescriptor, messages: &mut Messages) -> Result<TokenStream> {
    let operation = Options::of_method(method);
    let path = format!("/{}/{}", method.parent_service().full_name(), method.name());
    let doc = comment(&method.parent_file(), method.path());
    let [command, name, mut result] = ["command", "method", "result"].map(|option| operation.text(option));
    if command.is_empty() || name.is_empty() != method.is_client_streaming() {
        return Err(format!("{path} needs a command and, unless the client streams, a method").into());
    }
    if result.is_empty() && method.output().fields().len() == 0 {
        result = "ok".into();
    }
    let (request, response) = match method.is_client_streaming() {
        true => (quote!(NO_JSON_FORM), quote!(NO_JSON_FORM)),
        false => (messages.add(&method.input())?, messages.add(&method.output())?),
    };
    let waits = operation.is("waits");
    let streams = method.is_server_streaming() && !waits;
    Ok(quote! {
        path: #path, doc: #doc, command: #command, name: #name, result: #result,
        request: &#request, response: &#response, waits: #waits, streams: #streams,
    })
}

#[derive(Default)]
struct Messages(BTreeMap<String, TokenStream>);

impl Messages {
    /// Defines the message and all that it holds, and returns the name of its table.
    fn add(&mut self, message: &MessageDescriptor) -> Result<TokenStream> {
        let name = message.name();
        let table = static_name(name);
        if !self.0.contains_key(name) {
            // A layout tree holds itself.
            self.0.insert(name.into(), TokenStream::new());
            let fields = message.fields().map(|field| self.field(&field)).collect::<Result<Vec<_>>>()?;
            let doc = comment(&message.parent_file(), message.path());
            let value = quote!(Message { name: #name, doc: #doc, fields: &[#(#fields),*] });
            self.0.insert(name.into(), quote!(pub static #table: Message = #value;));
        }
        Ok(quote!(#table))
    }

    fn field(&mut self, field: &FieldDescriptor) -> Result<TokenStream> {
        let unsupported = || format!("{} has a type with no JSON form", field.full_name());
        let (shape, kind) = match field.kind() {
            Kind::Message(entry) if field.is_map() => match entry.map_entry_key_field().kind() {
                Kind::String => (quote!(Map), entry.map_entry_value_field().kind()),
                _ => return Err(unsupported().into()),
            },
            kind if field.is_list() => (quote!(List), kind),
            kind if options::is_variant(field) => (quote!(Variant), kind),
            kind if field.supports_presence() => (quote!(Optional), kind),
            kind => (quote!(Plain), kind),
        };
        let kind = match kind {
            Kind::Bool => quote!(Bool),
            Kind::Uint32 => quote!(U32),
            Kind::Uint64 => quote!(U64),
            Kind::Int32 => quote!(I32),
            Kind::Double => quote!(F64),
            Kind::String => quote!(String),
            Kind::Bytes => quote!(Bytes),
            Kind::Enum(all) => {
                let values = options::stated_values(&all);
                if !values.iter().zip(1..).all(|(value, number)| value.number() == number) {
                    return Err(format!("{} must be numbered without gaps", all.full_name()).into());
                }
                let names = values.iter().map(options::short_name);
                quote!(Enum(&[#(#names),*]))
            }
            Kind::Message(message) => {
                let table = self.add(&message)?;
                quote!(Message(&#table))
            }
            _ => return Err(unsupported().into()),
        };
        let (name, number, sparse) = (field.name(), field.number(), options::is_sparse(field));
        let doc = comment(&field.parent_file(), field.path());
        // The command line asks for some lists and optional values that JSON can leave out.
        let can_be_empty = field.is_list() || field.field_descriptor_proto().proto3_optional();
        let required = options::is_required(field) && !can_be_empty;
        Ok(quote!(Field {
            name: #name, doc: #doc, number: #number, kind: Kind::#kind, shape: Shape::#shape,
            required: #required, sparse: #sparse,
        }))
    }
}
