//! Weak ETags. `If-Match` is compared strongly (RFC 9110), so a weak tag in it never matches.

use super::{Client, Request, Response};
use crate::provider::Result;

impl Request {
    pub(in crate::rest) fn withhold_weak_tag(&mut self) {
        if let Some(tag) = self.header("if-match").filter(|tag| tag.starts_with("W/")) {
            self.weak_tag = Some(tag.to_owned());
            self.remove_header("if-match");
        }
    }
}

impl Client<'_> {
    /// A server that insists on the header gets `*`. Only if it refuses that too does it get its
    /// own weak tag, which OData and SCIM servers compare against the rule.
    pub(super) async fn with_preconditions(&self, request: &mut Request) -> Result<Response> {
        let mut response = self.with_retries(request).await?;
        let withheld = request.weak_tag.clone();
        if let Some(tag) = withheld.filter(|_| request.header("if-match").is_none()) {
            for condition in ["*", &tag] {
                if wants_condition(&response) {
                    request.set_header("if-match", condition);
                    response = self.with_retries(request).await?;
                }
            }
        }
        Ok(response)
    }
}

fn wants_condition(response: &Response) -> bool {
    match response.status() {
        412 | 428 => true,
        400 | 422 => {
            let message = response.text().to_lowercase();
            message.contains("if-match") || message.contains("etag")
        }
        _ => false,
    }
}
