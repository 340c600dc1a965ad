//! A create that sends raw bytes, and a read that receives them.

use tfsmith_runtime::rest::{Call, Hooks, Request, Response, Stage};
use tfsmith_runtime::*;

use crate::generated::resources::blob::view::Blob;

pub fn hooks() -> impl Hooks {
    BlobHooks
}

struct BlobHooks;

/// It starts each of this API's bodies, and is not UTF-8.
const MARK: &[u8] = b"\xff\x00";

#[async_trait]
impl Hooks for BlobHooks {
    type Model = Blob;

    async fn before_request(&self, call: &Call<'_, Blob>, request: &mut Request) -> Result<()> {
        if call.stage == Stage::Create {
            let name = call.object.get(Blob::NAME).known().unwrap_or_default();
            request.set_bytes("application/x-blob", [MARK, name.as_bytes()].concat());
        }
        Ok(())
    }

    async fn after_response(&self, _: &Call<'_, Blob>, response: &mut Response) -> Result<()> {
        if let Some(rest) = response.bytes().strip_prefix(MARK) {
            response.set_bytes(rest.to_vec());
        }
        Ok(())
    }
}
