//! A provider for S3 buckets, written by hand on the runtime's traits.

mod bucket;

use aws_sdk_s3::Client;
use aws_sdk_s3::config::{BehaviorVersion, Credentials, Region};
use aws_smithy_http_client::tls;
use tfsmith_runtime::*;

#[derive(Default)]
struct S3 {
    client: Configured<Client>,
}

#[async_trait]
impl Provider for S3 {
    fn name(&self) -> &str {
        "s3"
    }

    fn schema(&self) -> Schema {
        let setting = |name: &'static str| {
            Attribute::string(name).describe(format!("Falls back to `{}`.", variable(name)))
        };
        Schema::new([
            setting("endpoint"),
            setting("region"),
            setting("access_key"),
            setting("secret_key").sensitive(),
        ])
        .describe("Buckets on any server that speaks S3.")
    }

    fn register(&self, registry: &mut Registry) {
        registry.resource("bucket", bucket::Bucket(self.client.clone()));
    }

    async fn configure(&self, context: &Context, config: &Value) -> Result<()> {
        let setting = |name: &str| {
            let value = config
                .get(name)
                .to_text()
                .or(std::env::var(variable(name)).ok());
            value.ok_or_else(|| Error::new(format!("Set `{name}`, or {}", variable(name))))
        };
        let secret = setting("secret_key")?;
        context.conceal(&secret);
        let tls = tls::Provider::Rustls(tls::rustls_provider::CryptoMode::Ring);
        let settings = aws_sdk_s3::Config::builder()
            .behavior_version(BehaviorVersion::latest())
            .http_client(
                aws_smithy_http_client::Builder::new()
                    .tls_provider(tls)
                    .build_https(),
            )
            .endpoint_url(setting("endpoint")?)
            .force_path_style(true)
            .region(Region::new(setting("region").unwrap_or("us-east-1".into())))
            .credentials_provider(Credentials::new(
                setting("access_key")?,
                secret,
                None,
                None,
                "provider",
            ));
        self.client.set(Client::from_conf(settings.build()));
        Ok(())
    }
}

fn variable(setting: &str) -> String {
    format!("S3_{}", setting.to_uppercase())
}

fn main() -> std::process::ExitCode {
    serve(S3::default())
}
