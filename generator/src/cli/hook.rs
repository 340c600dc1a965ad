use std::path::PathBuf;
use std::process::ExitCode;

use super::{Gen, print};
use crate::base::problem::{Problem, Result, suggest};
use crate::facts::config::{self, ConfigFile};
use crate::openapi::load::{Location, Text};
use crate::output::{emit, write};
use crate::pipeline::Input;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tfsmith hook order\n  tfsmith hook data.coffees\n  tfsmith hook provider"
)]
pub struct Hook {
    /// A resource's name, data.NAME, ephemeral.NAME, action.NAME or `provider`
    name: String,
    /// The configuration file, to which the hook is added
    #[arg(long, value_name = "FILE", default_value = config::FILE_NAME)]
    config: PathBuf,
    /// Continue despite breaking changes when this command runs `gen`
    #[arg(long)]
    accept_breaking: bool,
}

impl Hook {
    pub fn run(self) -> Result<ExitCode> {
        if self.config.as_os_str() == config::FILE_NAME {
            super::last_gen::ensure_config()?;
        }
        if !self.config.exists() {
            let remedy = "this file lists the hooks, so run `tfsmith init DOCUMENT` first";
            return Err(Problem::new(self.config.display(), "does not exist", remedy).into());
        }
        let input = Input {
            config: Some(self.config.clone()),
            ..Input::default()
        };
        let spec = input.build(None)?.spec;
        let known: Vec<_> = (spec.hookables())
            .map(|hookable| {
                (
                    hookable.hook_key(),
                    emit::hook_file(hookable.section.key(), hookable.name),
                )
            })
            .chain([("provider".into(), "src/hooks/provider.rs".into())])
            .collect();
        let bare = self
            .name
            .replacen(&format!("{}_", spec.provider.name), "", 1);
        let find = |wanted: &str| known.iter().find(|(name, _)| name == wanted);
        let (name, path) = find(&self.name).or_else(|| find(&bare)).ok_or_else(|| {
            let remedy = suggest(
                &self.name,
                known.iter().map(|(name, _)| name),
                "`tfsmith explain --all` lists the names",
            );
            Problem::new(
                "the command line",
                format!("nothing is named `{}`", self.name),
                remedy,
            )
        })?;

        let location = Location::File(self.config.clone());
        let parse = |content| {
            ConfigFile::parse(
                Text {
                    location: location.clone(),
                    content,
                },
                &mut Vec::new(),
            )
        };
        let before = Text::read(&location)?.content;
        let mut wanted = parse(before.clone())?.config.hooks;
        let after = (!wanted.contains(name)).then(|| with_hook(&before, name));
        wanted.extend(after.iter().map(|_| name.clone()));
        let file = parse(after.clone().unwrap_or(before))
            .ok()
            .filter(|file| file.config.hooks == wanted)
            .ok_or_else(|| {
                Problem::new(
                    &location,
                    "is laid out in a way that tfsmith cannot edit",
                    format!("add `{name}` to its `hooks`, and run `tfsmith gen`"),
                )
            })?;
        let (text, tree) = input.read(&file, &mut Vec::new())?;
        let build = input.build_from(&file, &text, tree, None, Vec::new())?;
        let mut generate = Gen::default();
        generate.accept_breaking = self.accept_breaking;
        generate.is_adding_hook = true;
        generate.input = input;
        generate.write(&build)?;
        if let Some(after) = after {
            write::file(&self.config, &after)?;
        }
        print(&format!(
            "The hooks of `{name}` are in {}.\n",
            build.out.join(path).display()
        ))
    }
}

/// Edits the text, so that comments and layout stay.
fn with_hook(yaml: &str, name: &str) -> String {
    let mut lines: Vec<_> = yaml.lines().map(str::to_owned).collect();
    match lines.iter().position(|line| line.starts_with("hooks:")) {
        None => lines.push(format!("hooks: [{name}]")),
        Some(start) => match lines[start]
            .split('#')
            .next()
            .and_then(|code| code.rfind(']'))
        {
            Some(end) => {
                let is_first = lines[start][..end].trim_end().ends_with(['[', ',']);
                lines[start]
                    .insert_str(end, &format!("{}{name}", if is_first { "" } else { ", " }));
            }
            None => {
                let block = (start + 1..lines.len())
                    .take_while(|&index| !lines[index].starts_with(char::is_alphabetic));
                let last = block
                    .filter(|&index| lines[index].trim_start().starts_with('-'))
                    .last();
                let indent = last.and_then(|index| lines[index].find('-')).unwrap_or(2);
                lines.insert(last.unwrap_or(start) + 1, format!("{:indent$}- {name}", ""));
            }
        },
    }
    lines.join("\n") + "\n"
}
