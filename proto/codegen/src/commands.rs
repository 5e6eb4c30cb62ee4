//! Writes the CLI's table: a command for each RPC, and arguments for each field of its request.

use heck::{ToKebabCase, ToShoutySnakeCase};
use proc_macro2::TokenStream;
use prost_reflect::{DescriptorPool, FieldDescriptor, Kind, MethodDescriptor};
use quote::quote;

use crate::Result;
use crate::options::{self, Options, comment, short_name, stated_values};
use crate::schema::static_name;

pub fn table(pool: &DescriptorPool) -> Result<TokenStream> {
    let mut commands = Vec::new();
    for method in options::methods(pool) {
        if !Options::of_method(&method).is("hand_written") {
            commands.push(command(&method)?);
        }
    }
    Ok(quote!(pub static RPCS: &[Rpc] = &[#(#commands),*];))
}

fn command(method: &MethodDescriptor) -> Result<TokenStream> {
    let operation = Options::of_method(method);
    let output = match operation.text("print") {
        _ if operation.is("silent") => quote!(Silent),
        field if field.is_empty() => quote!(Json),
        field => {
            let names = field.split('.');
            quote!(Field(&[#(#names),*]))
        }
    };
    let mut parameters = Vec::new();
    for field in method.input().fields() {
        add_parameters(&field, None, &mut parameters)?;
    }
    let method = static_name(method.name());
    Ok(quote!(Rpc { method: &schema::#method, output: Output::#output, parameters: &[#(#parameters),*] }))
}

/// Adds the field's parameter and, for an inline message, those of its fields.
fn add_parameters(
    field: &FieldDescriptor,
    parent: Option<&FieldDescriptor>,
    parameters: &mut Vec<TokenStream>,
) -> Result<()> {
    let options = Options::of_field(field);
    let (mut spellings, mut members) = (Spellings::default(), Vec::new());
    match (options.choice("form").as_str(), field.kind()) {
        ("hidden", _) => return Ok(()),
        ("inline", Kind::Message(union)) if union.fields().all(|member| options::is_variant(&member)) => {
            for member in union.fields() {
                let tag = member.name();
                spellings.add(&name(&member), &help(&member), quote!(Variant(#tag)));
            }
        }
        ("inline", Kind::Message(message)) => {
            spellings.add(&name(field), &help(field), quote!(Switch("{}")));
            members.extend(message.fields());
        }
        ("switches", Kind::Enum(all)) => {
            for value in stated_values(&all) {
                let help = comment(&value.parent_file(), value.path());
                spellings.switch(
                    &short_name(&value).to_kebab_case(),
                    &help,
                    &format!("{:?}", short_name(&value)),
                );
            }
        }
        (form @ ("inline" | "switches"), _) => {
            return Err(format!("{} cannot be {form}", field.full_name()).into());
        }
        (form, _) => spellings.add_plain(field, form),
    }

    let path = parent.into_iter().chain([field]).map(|field| field.name());
    let needs =
        parent.into_iter().flat_map(|parent| [name(parent), Options::of_field(parent).text("implied_by")]);
    let needs = needs.filter(|flag| !flag.is_empty());
    // The mark keeps a field's id apart from those of its flags.
    let id = format!("={}", field.name());
    let conflicts = options.texts("conflicts").into_iter().map(|field| format!("={field}"));
    let spellings = spellings.0;
    let [required, is_path, stdin, on_by_default] =
        [options::is_required(field), options.is("path"), options.is("stdin"), options.is("on_by_default")];
    parameters.push(quote!(Parameter {
        id: #id, field: &[#(#path),*], spellings: &[#(#spellings),*], required: #required, is_path: #is_path,
        stdin: #stdin, on_by_default: #on_by_default, needs: &[#(#needs),*], conflicts: &[#(#conflicts),*],
    }));
    members.iter().try_for_each(|member| add_parameters(member, Some(field), parameters))
}

/// The ways to give one field.
#[derive(Default)]
struct Spellings(Vec<TokenStream>);

impl Spellings {
    fn add(&mut self, name: &str, help: &str, form: TokenStream) {
        self.0.push(quote!(Spelling { name: #name, help: #help, form: Form::#form }));
    }

    fn switch(&mut self, name: &str, help: &str, json: &str) {
        self.add(name, help, quote!(Switch(#json)));
    }

    fn add_plain(&mut self, field: &FieldDescriptor, form: &str) {
        let options = Options::of_field(field);
        let (name, mut help, selector) = (name(field), help(field), options.choice("selector"));
        if options.is("stdin") {
            help += " `-` reads it from standard input.";
        }
        let is_boolean = field.kind() == Kind::Bool && !field.is_list();
        let free_text = options.is("free_text");
        match form {
            "positional" => {
                self.add(&name.to_shouty_snake_case(), &help, quote!(Positional { free_text: #free_text }))
            }
            "words" => self.add(&name.to_shouty_snake_case(), &help, quote!(Words)),
            "trailing" => self.add(&name.to_shouty_snake_case(), &help, quote!(Trailing)),
            _ if is_boolean => self.switch(&name, &help, "true"),
            _ if selector != "unspecified" => {}
            _ => self.add(&name, &help, quote!(Flag)),
        }
        if selector != "unspecified" {
            let strict = selector == "strict";
            self.add("pane", &help, quote!(Flag));
            self.add("current", "The pane that this command runs in.", quote!(Current { strict: #strict }));
        }
        match options.text("clear") {
            clear if clear.is_empty() => {}
            clear if is_boolean => self.switch(&clear, &format!("The opposite of `--{name}`."), "false"),
            clear if field.is_map() => self.add(&clear, &format!("Remove this {name}."), quote!(ClearKey)),
            clear => self.switch(&clear, &format!("Remove the {name}."), "null"),
        }
        if let Some(last) = field.kind().as_enum().and_then(|all| stated_values(all).last().map(short_name)) {
            for shorthand in options.texts("shorthands") {
                self.switch(&shorthand, &format!("The same as `--{name} {last}`."), &format!("{last:?}"));
            }
        }
    }
}

fn name(field: &FieldDescriptor) -> String {
    match Options::of_field(field).text("name") {
        name if name.is_empty() => {
            field.name().trim_end_matches("_id").trim_end_matches("_ms").to_kebab_case()
        }
        name => name,
    }
}

fn help(field: &FieldDescriptor) -> String {
    comment(&field.parent_file(), field.path())
}
