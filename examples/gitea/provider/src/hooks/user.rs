//! Gitea refuses an update without a `login_name`, though it creates users with none.

use tfsmith_runtime::rest::{Call, Hooks, Request, Stage};
use tfsmith_runtime::{Result, async_trait};

use crate::generated::resources::user::view::User;

pub fn hooks() -> impl Hooks {
    UserHooks
}

struct UserHooks;

#[async_trait]
impl Hooks for UserHooks {
    type Model = User;

    async fn before_request(&self, call: &Call<'_, User>, request: &mut Request) -> Result<()> {
        if let (Stage::Update, Some(body)) = (call.stage, request.body_mut())
            && body["login_name"].as_str().is_none_or(str::is_empty)
        {
            body["login_name"] = call.object.get(User::USERNAME).known().into();
        }
        Ok(())
    }
}
