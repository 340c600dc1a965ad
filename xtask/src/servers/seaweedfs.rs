use std::process::Command;

use anyhow::Result;
use serde_json::json;

use super::{Server, free_ports};

const KEY: &str = "loopback";
const SECRET: &str = "loopback-only-secret";

/// SeaweedFS, for its S3 gateway.
pub fn seaweedfs() -> Result<Server> {
    let programs = crate::conda::programs(&["seaweedfs=4.18"])?;
    let ports: [u16; 8] = free_ports()?;
    let mut server = Server::new(format!("http://127.0.0.1:{}", ports[0]))?;
    let user = json!({ "name": "test", "actions": ["Admin"], "credentials": [{ "accessKey": KEY, "secretKey": SECRET }] });
    server.write("users.json", &json!({ "identities": [user] }).to_string())?;
    let mut weed = Command::new(programs.join("weed"));
    weed.args("server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false".split(' '));
    weed.args(
        "-master.volumeSizeLimitMB=8 -volume.max=200 -s3 -s3.config=users.json -s3.port.iceberg=0"
            .split(' '),
    );
    for (part, ports) in ["s3", "master", "volume", "filer"]
        .iter()
        .zip(ports.chunks(2))
    {
        weed.args([
            format!("-{part}.port={}", ports[0]),
            format!("-{part}.port.grpc={}", ports[1]),
        ]);
    }
    server.spawn(weed.env("AWS_EC2_METADATA_DISABLED", "true"))?;
    server.wait_for("/status")?;
    let user = format!("{KEY}:{SECRET}");
    server.credentials = [
        "--aws-sigv4",
        "aws:amz:us-east-1:s3",
        "--user",
        &user,
        "--header",
        "x-amz-content-sha256: UNSIGNED-PAYLOAD",
    ]
    .map(String::from)
    .into();
    server.environment = vec![
        ("S3_ENDPOINT", server.url.clone()),
        ("S3_ACCESS_KEY", KEY.into()),
        ("S3_SECRET_KEY", SECRET.into()),
    ];
    Ok(server)
}
