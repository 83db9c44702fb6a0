//! The grammar of a console line.

use std::path::PathBuf;
use std::time::Duration;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Args, CommandFactory, Parser, Subcommand, value_parser};
use glam::Vec3;
use ravelin_shared::time::Ticks;
use ravelin_shared::typed::{closest, number};
use unicode_normalization::UnicodeNormalization;

#[derive(Debug, Parser)]
#[command(multicall = true, disable_help_subcommand = true, disable_help_flag = true)]
#[command(mut_subcommands(|line| line.mut_args(|arg| arg.allow_negative_numbers(true))))]
pub enum Line {
    #[command(flatten)]
    World(World),
    #[command(flatten)]
    Hosting(Hosting),
    Wait {
        #[arg(value_parser = seconds)]
        seconds: Ticks,
    },
    Say {
        #[arg(required = true, allow_hyphen_values = true, value_name = "TEXT")]
        words: Vec<String>,
    },
    Status,
    Help,
    Quit,
}

/// These need a running server.
#[derive(Debug, Subcommand)]
pub enum Hosting {
    #[command(flatten)]
    Moderation(Moderation),
    Level {
        #[arg(value_name = "ID|FILE")]
        level: Option<String>,
    },
    Reload,
    Backup {
        folder: PathBuf,
    },
}

#[derive(Debug, Subcommand)]
pub enum Moderation {
    Players,
    Profile {
        who: String,
    },
    Kick {
        who: String,
        reason: Vec<String>,
    },
    Ban(Sentence),
    Unban {
        #[arg(value_name = "WHO|ADDRESS")]
        who: String,
    },
    Mute(Sentence),
    Unmute {
        #[arg(value_name = "WHO|ADDRESS")]
        who: String,
    },
    Bans,
}

#[derive(Debug, Args)]
pub struct Sentence {
    #[arg(value_name = "WHO|ADDRESS")]
    pub who: String,
    #[arg(long = "for", value_name = "TIME", value_parser = span)]
    pub length: Option<Duration>,
    /// Their address too.
    #[arg(long)]
    pub address: bool,
    pub reason: Vec<String>,
}

/// These act on the simulation alone.
#[derive(Debug, Subcommand)]
pub enum World {
    Spawn(Spawn),
    Drop {
        gun: String,
        #[command(flatten)]
        at: Point,
        #[command(flatten)]
        many: Many,
    },
    Give {
        who: String,
        item: String,
    },
    Select {
        who: String,
        item: String,
    },
    Use {
        who: String,
        ability: String,
    },
    Match {
        #[arg(value_parser = ["start"], value_name = "start")]
        verb: String,
    },
    Damage {
        who: String,
        #[arg(value_parser = number(0.0..=1e9))]
        amount: f32,
        #[arg(long, value_name = "WHO")]
        from: Option<String>,
    },
    Teleport {
        who: String,
        #[command(flatten)]
        to: Point,
    },
    Inspect {
        who: Option<String>,
    },
    Path {
        #[arg(required = true, num_args = 6, action = clap::ArgAction::Set, value_parser = coordinate())]
        #[arg(value_names = ["X", "Y", "Z", "X", "Y", "Z"])]
        ends: Vec<f32>,
    },
}

#[derive(Debug, Args)]
pub struct Spawn {
    pub kind: String,
    #[command(flatten)]
    pub at: Point,
    #[arg(long, value_name = "WHO")]
    pub name: Option<String>,
    #[arg(long, value_name = "DEG", default_value_t = 0.0, value_parser = number(-1e4..=1e4))]
    pub yaw: f32,
    #[command(flatten)]
    pub many: Many,
}

#[derive(Debug, Args)]
pub struct Many {
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(0..=200_000))]
    pub count: u32,
    #[arg(long, value_name = "M", default_value_t = 0.0, value_parser = number(0.0..=4096.0))]
    pub radius: f32,
}

#[derive(Debug, Args)]
pub struct Point {
    #[arg(value_parser = coordinate())]
    x: f32,
    #[arg(value_parser = coordinate())]
    y: f32,
    #[arg(value_parser = coordinate())]
    z: f32,
}

impl From<Point> for Vec3 {
    fn from(Point { x, y, z }: Point) -> Vec3 {
        Vec3::new(x, y, z)
    }
}

fn coordinate() -> impl Fn(&str) -> Result<f32, String> + Clone {
    number(-8192.0..=8192.0)
}

fn seconds(word: &str) -> Result<Ticks, String> {
    word.parse::<f32>().map_err(|_| "it must be a number of seconds".to_owned())?.try_into()
}

fn span(word: &str) -> Result<Duration, &'static str> {
    let span = humantime::parse_duration(word).ok().filter(|span| !span.is_zero());
    span.ok_or("it must be a time such as 30m, 12h or 7d")
}

/// Up to any comment. A word that starts with a double quote runs to the next one that ends a word.
fn words(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    loop {
        text = text.trim_start();
        if text.is_empty() || text.starts_with('#') {
            return words;
        }
        let quoted = text.strip_prefix('"').and_then(|inner| {
            let mut ends = inner.match_indices('"').map(|(at, _)| (&inner[..at], &inner[at + 1..]));
            ends.find(|(_, rest)| rest.chars().next().is_none_or(char::is_whitespace))
        });
        let (word, rest) = quoted.or(text.split_once(char::is_whitespace)).unwrap_or((text, ""));
        words.push(word);
        text = rest;
    }
}

/// A line that acts on the simulation, with the text that a recording keeps of it.
pub struct Order {
    pub(crate) line: World,
    pub(crate) text: String,
}

impl Order {
    /// `None` for any other line.
    pub fn read(text: &str) -> Result<Option<Order>, String> {
        Ok(match Line::read(text)? {
            Some(Line::World(line)) => Some(Order { line, text: text.into() }),
            _ => None,
        })
    }

    /// How many actors it asks for.
    pub fn count(&self) -> u32 {
        match &self.line {
            World::Spawn(Spawn { many, .. }) | World::Drop { many, .. } => many.count,
            _ => 0,
        }
    }
}

impl World {
    pub fn only_looks(&self) -> bool {
        matches!(self, World::Inspect { .. } | World::Path { .. })
    }
}

impl Line {
    /// Whether it changes nothing, and so is not worth a line in the log.
    pub fn only_looks(&self) -> bool {
        match self {
            Line::World(line) => line.only_looks(),
            Line::Hosting(Hosting::Moderation(line)) => {
                matches!(line, Moderation::Players | Moderation::Profile { .. } | Moderation::Bans)
            }
            line => matches!(
                line,
                Line::Status | Line::Help | Line::Hosting(Hosting::Level { level: None })
            ),
        }
    }

    /// `None` for a line with nothing but space and comment.
    pub fn read(text: &str) -> Result<Option<Line>, String> {
        let text: String = text.nfc().collect();
        let words = words(&text);
        let Some(verb) = words.first() else { return Ok(None) };
        let grammar = Line::command();
        let Some(command) = grammar.find_subcommand(verb) else {
            let hint = closest(verb, grammar.get_subcommands().map(clap::Command::get_name));
            return Err(format!("there is no command {verb:?}.{hint}"));
        };
        Line::try_parse_from(&words)
            .map(Some)
            .map_err(|error| format!("{}. Write: {}", cause(&error), usage(command)))
    }

    pub fn usages() -> Vec<String> {
        Line::command().get_subcommands().map(usage).collect()
    }
}

fn usage(command: &clap::Command) -> String {
    let words = command.get_arguments().map(|arg| {
        let value = arg.get_value_names().unwrap_or_default().join(" ");
        match (arg.get_long(), arg.is_required_set()) {
            (Some(flag), _) if !arg.get_action().takes_values() => format!(" [--{flag}]"),
            (Some(flag), _) => format!(" [--{flag} {value}]"),
            (None, true) => format!(" {value}"),
            (None, false) => format!(" [{value}]"),
        }
    });
    words.fold(command.get_name().to_owned(), |usage, word| usage + &word)
}

/// What clap has to say, on one line.
fn cause(error: &clap::Error) -> String {
    match (error.kind(), error.get(ContextKind::InvalidArg)) {
        (ErrorKind::MissingRequiredArgument, Some(ContextValue::Strings(missing))) => {
            format!("it lacks {}", missing.join(" "))
        }
        _ => error
            .to_string()
            .lines()
            .next()
            .unwrap_or_default()
            .trim_start_matches("error: ")
            .to_owned(),
    }
}
