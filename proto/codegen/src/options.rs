//! Reads the comments and the custom options of `options.proto` from descriptors.

use heck::ToShoutySnakeCase;
use prost_reflect::{
    DescriptorPool, DynamicMessage, EnumDescriptor, EnumValueDescriptor, FieldDescriptor, FileDescriptor,
    Kind, MethodDescriptor, ReflectMessage, Value,
};

/// An `Operation` or an `Argument`; all defaults where none is stated.
pub struct Options(DynamicMessage);

impl Options {
    pub fn of_method(method: &MethodDescriptor) -> Self {
        Self::within(&method.options(), "herdr.v1.operation")
    }

    pub fn of_field(field: &FieldDescriptor) -> Self {
        Self::within(&field.options(), "herdr.v1.arg")
    }

    fn within(options: &DynamicMessage, name: &str) -> Self {
        Self(extension(options, name).as_message().expect("the option is a message").clone())
    }

    fn get(&self, name: &str) -> Value {
        self.0.get_field_by_name(name).expect("options.proto has the field").into_owned()
    }

    pub fn text(&self, name: &str) -> String {
        self.get(name).as_str().expect("a string").to_owned()
    }

    pub fn texts(&self, name: &str) -> Vec<String> {
        self.get(name).as_list().expect("a list").iter().filter_map(Value::as_str).map(Into::into).collect()
    }

    pub fn is(&self, name: &str) -> bool {
        self.get(name).as_bool().expect("a boolean")
    }

    /// The short name of an enum's value, such as `positional`.
    pub fn choice(&self, name: &str) -> String {
        let kind = self.0.descriptor().get_field_by_name(name).expect("options.proto has the field").kind();
        let value = kind.as_enum().zip(self.get(name).as_enum_number()).and_then(|(all, n)| all.get_value(n));
        short_name(&value.expect("an enum value"))
    }
}

fn extension(options: &DynamicMessage, name: &str) -> Value {
    let extension = options.descriptor().parent_pool().get_extension_by_name(name);
    options.get_extension(&extension.expect("options.proto is imported")).into_owned()
}

pub fn is_sparse(field: &FieldDescriptor) -> bool {
    extension(&field.options(), "herdr.v1.sparse") == Value::Bool(true)
}

/// Whether a request must have the field.
pub fn is_required(field: &FieldDescriptor) -> bool {
    let options = Options::of_field(field);
    if options.0.has_field_by_name("required") {
        return options.is("required");
    }
    field.parent_message().name().ends_with("Request")
        && !(field.supports_presence() || field.is_list())
        && !matches!(field.kind(), Kind::Bool | Kind::Enum(_) | Kind::Message(_))
}

/// Whether the field is one case of a union, which is a `oneof` named `kind`.
pub fn is_variant(field: &FieldDescriptor) -> bool {
    field.containing_oneof().is_some_and(|oneof| oneof.name() == "kind")
}

pub fn methods(pool: &DescriptorPool) -> Vec<MethodDescriptor> {
    pool.services().flat_map(|service| service.methods().collect::<Vec<_>>()).collect()
}

/// Every value but the unspecified one.
pub fn stated_values(all: &EnumDescriptor) -> Vec<EnumValueDescriptor> {
    all.values().filter(|value| value.number() != 0).collect()
}

/// `AGENT_STATUS_IDLE` is `idle`.
pub fn short_name(value: &EnumValueDescriptor) -> String {
    let prefix = value.parent_enum().name().to_shouty_snake_case() + "_";
    value.name().trim_start_matches(&prefix).to_lowercase()
}

/// The comment above the element at `path`, on one line.
pub fn comment(file: &FileDescriptor, path: &[i32]) -> String {
    let info = file.file_descriptor_proto().source_code_info.as_ref();
    let location = info.and_then(|info| info.location.iter().find(|location| location.path == path));
    let text = location.map_or("", |location| location.leading_comments());
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
