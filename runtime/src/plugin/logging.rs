//! Log lines in the form that the CLI reads from a provider's standard error.

use std::io::Write;

use log::LevelFilter;
use serde_json::json;

use crate::provider::secrets;

/// The CLI reads a line of up to 64 KiB, and escaping can make a message several times longer.
const LONGEST_MESSAGE: usize = 8_000;

pub fn start() {
    let chosen = ["TF_LOG_PROVIDER", "TF_LOG"].map(|name| std::env::var(name).unwrap_or_default());
    let level = match chosen.iter().find(|level| !level.is_empty()) {
        // The CLI takes any word that is not a level, such as `JSON`, for trace.
        Some(level) => level.parse().unwrap_or(LevelFilter::Trace),
        None => LevelFilter::Error,
    };
    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(level);
    }
    std::panic::set_hook(Box::new(|panic| log::error!("{panic}")));
}

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.level() <= log::max_level()
    }

    fn log(&self, record: &log::Record) {
        let message = secrets::redact(&record.args().to_string());
        let now = time::OffsetDateTime::now_utc();
        let (hour, minute, second, micro) = now.to_hms_micro();
        let line = json!({
            "@level": record.level().as_str().to_lowercase(),
            "@message": message.chars().take(LONGEST_MESSAGE).collect::<String>(),
            "@module": record.target(),
            "@timestamp": format!("{}T{hour:02}:{minute:02}:{second:02}.{micro:06}Z", now.date()),
        });
        _ = std::io::stderr().write_all(format!("{line}\n").as_bytes());
    }

    fn flush(&self) {}
}
