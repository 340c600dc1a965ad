//! The time and memory of one process. This program runs it as its only child, and asks the kernel.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub seconds: f64,
    pub cpu: f64,
    pub megabytes: f64,
}

/// `xtask measure LOG PROGRAM...`: adds the program's cost to the log.
#[cfg(target_os = "linux")]
pub fn child(log: &str, program: &str, arguments: &[&str]) -> Result<()> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;

    let started = Instant::now();
    xtask::run(Command::new(program).args(arguments))?;
    let (seconds, usage) = (
        started.elapsed().as_secs_f64(),
        getrusage(UsageWho::RUSAGE_CHILDREN)?,
    );
    let cpu = (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6;
    let line = format!(
        "{seconds} {cpu} {}\n",
        usage.max_rss() as f64 * 1024.0 / 1e6
    );
    Ok(fs::File::options()
        .create(true)
        .append(true)
        .open(log)?
        .write_all(line.as_bytes())?)
}

#[cfg(not(target_os = "linux"))]
pub fn child(_: &str, _: &str, _: &[&str]) -> Result<()> {
    anyhow::bail!("the benchmark runs on Linux")
}

/// Takes the costs out of a log.
pub fn costs(log: &Path) -> Result<Vec<Cost>> {
    let text = fs::read_to_string(log)?;
    fs::remove_file(log)?;
    let cost = |line: &str| {
        let mut numbers = line.split(' ').flat_map(str::parse);
        Some(Cost {
            seconds: numbers.next()?,
            cpu: numbers.next()?,
            megabytes: numbers.next()?,
        })
    };
    text.lines()
        .map(cost)
        .collect::<Option<_>>()
        .context("the log of costs is damaged")
}

/// A command that runs `program` in `folder`, for [`once`] and [`best`].
pub fn measured(program: &Path, folder: &Path) -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["measure", "costs"]).arg(program);
    command.current_dir(folder);
    Ok(command)
}

/// The cost of one run, and what it printed.
pub fn once(command: &mut Command) -> Result<(Cost, String)> {
    let output = xtask::servers::output(command)?;
    let folder = command.get_current_dir().context("it has no folder")?;
    let cost = costs(&folder.join("costs"))?.pop();
    Ok((cost.context("nothing was measured")?, output))
}

/// The quickest of three runs. `before` runs ahead of each.
pub fn best(command: &mut Command, before: impl Fn()) -> Result<Cost> {
    let mut runs = Vec::new();
    for _ in 0..3 {
        before();
        runs.push(once(command)?.0);
    }
    let best = runs
        .into_iter()
        .min_by(|a, b| a.seconds.total_cmp(&b.seconds));
    best.context("nothing was measured")
}

/// Puts in `folder` a provider that runs `binary` and adds each process's cost to `folder/costs`.
pub fn wrap(binary: &Path, folder: &Path, name: &str) -> Result<()> {
    let wrapper = folder.join(format!("terraform-provider-{name}"));
    fs::write(
        &wrapper,
        format!(
            "#!/bin/sh\nexec {:?} measure {:?} {binary:?}\n",
            std::env::current_exe()?,
            folder.join("costs")
        ),
    )?;
    xtask::run(Command::new("chmod").arg("+x").arg(wrapper))
}

pub fn seconds(command: &mut Command) -> Result<f64> {
    let started = Instant::now();
    xtask::servers::output(command).map(|_| started.elapsed().as_secs_f64())
}
