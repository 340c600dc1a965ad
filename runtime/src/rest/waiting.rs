//! The pauses of one wait, and its lines in the log.

use std::time::Duration;

use tokio::time::Instant;

use super::Client;
use super::client::retry::backoff;
use crate::provider::Result;

/// How often a wait is logged while nothing changes.
const REMINDER: Duration = Duration::from_secs(60);

pub struct Waiting<'a> {
    client: Client<'a>,
    /// Ends "Waiting for".
    awaited: String,
    pub tries: u32,
    /// The pause that the server asked for.
    pub asked: Option<Duration>,
    told: Option<(String, Instant)>,
}

impl<'a> Waiting<'a> {
    pub fn new(client: Client<'a>, awaited: String) -> Self {
        Self {
            client,
            awaited,
            tries: 0,
            asked: None,
            told: None,
        }
    }

    /// Pauses before another look. `state` is what the last one showed, if anything.
    pub async fn pause(&mut self, state: &str) -> Result<()> {
        let awaited = match state {
            "" => self.awaited.clone(),
            _ => format!("{} ({state})", self.awaited),
        };
        let is_told = |(told, when): &(String, Instant)| told == state && when.elapsed() < REMINDER;
        if !self.told.as_ref().is_some_and(is_told) {
            let message = format!("Waiting for {awaited}");
            self.client.context().progress(&message);
            self.told = Some((state.to_owned(), Instant::now()));
        }
        self.tries += 1;
        let own = backoff(self.tries);
        let length = self.asked.map_or(own, |asked| asked.max(own / 8));
        self.client.pause(length, &awaited).await
    }
}
