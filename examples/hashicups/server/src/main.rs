//! Serves HashiCups on loopback: `hashicups-server [PORT]`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let port = std::env::args()
        .nth(1)
        .map_or(Ok(19090), |port| port.parse())?;
    let server = hashicups_server::Server::start(port)?;
    println!("HashiCups is at {}", server.url());
    loop {
        std::thread::park();
    }
}
