//! The sections of `tfsmith.yaml` for one ephemeral resource or action.

use indexmap::IndexMap;

use super::{AttributeConfig, JobConfig, section};

section! {
    EphemeralConfig {
        /// The operation that issues the temporary value, such as a token.
        ///
        /// Example: `POST /tokens`
        open: Option<String>,
        /// The operation that extends the life of the value, or `none`.
        ///
        /// Example: `POST /tokens/{id}/renew`
        renew: Option<String>,
        /// The operation that revokes the value, or `none`.
        ///
        /// Example: `DELETE /tokens/{id}`
        close: Option<String>,
        /// The ephemeral resource's description in the provider's schema and documentation.
        ///
        /// Example: `A short-lived token.`
        description: Option<String>,
        /// The attribute whose value authenticates the `renew` and `close` requests.
        ///
        /// Example: `token`
        credential: Option<String>,
        /// The attribute that says how long the value is valid, as a number of seconds or as an expiry
        /// time.
        ///
        /// Example: `expires_in`
        lifetime: Option<String>,
        /// Settings for individual attributes, by path.
        attributes: IndexMap<String, AttributeConfig>,
    }
}

section! {
    ActionConfig {
        /// The operation that the action sends.
        ///
        /// Example: `POST /servers/{id}/reboot`
        invoke: Option<String>,
        /// The action's description in the provider's schema and documentation.
        ///
        /// Example: `Reboots a server.`
        description: Option<String>,
        /// The asynchronous job that the action starts, and waits for.
        job: Option<JobConfig>,
        /// The properties to hide when the action prints the response.
        ///
        /// Example: `[root_password]`
        secrets: Option<Vec<String>>,
        /// Settings for individual attributes, by path.
        attributes: IndexMap<String, AttributeConfig>,
    }
}
