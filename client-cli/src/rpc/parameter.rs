//! One field of a request on the command line: its arguments, and their way into the request.

use std::io::Read;
use std::path::Path;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser, ValueParser};
use clap::{Arg, ArgAction, ArgGroup, Command, ValueHint};
use herdr_sdk::paths::expand_tilde;
use herdr_sdk::proto::schema::{Field, Kind, Message, Shape};
use herdr_sdk::proto::{MAX_REQUEST_BYTES, json};
use herdr_sdk::{Error, Host};
use serde_json::{Value, json};

use crate::invocation::{Invocation, switch};
use crate::output::{Failure, Outcome};

/// See `Argument` in `options.proto`.
pub struct Parameter {
    pub id: &'static str,
    /// The way to the field from the request.
    pub field: &'static [&'static str],
    pub spellings: &'static [Spelling],
    pub required: bool,
    pub is_path: bool,
    pub stdin: bool,
    pub on_by_default: bool,
    /// If there are any, one of these flags must be given too.
    pub needs: &'static [&'static str],
    /// Ids of other parameters.
    pub conflicts: &'static [&'static str],
}

/// One way to give a field.
pub struct Spelling {
    pub name: &'static str,
    pub help: &'static str,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Flag,
    Positional {
        free_text: bool,
    },
    Words,
    Trailing,
    /// A flag that sets the field to this JSON.
    Switch(&'static str),
    /// A flag whose value is this case of a union.
    Variant(&'static str),
    /// A flag that empties one key of a map.
    ClearKey,
    /// `--current`. It sets nothing, since every call says which pane it comes from.
    Current {
        strict: bool,
    },
}

impl Parameter {
    pub fn define(&self, request: &Message, mut command: Command) -> Command {
        let field = self.schema(request);
        for spelling in self.spellings {
            let alone = self.spellings.len() == 1;
            command = command.arg(self.argument(spelling, field).required(self.required && alone));
        }
        // A map has keys to set and keys to clear, and an enum's shorthands repeat its flag.
        let has_flag = self.spellings[0].form == Form::Flag;
        let may_combine = has_flag && (field.shape == Shape::Map || matches!(field.kind, Kind::Enum(_)));
        let group = ArgGroup::new(self.id).args(self.spellings.iter().map(|spelling| spelling.name));
        let group = group.required(self.required && self.spellings.len() > 1).multiple(may_combine);
        command.group(group.conflicts_with_all(self.conflicts))
    }

    fn schema(&self, request: &Message) -> &'static Field {
        request.field(self.field).expect("both tables come from one descriptor")
    }

    fn argument(&self, &Spelling { name, help, form }: &Spelling, field: &Field) -> Arg {
        let repeats = matches!(field.shape, Shape::List | Shape::Map);
        let hint = if self.is_path { ValueHint::AnyPath } else { ValueHint::Unknown };
        let action = if repeats { ArgAction::Append } else { ArgAction::Set };
        let argument =
            Arg::new(name).help(help).action(action).value_hint(hint).value_parser(parser(field, form));
        match form {
            Form::Switch(_) | Form::Current { .. } => switch(name, help),
            Form::Flag | Form::Variant(_) | Form::ClearKey => {
                argument.long(name).value_name(self.value_name(field, form)).allow_hyphen_values(true)
            }
            Form::Positional { free_text } => argument.allow_hyphen_values(free_text),
            Form::Words => argument.num_args(1..).allow_hyphen_values(true),
            Form::Trailing => argument.num_args(1..).last(true),
        }
    }

    fn value_name(&self, field: &Field, form: Form) -> &'static str {
        match (form, field.shape, field.kind) {
            (Form::ClearKey, ..) => "NAME",
            (Form::Variant(_), ..) => "TEXT",
            (_, Shape::Map, _) => "NAME=VALUE",
            _ if self.is_path => "PATH",
            _ if field.name.ends_with("_id") => "ID",
            _ if field.name.ends_with("_ms") => "MS",
            (.., Kind::U32 | Kind::U64 | Kind::I32 | Kind::F64) => "N",
            (.., Kind::Message(_)) => "JSON",
            (.., Kind::Bytes) => "FILE",
            (.., Kind::String) => "TEXT",
            (.., Kind::Bool | Kind::Enum(_)) => "VALUE",
        }
    }

    /// Puts the field into the request, if it was given.
    pub fn read(&self, schema: &Message, invocation: &Invocation, request: &mut Value) -> Outcome {
        let field = self.schema(schema);
        let mut value = Value::from(self.on_by_default.then_some(true));
        for &Spelling { name, form, .. } in self.spellings {
            let given = match form {
                Form::Switch(_) | Form::Current { .. } if !invocation.has(name) => continue,
                Form::Switch(_) | Form::Current { .. } => Vec::new(),
                _ => match invocation.matches.get_many::<Value>(name) {
                    Some(given) => given.map(|value| without_host(name, value)).collect(),
                    None => continue,
                },
            };
            if !self.needs.is_empty() && !self.needs.iter().any(|flag| invocation.has(flag)) {
                return Err(Failure::usage(format!("--{name} requires --{}", self.needs.join(" or --"))));
            }
            let texts = given.iter().filter_map(Value::as_str);
            match (form, field.shape) {
                (Form::Current { strict: true }, _) if calling_pane(&invocation.host()?).is_none() => {
                    return Err(Failure::usage("--current works only inside a pane of this session"));
                }
                (Form::Current { .. }, _) => {}
                (Form::Switch(json), _) => value = json.parse().expect("the generator writes JSON"),
                (Form::Variant(case), _) => value = json!({"type": case, "value": given[0]}),
                (Form::Words, _) => value = texts.collect::<Vec<_>>().join(" ").into(),
                (Form::ClearKey, _) => texts.for_each(|key| value[key] = "".into()),
                (_, Shape::Map) => {
                    texts.filter_map(|pair| pair.split_once('=')).for_each(|(k, v)| value[k] = v.into())
                }
                (_, Shape::List) => value = given.into(),
                _ => value = given.into_iter().next().into(),
            }
        }
        if !value.is_null() {
            *self.field.iter().fold(request, |at, name| &mut at[name]) =
                self.complete(field, value, invocation)?;
        }
        Ok(())
    }

    /// Supplies what the value only refers to.
    fn complete(&self, field: &Field, value: Value, invocation: &Invocation) -> Outcome<Value> {
        Ok(match (value.as_str(), field.kind) {
            (Some(file), Kind::Bytes) => json::of_bytes(&read_input(file)?),
            (Some("-"), _) if self.stdin => {
                let text = String::from_utf8(read_input("-")?);
                text.map_err(|error| Failure::text(format!("standard input is not text: {error}")))?.into()
            }
            (Some(path), _) if self.is_path => absolute(path, &invocation.host()?)?.into(),
            _ => value,
        })
    }
}

fn without_host(name: &str, value: &Value) -> Value {
    value.as_str().map_or_else(|| value.clone(), |text| crate::fleet::without_prefix(name, text).into())
}

fn parser(field: &Field, form: Form) -> ValueParser {
    fn parsed<T: std::str::FromStr + Into<Value>>(text: &str) -> Result<Value, T::Err> {
        text.parse::<T>().map(Into::into)
    }
    let parse: fn(&str) -> Result<Value, String> = match (form, field.shape, field.kind) {
        (Form::Variant(_) | Form::ClearKey, ..) => |text| Ok(text.into()),
        (_, Shape::Map, _) => {
            |pair| pair.contains('=').then(|| pair.into()).ok_or("expected NAME=VALUE".into())
        }
        (.., Kind::String | Kind::Bytes) => |text| Ok(text.into()),
        (.., Kind::Bool) => |text| parsed::<bool>(text).map_err(|_| "expected true or false".into()),
        (.., Kind::U32) => {
            |text| parsed::<u32>(text).map_err(|_| "expected a whole number from 0 to 4294967295".into())
        }
        (.., Kind::U64) => |text| parsed::<u64>(text).map_err(|_| "expected a whole number from 0".into()),
        (.., Kind::I32) => |text| parsed::<i32>(text).map_err(|_| "expected a whole number".into()),
        (.., Kind::F64) => number,
        (.., Kind::Message(_)) => |text| parsed::<Value>(text).map_err(|error| error.to_string()),
        (.., Kind::Enum(names)) => {
            let spelled = |&name: &&'static str| match name.contains('_') {
                true => PossibleValue::new(&*name.replace('_', "-").leak()).alias(name),
                false => PossibleValue::new(name),
            };
            return PossibleValuesParser::new(names.iter().map(spelled)).map(Value::from).into();
        }
    };
    parse.into()
}

/// Parses a finite number.
pub fn number(text: &str) -> Result<Value, String> {
    text.parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .map(Value::from)
        .ok_or("expected a number".into())
}

/// The pane that this command runs in, if it is one of that host's.
pub fn calling_pane(host: &Host) -> Option<String> {
    let socket = &host.session()?.socket;
    let is_ours = std::env::var_os("HERDR_SOCKET_PATH").is_none_or(|ours| Path::new(&ours) == socket);
    std::env::var("HERDR_PANE_ID").ok().filter(|id| is_ours && !id.is_empty())
}

/// The path as the server needs it. One on another machine is left for that server to judge.
pub fn absolute(path: &str, host: &Host) -> Outcome<String> {
    if host.is_remote() {
        return Ok(path.to_owned());
    }
    let failed =
        |cause: &dyn std::fmt::Display| Failure::usage(format!("cannot use the path {path:?}: {cause}"));
    let absolute = std::path::absolute(expand_tilde(path)).map_err(|error| failed(&error))?;
    absolute.into_os_string().into_string().map_err(|_| failed(&"the current directory's name is not UTF-8"))
}

/// The contents of a file, or of standard input for `-`.
pub fn read_input(file: &str) -> Outcome<Vec<u8>> {
    let failed = |error| Failure::text(format!("cannot read {file}: {error}"));
    let source: Box<dyn Read> = match file {
        "-" => Box::new(std::io::stdin()),
        _ => Box::new(std::fs::File::open(file).map_err(failed)?),
    };
    let mut bytes = Vec::new();
    source.take(MAX_REQUEST_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    if bytes.len() > MAX_REQUEST_BYTES {
        return Err(Error::limit(format!("an input can have {} MiB", MAX_REQUEST_BYTES >> 20)).into());
    }
    Ok(bytes)
}
