//! The calls about lists and actions, which answer with a stream of events.

use tokio::sync::mpsc::UnboundedSender;

use super::{plain, run};
use crate::plugin::convert::{decode, diagnostics, encode_object};
use crate::plugin::wire::*;
use crate::provider::host::Host;
use crate::provider::{Action, Error, ListResource, Results};

pub async fn validate_list(host: &Host, request: ConfigRequest) -> DiagnosticsResponse {
    super::validate(host, &host.registry.lists, request, ListResource::validate).await
}

pub async fn list(host: &Host, request: ListRequest, events: UnboundedSender<ListEvent>) {
    let (_, outcome) = run(plain(host), async |context| {
        host.require_configured()?;
        let (list, resource) = (
            host.find(&host.registry.lists, &request.type_name)?,
            host.resource(&request.type_name)?,
        );
        let mut send = |name: &str, state| {
            let (object, identity) = encode_object(resource, state)?;
            if identity.is_none() {
                return Err(Error::new(format!(
                    "The list does not say what identifies {name:?}"
                )));
            }
            let object = request.include_object.then_some(object);
            _ = events.send(ListEvent {
                identity,
                display_name: name.to_owned(),
                object,
                diagnostics: Vec::new(),
            });
            Ok(())
        };
        let room = usize::try_from(request.limit)
            .ok()
            .filter(|limit| *limit > 0)
            .unwrap_or(usize::MAX);
        let mut results = Results {
            room,
            whole: request.include_object,
            send: &mut send,
        };
        list.code
            .list(context, decode(list, &request.config)?, &mut results)
            .await
    })
    .await;
    let diagnostics = diagnostics(&outcome);
    if !diagnostics.is_empty() {
        _ = events.send(ListEvent {
            diagnostics,
            ..ListEvent::default()
        });
    }
}

pub async fn validate_action(host: &Host, request: ConfigRequest) -> DiagnosticsResponse {
    super::validate(host, &host.registry.actions, request, Action::validate).await
}

pub async fn invoke(host: &Host, request: ConfigRequest, events: UnboundedSender<ActionEvent>) {
    let (mut context, progress) = (plain(host), events.clone());
    context.listener = Some(Box::new(move |message| {
        _ = progress.send(ActionEvent {
            progress: Some(Progress { message }),
            completed: None,
        })
    }));
    let (_, outcome) = run(context, async |context| {
        host.require_configured()?;
        let action = host.find(&host.registry.actions, &request.type_name)?;
        action
            .code
            .invoke(context, decode(action, &request.config)?)
            .await
    })
    .await;
    _ = events.send(ActionEvent {
        progress: None,
        completed: Some(DiagnosticsResponse {
            diagnostics: diagnostics(&outcome),
        }),
    });
}
