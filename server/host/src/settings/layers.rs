//! Lays flags over variables over `server.toml`. One parser judges a value wherever it is written.

use std::collections::BTreeMap;
use std::env;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use clap::error::{ContextKind, ContextValue};
use clap::{Arg, ArgAction, Command};
use ravelin_shared::typed::closest;
use toml::{Spanned, Value};

/// A first `server.toml`.
pub const TEMPLATE: &str = include_str!("server.toml");

const PREFIX: &str = "RAVELIN_";
const MAX_BYTES: u64 = 1 << 20;
/// These say where the file is.
const NOT_KEYS: [&str; 2] = ["data", "config"];

#[derive(Clone)]
pub struct Layers(pub Command);

fn variable_of(arg: &Arg) -> String {
    format!("{PREFIX}{}", arg.get_id().as_str().to_uppercase())
}

impl Layers {
    /// Gives each flag its variable. An empty one counts as unset, as compose files leave them.
    pub fn new(command: Command) -> Result<Layers> {
        for arg in command.get_arguments() {
            let name = variable_of(arg);
            let Some(value) = env::var(&name).ok().filter(|it| !it.is_empty()) else { continue };
            check(arg, &[value]).map_err(|why| anyhow!("{name}: {why}"))?;
        }
        Ok(Layers(command.mut_args(|arg| match variable_of(&arg) {
            name if env::var_os(&name).is_some_and(|value| value.is_empty()) => arg,
            name => arg.env(name),
        })))
    }

    /// A warning for each variable that looks like a slip. Kubernetes sets others with our prefix.
    pub fn slips(&self) -> Vec<String> {
        let known: Vec<String> = self.0.get_arguments().map(variable_of).collect();
        let names = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        let slip = |name: String| {
            let stems = known.iter().map(|known| &known[PREFIX.len()..]);
            let hint =
                closest(name.strip_prefix(PREFIX)?, stems).replacen('"', &format!("\"{PREFIX}"), 1);
            (!hint.is_empty()).then(|| format!("{name} is no setting, and is ignored.{hint}"))
        };
        names.filter(|name| !known.contains(name)).filter_map(slip).collect()
    }

    /// Makes a file's values the defaults. It reports every fault, and quotes no secret.
    pub fn over_file(&self, path: &Path) -> Result<Layers> {
        let (name, mut bytes) = (path.display(), Vec::new());
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read the settings {name}"))?;
        ensure!(bytes.len() as u64 <= MAX_BYTES, "{name} is over 1 MB, which is the most.");
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
        let line = |offset: usize| text.bytes().take(offset).filter(|it| *it == b'\n').count() + 1;
        let garbled = text.find(char::REPLACEMENT_CHARACTER).filter(|_| is_garbled);
        garbled
            .map_or(Ok(()), |at| Err(anyhow!("{name}:{}: save the file as UTF-8.", line(at))))?;
        let table: BTreeMap<Spanned<String>, Value> = toml::from_str(&text).map_err(|error| {
            let advice = "Text goes in quotes, and a Windows path in single ones";
            let line = line(error.span().map_or(0, |span| span.start));
            anyhow!("{name}:{line}: {}. {advice}.", error.message().trim_end_matches('.'))
        })?;

        let (mut command, mut faults) = (self.0.clone(), Vec::new());
        for (key, value) in table {
            match self.judge(key.get_ref(), value) {
                Ok((_, values)) if values.is_empty() => {}
                Ok((id, values)) => command = command.mut_arg(id, |it| it.default_values(values)),
                Err(why) => faults.push((line(key.span().start), why)),
            }
        }
        faults.sort();
        let faults: Vec<_> =
            faults.iter().map(|(line, why)| format!("{name}:{line}: {why}")).collect();
        ensure!(faults.is_empty(), faults.join("\n"));
        Ok(Layers(command))
    }

    fn judge(&self, key: &str, value: Value) -> Result<(String, Vec<String>), String> {
        let id = key.replace('-', "_");
        if NOT_KEYS.contains(&id.as_str()) {
            return Err(format!("{key} says where this file is, so give it as --{key}."));
        }
        if id == "port" {
            return Err("there is no setting \"port\". Write: bind = \"0.0.0.0:PORT\"".into());
        }
        let args =
            || self.0.get_arguments().filter(|arg| !NOT_KEYS.contains(&arg.get_id().as_str()));
        let Some(arg) = args().find(|arg| arg.get_id() == id.as_str()) else {
            let hint = closest(key, args().map(|arg| arg.get_id().as_str()));
            return Err(format!("there is no setting {key:?}.{hint}"));
        };
        let values = match value {
            Value::Array(list) if matches!(arg.get_action(), ArgAction::Append) => list,
            value => vec![value],
        };
        let words = values.into_iter().map(|value| match value {
            Value::String(text) => Ok(text),
            // As a number, 1.50 would become another password.
            _ if arg.is_hide_env_values_set() => Err(format!("{key} must be in quotes.")),
            Value::Integer(number) => Ok(number.to_string()),
            Value::Float(number) => Ok(number.to_string()),
            Value::Boolean(flag) => Ok(flag.to_string()),
            other => Err(format!("{key} cannot be a TOML {}.", other.type_str())),
        });
        let mut words = words.collect::<Result<Vec<String>, String>>()?;
        words.retain(|word| !word.is_empty());
        check(arg, &words).map_err(|why| format!("{key}: {why}"))?;
        Ok((id, words))
    }
}

fn check(arg: &Arg, values: &[String]) -> Result<(), String> {
    let flag = arg.get_long().expect("every setting has one");
    values.iter().try_for_each(|value| {
        let command = Command::new("").no_binary_name(true).arg(arg.clone().env(None));
        let Err(error) = command.try_get_matches_from([format!("--{flag}={value}")]) else {
            return Ok(());
        };
        Err(match (std::error::Error::source(&error), error.get(ContextKind::ValidValue)) {
            (_, Some(ContextValue::Strings(choices))) => {
                let hint = closest(value, choices.iter().map(String::as_str));
                format!("{value:?} is not one of {}.{hint}", choices.join(", "))
            }
            (cause, _) => {
                let form = arg.get_value_names().unwrap_or_default().join(" ");
                let cause = cause.map(|it| format!(" ({it})")).unwrap_or_default();
                format!("{value:?} is not a valid {form}{cause}.")
            }
        })
    })
}
