//! The calls about ephemeral resources.

use std::time::UNIX_EPOCH;

use super::{plain, run};
use crate::plugin::convert::{decode, diagnostics, encode};
use crate::plugin::wire::*;
use crate::provider::EphemeralResource;
use crate::provider::host::{self, Host, Outcome};

pub async fn validate(host: &Host, request: ConfigRequest) -> DiagnosticsResponse {
    super::validate(
        host,
        &host.registry.ephemeral_resources,
        request,
        EphemeralResource::validate,
    )
    .await
}

fn renew_at(outcome: &Outcome) -> Option<Timestamp> {
    let time = outcome.renew_at?.duration_since(UNIX_EPOCH).ok()?;
    Some(Timestamp {
        seconds: time.as_secs() as i64,
        nanos: time.subsec_nanos() as i32,
    })
}

pub async fn open(host: &Host, request: ConfigRequest) -> OpenResponse {
    let (result, outcome) = run(plain(host), async |context| {
        host.require_configured()?;
        let resource = host.find(&host.registry.ephemeral_resources, &request.type_name)?;
        let result = resource
            .code
            .open(context, decode(resource, &request.config)?)
            .await?;
        encode(resource, host::admit(resource, result))
    })
    .await;
    OpenResponse {
        result,
        renew_at: renew_at(&outcome),
        diagnostics: diagnostics(&outcome),
        private: outcome.private,
    }
}

pub async fn renew(host: &Host, request: PrivateRequest) -> RenewResponse {
    let (_, outcome) = run(host.context(request.private), async |context| {
        host.find(&host.registry.ephemeral_resources, &request.type_name)?
            .code
            .renew(context)
            .await
    })
    .await;
    RenewResponse {
        renew_at: renew_at(&outcome),
        diagnostics: diagnostics(&outcome),
        private: outcome.private,
    }
}

pub async fn close(host: &Host, request: PrivateRequest) -> DiagnosticsResponse {
    // After Ctrl-C above all, what was opened has to be given up.
    let (_, outcome) = run(host.unstoppable(request.private), async |context| {
        host.find(&host.registry.ephemeral_resources, &request.type_name)?
            .code
            .close(context)
            .await
    })
    .await;
    DiagnosticsResponse {
        diagnostics: diagnostics(&outcome),
    }
}
