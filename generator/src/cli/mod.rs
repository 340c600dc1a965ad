//! One module for each command.

mod dev;
mod diff;
mod docs;
mod explain;
mod export;
mod generate;
mod hook;
mod init;
mod last_gen;
mod launch;
mod lock;
mod mock;
mod new;
mod output;
mod package;
mod probe;
mod programs;
mod spec;
mod summary;
mod test;
mod unchanged;

use std::io::Write;
use std::process::ExitCode;

pub use dev::Dev;
pub use diff::Diff;
pub use docs::Docs;
pub use explain::Explain;
pub use export::Export;
pub use generate::Gen;
pub use hook::Hook;
pub use init::Init;
pub use lock::Lock;
pub use mock::Mock;
pub use new::New;
pub use package::Package;
pub use probe::Probe;
pub use spec::Spec;
pub use test::Test;

use crate::base::problem::{Problem, Problems, Result};
use crate::base::text::STACK;
use crate::base::words::count;

const MOST_WARNINGS: usize = 8;

/// Runs a command, prints its errors, and gives the exit status.
pub fn finish(command: impl FnOnce() -> Result<ExitCode> + Send) -> ExitCode {
    let result = std::thread::scope(|scope| {
        match std::thread::Builder::new()
            .stack_size(STACK)
            .spawn_scoped(scope, command)
        {
            Ok(thread) => thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(error) => Err(Problem::new(
                "tfsmith",
                format!("cannot start a thread: {error}"),
                "free some memory",
            )
            .into()),
        }
    });
    result.unwrap_or_else(|Problems { all, usage }| {
        all.iter().for_each(|problem| eprintln!("error: {problem}"));
        ExitCode::from(if usage { 2 } else { 1 })
    })
}

fn show_warnings(warnings: &[Problem]) {
    eprint!("{}", warning_lines(warnings));
}

fn warning_lines(warnings: &[Problem]) -> String {
    let shown = warnings.iter().take(MOST_WARNINGS);
    let mut lines: Vec<_> = shown.map(|one| format!("warning: {one}\n")).collect();
    if warnings.len() > MOST_WARNINGS {
        lines.push(format!(
            "warning: and {} more; `tfsmith gen --report FILE` lists them all\n",
            warnings.len() - MOST_WARNINGS
        ));
    }
    lines.concat()
}

/// Asks the user before `command` changes anything. `spared` says what a refusal has kept from happening.
fn confirm(command: &str, spared: &str) -> Result<(), Problem> {
    eprint!("Type yes to go on: ");
    let mut answer = String::new();
    _ = std::io::stdin().read_line(&mut answer);
    if answer.is_empty() {
        eprintln!();
    }
    let message = format!("was not confirmed, so {spared}");
    match ["yes", "y"].contains(&&*answer.trim().to_lowercase()) {
        true => Ok(()),
        false => Err(Problem::new(command, message, "answer yes, or pass --yes")),
    }
}

/// Unlike `print!`, this does not panic when the reader has gone, as `head` does.
pub fn print(text: &str) -> Result<ExitCode> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Problem::io("standard output".as_ref(), "be written", &error).into())
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}

/// The line that sets a variable in the user's shell.
fn export(variable: &str, value: &str) -> String {
    match cfg!(windows) {
        true => format!("$env:{variable} = '{}'\n", value.replace('\'', "''")),
        false => format!("export {variable}={}\n", shell_word(value)),
    }
}

/// The line that has the user's shell run what `command` prints.
fn evaluated(command: &str) -> String {
    match cfg!(windows) {
        true => format!("{command} | Invoke-Expression"),
        false => format!("eval \"$({command})\""),
    }
}

/// A word as a POSIX shell needs it, or on Windows PowerShell.
fn shell_word(word: &str) -> String {
    let is_plain = word
        .chars()
        .all(|c| c.is_alphanumeric() || "/._-:".contains(c));
    if is_plain {
        word.to_owned()
    } else {
        let quote = if cfg!(windows) { "''" } else { r"'\''" };
        format!("'{}'", word.replace('\'', quote))
    }
}
