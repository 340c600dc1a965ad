//! The usual spellings of a length of time.

use std::time::Duration;

const MINUTE: f64 = 60.0;
const HOUR: f64 = 60.0 * MINUTE;
const DAY: f64 = 24.0 * HOUR;

/// Reads `3600`, `1h`, `1 hour`, `PT1H` and `01:00:00`. Months and years have no fixed length.
pub fn parse(text: &str) -> Option<Duration> {
    let text = text.trim();
    let seconds = match text.strip_prefix(['P', 'p']) {
        Some(rest) => iso(&rest.to_lowercase())?,
        None if text.contains(':') => clock(text)?,
        None => amount(text).or_else(|| with_units(text, unit))?,
    };
    Duration::try_from_secs_f64(seconds).ok()
}

/// Reads a `timeouts` value. A bare number is refused, since it may be meant as minutes.
pub fn parse_timeout(text: &str) -> Option<Duration> {
    parse(text).filter(|_| amount(text.trim()).is_none())
}

fn amount(text: &str) -> Option<f64> {
    let is_plain = text.chars().all(|c| c.is_ascii_digit() || c == '.');
    text.parse().ok().filter(|_| is_plain)
}

fn unit(name: &str) -> Option<f64> {
    Some(match name {
        "ns" => 1e-9,
        "us" | "µs" | "μs" => 1e-6,
        "ms" => 1e-3,
        "s" | "sec" | "secs" | "second" | "seconds" => 1.0,
        "m" | "min" | "mins" | "minute" | "minutes" => MINUTE,
        "h" | "hr" | "hrs" | "hour" | "hours" => HOUR,
        "d" | "day" | "days" => DAY,
        "w" | "week" | "weeks" => 7.0 * DAY,
        _ => return None,
    })
}

/// The sum of one or more amounts, each followed by its unit.
fn with_units(mut text: &str, unit: impl Fn(&str) -> Option<f64>) -> Option<f64> {
    let mut seconds = 0.0;
    loop {
        let (number, rest) = text.split_at(text.find(char::is_alphabetic)?);
        let after = rest.trim_start_matches(char::is_alphabetic);
        seconds += amount(number.trim())? * unit(&rest[..rest.len() - after.len()])?;
        text = after.trim_start_matches([' ', ',']);
        if text.is_empty() {
            return Some(seconds);
        }
    }
}

/// What follows the `P` of ISO 8601, in lower case. Before the `t`, an `m` is a month.
fn iso(text: &str) -> Option<f64> {
    let part = |text: &str, names: &[&str]| {
        with_units(text, |name| unit(name).filter(|_| names.contains(&name)))
    };
    let (days, time) = (|text| part(text, &["w", "d"]), ["h", "m", "s"]);
    match text.split_once('t') {
        Some(("", rest)) => part(rest, &time),
        Some((date, rest)) => Some(days(date)? + part(rest, &time)?),
        None => days(text),
    }
}

/// `01:00:00`, perhaps after days: `2 01:00:00`, `2.01:00:00` or `2 days, 1:00:00`.
fn clock(text: &str) -> Option<f64> {
    let [start, minutes, seconds] = text.split(':').collect::<Vec<_>>()[..] else {
        return None;
    };
    let (days, hours) = start.rsplit_once([' ', '.']).unwrap_or(("0", start));
    let days = (amount(days).map(|days| days * DAY)).or_else(|| with_units(days, unit))?;
    Some(days + amount(hours)? * HOUR + amount(minutes)? * MINUTE + amount(seconds)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_length() {
        let spellings = "93600|93600.0|93600s|26h|26h0m0s|1d2h|1560m|1 day, 2 hours|P1DT2H|PT26H|\
            PT93600S|26:00:00|1 02:00:00|1.02:00:00.000|1 day, 2:00:00|93600000ms";
        for text in spellings.split('|') {
            assert_eq!(parse(text), Some(Duration::from_secs(93600)), "{text}");
        }
    }

    #[test]
    fn a_timeout_needs_a_unit() {
        assert_eq!(parse_timeout("1h30m"), Some(Duration::from_secs(5400)));
        assert_eq!(parse_timeout("1.5s"), Some(Duration::from_millis(1500)));
        assert_eq!(parse_timeout("90"), None);
    }

    #[test]
    fn what_has_no_certain_length_is_no_duration() {
        for text in "|P|PT|P1M|P1Y|1M|1y|01:30|1h30|-1|1e3|inf|h|never".split('|') {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
