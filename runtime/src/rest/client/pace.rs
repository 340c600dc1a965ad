//! When a request may start: by the provider's limits, the API's quota and signs of overload.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::Instant;

use super::quota::Quota;

/// The last requests of a quota are spread out until its reset, at most [`LONGEST_SPREAD`] apart.
const FEW_REQUESTS: u64 = 20;
const LONGEST_SPREAD: Duration = Duration::from_secs(1);
/// After so many answers in a row with no sign of overload, one more request may be in flight.
const ANSWERS_TO_WIDEN: u32 = 20;
/// How long slow requests may hold up another, where only overload has limited their number.
const LONGEST_HOLD_UP: Duration = Duration::from_secs(5);
const LONGEST_GAP: Duration = Duration::from_secs(365 * 24 * 3600);

/// Gives requests their turns, in the order in which they ask.
#[derive(Default)]
pub struct Pace {
    queue: tokio::sync::Mutex<()>,
    state: Mutex<State>,
    request_ended: Notify,
}

/// One request in flight, until this is dropped.
pub(super) struct Turn<'a> {
    pace: &'a Pace,
    started: Instant,
}

#[derive(Default)]
struct State {
    /// The configured limits.
    gap: Duration,
    most_in_flight: Option<usize>,
    in_flight: usize,
    last_start: Option<Instant>,
    /// The API's quota less the requests started since, with the time at which it was stated.
    quota: Option<(Quota, Instant)>,
    overload: Option<Overload>,
}

struct Overload {
    most_in_flight: usize,
    seen: Instant,
    answers_since: u32,
}

impl Pace {
    /// Adds limits. Where there is one already, the stricter holds.
    pub fn limit(&self, per_second: Option<f64>, most_in_flight: Option<usize>) {
        let mut state = self.state();
        if let Some(rate) = per_second {
            let gap = Duration::try_from_secs_f64(rate.recip()).unwrap_or(LONGEST_GAP);
            state.gap = state.gap.max(gap.min(LONGEST_GAP));
        }
        state.most_in_flight = state.most_in_flight.into_iter().chain(most_in_flight).min();
    }

    pub(super) async fn turn(&self) -> Turn<'_> {
        let _first_in_line = self.queue.lock().await;
        loop {
            let (request_ended, now) = (self.request_ended.notified(), Instant::now());
            let next_start = self.state().next_start(now);
            match next_start {
                Some(time) if time <= now => {
                    self.state().start(now);
                    return Turn {
                        pace: self,
                        started: now,
                    };
                }
                Some(time) => _ = tokio::time::timeout_at(time, request_ended).await,
                None => request_ended.await,
            }
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Turn<'_> {
    /// Learns from the outcome of the request.
    pub fn end(self, quota: Option<Quota>, is_overloaded: bool) {
        let (mut state, now) = (self.pace.state(), Instant::now());
        state.note_quota(quota, self.started, now);
        state.note_load(is_overloaded, self.started, now);
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.pace.state().in_flight -= 1;
        self.pace.request_ended.notify_waiters();
    }
}

impl State {
    /// `None` until a request has ended.
    fn next_start(&self, now: Instant) -> Option<Instant> {
        if (self.most_in_flight).is_some_and(|most| self.in_flight >= most) {
            return None;
        }
        let Some(last) = self.last_start else {
            return Some(now);
        };
        let by_overload = (self.overload.as_ref())
            .filter(|overload| self.in_flight >= overload.most_in_flight)
            .map(|_| last + LONGEST_HOLD_UP);
        let by_quota = self.quota.and_then(|(quota, stated)| {
            let time_left = (quota.until_reset).saturating_sub(last.duration_since(stated));
            match quota.remaining {
                FEW_REQUESTS.. => None,
                _ if !quota.resets_soon() => None,
                // The response to one request tells what the reset has brought.
                _ if time_left.is_zero() => (self.in_flight > 0).then_some(last + LONGEST_SPREAD),
                0 => Some(stated + quota.until_reset),
                few => Some(last + LONGEST_SPREAD.min(time_left / (few as u32 + 1))),
            }
        });
        let times = [Some(last + self.gap), by_overload, by_quota];
        times.into_iter().flatten().max()
    }

    fn start(&mut self, now: Instant) {
        self.in_flight += 1;
        self.last_start = Some(now);
        if let Some((quota, _)) = &mut self.quota {
            quota.remaining = quota.remaining.saturating_sub(1);
        }
    }

    fn note_quota(&mut self, stated: Option<Quota>, started: Instant, now: Instant) {
        self.quota
            .take_if(|(known, since)| started.duration_since(*since) >= known.until_reset);
        let Some(mut quota) = stated else {
            return;
        };
        // The API may not have counted the other requests in flight yet.
        quota.remaining = quota.remaining.saturating_sub(self.in_flight as u64 - 1);
        // Responses overtake each other, so only a later request's response can raise the count.
        if let Some((known, _)) = self.quota.filter(|(_, since)| started < *since) {
            quota.remaining = quota.remaining.min(known.remaining);
        }
        self.quota = Some((quota, now));
    }

    fn note_load(&mut self, is_overloaded: bool, started: Instant, now: Instant) {
        match &mut self.overload {
            // The requests that were in flight together are one sign, however many of them fail.
            Some(overload) if started < overload.seen => {}
            Some(overload) if !is_overloaded => {
                overload.answers_since += 1;
                if overload.answers_since.is_multiple_of(ANSWERS_TO_WIDEN) {
                    overload.most_in_flight += 1;
                }
            }
            None if !is_overloaded => {}
            _ => {
                let most_in_flight = (self.in_flight / 2).max(1);
                log::info!(
                    "the API seems overloaded; requests in flight are limited to {most_in_flight}"
                );
                self.overload = Some(Overload {
                    most_in_flight,
                    seen: now,
                    answers_since: 0,
                });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    /// How long a request waits after a response that states this quota.
    fn wait_after(remaining: u64, until_reset: Duration) -> Duration {
        let (mut state, now) = (State::default(), Instant::now());
        let quota = Quota {
            remaining,
            until_reset,
        };
        state.start(now);
        state.note_quota(Some(quota), now, now);
        state.in_flight -= 1;
        state.next_start(now).unwrap() - now
    }

    #[test]
    fn the_end_of_a_quota_is_spread_out_and_no_reset_is_awaited_for_long() {
        assert_eq!(wait_after(500, 60 * SECOND), Duration::ZERO);
        assert_eq!(wait_after(9, 2 * SECOND), SECOND / 5);
        assert_eq!(wait_after(9, 60 * SECOND), SECOND);
        assert_eq!(wait_after(0, 60 * SECOND), 60 * SECOND);
        assert_eq!(wait_after(0, Duration::MAX), Duration::ZERO);
    }

    #[test]
    fn overload_halves_the_requests_in_flight_once_and_answers_widen_them() {
        let (mut state, start) = (State::default(), Instant::now());
        let most = |state: &State| state.overload.as_ref().unwrap().most_in_flight;
        (0..10).for_each(|_| state.start(start));
        for _ in 0..4 {
            state.note_load(true, start, start + SECOND);
            state.in_flight -= 1;
        }
        assert_eq!(most(&state), 5);
        assert_eq!(state.next_start(start), Some(start + LONGEST_HOLD_UP));
        (0..ANSWERS_TO_WIDEN).for_each(|_| state.note_load(false, start + SECOND, start + SECOND));
        assert_eq!(most(&state), 6);
    }
}
