//! What a response's headers say of the API's rate limit.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::{READ_TIMEOUT, Response};
use crate::rest::reconcile::parse_time;

/// A number of seconds above this is a Unix time. The same goes for a thousand times as many milliseconds.
const FIRST_UNIX_TIME: f64 = 1e9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quota {
    /// How many more requests the API accepts until the reset.
    pub remaining: u64,
    pub until_reset: Duration,
}

impl Quota {
    /// The tightest limit that the response states.
    pub fn of(response: &Response) -> Option<Self> {
        // The server's clock says how far off its own times are.
        let date = response.header("date");
        let now = date.and_then(|date| httpdate::parse_http_date(date).ok());
        let now = now.unwrap_or_else(SystemTime::now);
        let separate = ["ratelimit", "x-ratelimit", "x-rate-limit"].map(|prefix| {
            let header = |name: &str| response.header(&format!("{prefix}-{name}"));
            header("remaining").zip(header("reset"))
        });
        // Draft 7 has `limit=100, remaining=50, reset=30`, and later drafts `"burst";r=50;t=30, "daily";r=900;t=7200`.
        let combined = response.headers("ratelimit").flat_map(|text| {
            let policies = text.split(',').map(|policy| pair(policy, ';', ["r", "t"]));
            policies.chain([pair(text, ',', ["remaining", "reset"])])
        });
        let stated = separate.into_iter().chain(combined).flatten();
        let quotas = stated.filter_map(|(remaining, reset)| {
            let remaining = remaining.trim().parse::<f64>().ok();
            Some(Self {
                // Some APIs write -1 for no limit.
                remaining: remaining.filter(|count| *count >= 0.0)? as u64,
                until_reset: time_until(reset.trim(), now)?,
            })
        });
        quotas.min_by_key(|quota| (quota.remaining, std::cmp::Reverse(quota.until_reset)))
    }

    /// Whether the reset comes soon enough to wait for. Otherwise the API's refusal says more than a timeout would.
    pub fn resets_soon(self) -> bool {
        self.until_reset < READ_TIMEOUT
    }
}

/// The values of two names in a list of `name=value`.
fn pair<'t>(list: &'t str, separator: char, names: [&str; 2]) -> Option<(&'t str, &'t str)> {
    let [first, second] = names.map(|name| {
        let mut members = list.split(separator);
        members.find_map(|member| member.trim().strip_prefix(name)?.strip_prefix('='))
    });
    first.zip(second)
}

/// `reset` is a number of seconds, a Unix time in seconds or milliseconds, or a date.
fn time_until(reset: &str, now: SystemTime) -> Option<Duration> {
    let seconds = |number: f64| Duration::try_from_secs_f64(number).ok();
    let time = match reset.parse::<f64>() {
        Ok(number) if number < FIRST_UNIX_TIME => return seconds(number),
        Ok(number) if number < FIRST_UNIX_TIME * 1e3 => UNIX_EPOCH.checked_add(seconds(number)?)?,
        Ok(number) => UNIX_EPOCH.checked_add(seconds(number / 1e3)?)?,
        Err(_) => (httpdate::parse_http_date(reset).ok()).or(parse_time(reset).map(Into::into))?,
    };
    Some(time.duration_since(now).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `headers` has a line for each. The server's clock is at the Unix time 1,800,000,000.
    fn quota(headers: &str) -> Option<(u64, u64)> {
        let mut head = http::Response::builder().header("date", "Fri, 15 Jan 2027 08:00:00 GMT");
        for (name, value) in headers.lines().filter_map(|line| line.split_once(": ")) {
            head = head.header(name, value);
        }
        let head = head.body(()).unwrap().into_parts().0;
        let quota = Quota::of(&Response::new("", false, head, Vec::new()))?;
        Some((quota.remaining, quota.until_reset.as_secs()))
    }

    #[test]
    fn each_usual_spelling_is_read() {
        for headers in [
            "RateLimit-Remaining: 5\nRateLimit-Reset: 30",
            "RateLimit: limit=100, remaining=5, reset=30",
            "RateLimit: \"daily\";r=900;t=7200, \"burst\"; r=5; t=30;pk=:cHs=:",
            "RateLimit: \"second\";r=5;t=1\nRateLimit: \"minute\";r=5;t=30",
            "X-RateLimit-Remaining: 5.0\nX-RateLimit-Reset: 1800000030",
            "X-RateLimit-Remaining: 5\nX-RateLimit-Reset: 1800000030500",
            "X-Rate-Limit-Remaining: 5\nX-Rate-Limit-Reset: 2027-01-15T08:00:30Z",
            "X-RateLimit-Remaining: 5\nX-RateLimit-Reset: Fri, 15 Jan 2027 08:00:30 GMT",
        ] {
            assert_eq!(quota(headers), Some((5, 30)), "{headers}");
        }
    }

    #[test]
    fn nonsense_states_no_limit() {
        for values in [
            "-1 30", "NaN 30", "0 -5", "0 NaN", "0 inf", "0 1e300", "0 soon",
        ] {
            let (remaining, reset) = values.split_once(' ').unwrap();
            let headers = format!("RateLimit: a;r={remaining};t={reset}");
            assert_eq!(quota(&headers), None, "{headers}");
        }
        assert_eq!(quota("RateLimit: a;r=0;t=1700000000"), Some((0, 0)));
    }
}
