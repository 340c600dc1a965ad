//! An in-memory coffee shop that keeps the habits of the original HashiCups API.

mod menu;
mod routes;

use std::io;
use std::net::{Ipv4Addr, SocketAddr};

/// The account that exists from the start.
pub const USERNAME: &str = "education";
pub const PASSWORD: &str = "test123";

/// A running server. Dropping it stops it.
pub struct Server {
    address: SocketAddr,
    _runtime: tokio::runtime::Runtime,
}

impl Server {
    /// Listens on loopback. Port 0 picks a free one.
    pub fn start(port: u16) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()?;
        let listener =
            runtime.block_on(tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)))?;
        let address = listener.local_addr()?;
        runtime.spawn(axum::serve(listener, routes::router()).into_future());
        Ok(Self {
            address,
            _runtime: runtime,
        })
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }
}
