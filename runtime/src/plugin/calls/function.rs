//! The calls about functions.

use super::{plain, run};
use crate::plugin::convert::{decode_as, encode_as, type_bytes};
use crate::plugin::wire::*;
use crate::provider::host::Host;
use crate::provider::{self, Error, secrets};
use crate::value::Path;

pub async fn all(host: &Host, _: Empty) -> FunctionsResponse {
    let parameter = |declared: &provider::Parameter| Parameter {
        name: declared.name.to_string(),
        r#type: type_bytes(&declared.of),
        allow_null: declared.nullable,
        description: declared.description.to_string(),
        description_kind: MARKDOWN,
    };
    let functions = host.registry.functions.iter().map(|(name, function)| {
        let signature = function.signature();
        let function = Function {
            parameters: signature.parameters.iter().map(parameter).collect(),
            variadic: signature.variadic.as_ref().map(parameter),
            result: Some(FunctionResult {
                r#type: type_bytes(&signature.result),
            }),
            summary: signature
                .description
                .lines()
                .next()
                .unwrap_or_default()
                .to_owned(),
            description: signature.description.into(),
            description_kind: MARKDOWN,
            deprecation: signature.deprecation.into(),
        };
        (name.clone(), function)
    });
    FunctionsResponse {
        functions: functions.collect(),
    }
}

pub async fn call(host: &Host, request: CallFunctionRequest) -> CallFunctionResponse {
    let mut names = Vec::new();
    let (result, outcome) = run(plain(host), async |_| {
        let function = host.registry.functions.get(&request.name);
        let function = function.ok_or_else(|| {
            Error::new(format!("This provider has no function `{}`", request.name))
        })?;
        let signature = function.signature();
        let parameters = signature
            .parameters
            .iter()
            .chain(signature.variadic.iter().cycle());
        let mut arguments = Vec::new();
        for (sent, parameter) in request.arguments.iter().zip(parameters) {
            names.push(Path::from(&*parameter.name));
            arguments.push(decode_as(Some(sent), &parameter.of)?);
        }
        encode_as(&function.call(&arguments)?, &signature.result)
    })
    .await;
    let error = outcome.errors.first().map(|error| FunctionError {
        text: secrets::redact(&error.to_string()),
        argument: names
            .iter()
            .position(|name| *name == error.path)
            .map(|index| index as i64),
    });
    CallFunctionResponse { result, error }
}
