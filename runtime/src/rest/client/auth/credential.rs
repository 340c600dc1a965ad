use std::time::Duration;

use tokio::time::Instant;

use crate::provider::secrets;

/// What a sign-in yields: a header for every later request.
#[derive(Clone, PartialEq)]
pub struct Credential {
    pub(super) header: String,
    pub(super) value: String,
    renew_at: Option<Instant>,
}

impl Credential {
    /// `Authorization: Bearer TOKEN`.
    pub fn bearer(token: &str) -> Self {
        secrets::conceal(token);
        Self::header("Authorization", &format!("Bearer {token}"))
    }

    /// Any header.
    pub fn header(name: &str, value: &str) -> Self {
        secrets::conceal(value);
        Self {
            header: name.to_owned(),
            value: value.to_owned(),
            renew_at: None,
        }
    }

    /// Signs in again shortly before `lifetime` has passed. A 401 does so in any case.
    pub fn expires_in(self, lifetime: Duration) -> Self {
        let margin = (lifetime / 10).min(Duration::from_secs(60));
        Self {
            renew_at: Instant::now().checked_add(lifetime - margin),
            ..self
        }
    }

    pub(super) fn is_due(&self) -> bool {
        self.renew_at.is_some_and(|time| time <= Instant::now())
    }
}
