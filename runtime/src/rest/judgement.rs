//! The engine's own tests of values and responses, so that `tfsmith probe` and `export` judge as it does.

use super::Response;
use super::answer::body::Body;
use super::answer::signs::reports_failure;

pub use super::layout::{RANDOM_UUID, random_key};
pub use super::reconcile::{default_of, is_mask_text, is_within, looks_masked, same};
pub use super::wire::is_blank;

/// Whether the body is a web page, such as a login page or a proxy's error.
pub fn is_web_page(response: &Response) -> bool {
    matches!(Body::of(response), Body::Markup(_))
}

/// Whether the body reports an error, whatever the status says.
pub fn reports_error(response: &Response) -> bool {
    matches!(Body::of(response), Body::Json(body) if reports_failure(&body))
}
