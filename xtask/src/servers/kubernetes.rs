use std::process::Command;

use anyhow::Result;

use super::{Server, free_ports};
use crate::pki::Authority;

const TOKEN: &str = "loopback-only-token";

/// An API server and its etcd, with no controllers or nodes.
pub fn kubernetes() -> Result<Server> {
    let programs = crate::conda::programs(&["kubernetes-server=1.34.3", "etcd"])?;
    let [port, clients, peers] = free_ports()?;
    let mut server = Server::new(format!("https://127.0.0.1:{port}"))?;
    let [clients, peers] = [clients, peers].map(|port| format!("http://127.0.0.1:{port}"));
    let etcd = format!(
        "--unsafe-no-fsync --listen-client-urls={clients} --advertise-client-urls={clients} \
         --listen-peer-urls={peers} --initial-advertise-peer-urls={peers} --initial-cluster=default={peers}"
    );
    server.spawn(Command::new(programs.join("etcd")).args(etcd.split(' ')))?;

    let authority = Authority::new()?;
    let (certificate, key) = authority.issue()?;
    let ca = server.write("ca.pem", &authority.certificate().pem())?;
    server.write("cert.pem", &certificate.pem())?;
    server.write("key.pem", &key.serialize_pem())?;
    server.write("tokens.csv", &format!("{TOKEN},admin,1,system:masters\n"))?;
    let api = format!(
        "--etcd-servers={clients} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port={port} \
         --endpoint-reconciler-type=none --service-cluster-ip-range=10.0.0.0/24 --cert-dir=. \
         --tls-cert-file=cert.pem --tls-private-key-file=key.pem --token-auth-file=tokens.csv \
         --service-account-issuer=test --service-account-key-file=cert.pem --service-account-signing-key-file=key.pem"
    );
    server.spawn(Command::new(programs.join("kube-apiserver")).args(api.split(' ')))?;
    server.credentials = ["--cacert", &ca, "--oauth2-bearer", TOKEN]
        .map(String::from)
        .into();
    server.wait_for("/readyz")?;
    server.wait_for("/api/v1/namespaces/default")?;
    server.document = Some("/openapi/v3/api/v1".into());
    server.environment = vec![
        ("KUBERNETES_ENDPOINT", server.url.clone()),
        ("KUBERNETES_TOKEN", TOKEN.into()),
        ("KUBERNETES_NAMESPACE", "default".into()),
        ("KUBERNETES_CA_CERTIFICATE", ca),
    ];
    Ok(server)
}
