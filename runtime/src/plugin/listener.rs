//! Where the provider listens: a private unix socket, or loopback TCP where there is none.

use std::io;
use std::net::Ipv4Addr;

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;

pub trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}

impl<T: AsyncRead + AsyncWrite + Unpin + Send> Stream for T {}

pub enum Listener {
    #[cfg(unix)]
    Unix(unix::Socket),
    Tcp(TcpListener, std::net::SocketAddr),
}

impl Listener {
    pub async fn bind() -> io::Result<Self> {
        #[cfg(unix)]
        if let Some(socket) = unix::Socket::bind() {
            return Ok(Self::Unix(socket));
        }
        let port = |name| {
            std::env::var(name)
                .ok()
                .and_then(|text| text.parse().ok())
                .unwrap_or(0)
        };
        for port in port("PLUGIN_MIN_PORT")..=port("PLUGIN_MAX_PORT") {
            if let Ok(listener) = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await {
                let address = listener.local_addr()?;
                return Ok(Self::Tcp(listener, address));
            }
        }
        Err(io::Error::other(
            "no loopback port between PLUGIN_MIN_PORT and PLUGIN_MAX_PORT is free",
        ))
    }

    /// The network and the address, as the handshake spells them.
    pub fn address(&self) -> (&'static str, String) {
        match self {
            #[cfg(unix)]
            Self::Unix(socket) => ("unix", socket.path.display().to_string()),
            Self::Tcp(_, address) => ("tcp", address.to_string()),
        }
    }

    pub async fn accept(&self) -> io::Result<Box<dyn Stream>> {
        match self {
            #[cfg(unix)]
            Self::Unix(socket) => Ok(Box::new(socket.listener.accept().await?.0)),
            Self::Tcp(listener, _) => {
                let (stream, _) = listener.accept().await?;
                stream.set_nodelay(true)?;
                Ok(Box::new(stream))
            }
        }
    }
}

#[cfg(unix)]
mod unix {
    use std::hash::{BuildHasher, RandomState};
    use std::os::unix::fs::DirBuilderExt;
    use std::path::{Path, PathBuf};

    use tokio::net::UnixListener;

    pub struct Socket {
        pub listener: UnixListener,
        pub path: PathBuf,
    }

    impl Socket {
        /// A socket's path is limited to about 100 bytes, which a temporary folder can exceed.
        pub fn bind() -> Option<Self> {
            let chosen = std::env::var_os("PLUGIN_UNIX_SOCKET_DIR").map(PathBuf::from);
            let mut parents = chosen
                .into_iter()
                .chain([std::env::temp_dir(), "/tmp".into()]);
            parents.find_map(|parent| Self::bind_under(&parent))
        }

        fn bind_under(parent: &Path) -> Option<Self> {
            // The handshake line is text that is split at `|`.
            parent.to_str().filter(|text| !text.contains(['|', '\n']))?;
            let folder = parent.join(format!("plugin-{:x}", RandomState::new().hash_one(0)));
            std::fs::DirBuilder::new()
                .mode(0o700)
                .create(&folder)
                .ok()?;
            let path = folder.join("socket");
            let listener =
                UnixListener::bind(&path).inspect_err(|_| _ = std::fs::remove_dir(&folder));
            Some(Self {
                listener: listener.ok()?,
                path,
            })
        }
    }

    impl Drop for Socket {
        fn drop(&mut self) {
            _ = std::fs::remove_file(&self.path);
            _ = self.path.parent().map(std::fs::remove_dir);
        }
    }
}
