//! `HOST[:PORT]`, as a player types it.

use std::fmt;
use std::io::ErrorKind;
use std::net::{Ipv6Addr, SocketAddr, TcpStream, ToSocketAddrs};
use std::str::FromStr;
use std::time::Duration;

use ravelin_shared::protocol::DEFAULT_PORT;

use super::Why;

const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    host: String,
    port: u16,
}

impl Address {
    /// Tries each address that the host has.
    pub(super) fn connect(&self) -> Result<TcpStream, Why> {
        let candidates =
            (&*self.host, self.port).to_socket_addrs().map_err(|_| Why::UnknownHost)?;
        let mut failure = ErrorKind::AddrNotAvailable;
        for candidate in candidates {
            match TcpStream::connect_timeout(&candidate, PATIENCE) {
                Ok(socket) => {
                    socket.set_nodelay(true)?;
                    socket.set_read_timeout(Some(PATIENCE))?;
                    socket.set_write_timeout(Some(PATIENCE))?;
                    return Ok(socket);
                }
                Err(error) => failure = error.kind(),
            }
        }
        Err(Why::Unreachable(failure))
    }
}

impl From<SocketAddr> for Address {
    fn from(address: SocketAddr) -> Address {
        Address { host: address.ip().to_string(), port: address.port() }
    }
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Address, String> {
        let text = text.trim();
        let is_bare_ipv6 = text.trim_matches(['[', ']']).parse::<Ipv6Addr>().is_ok();
        let (host, port) = match text.rsplit_once(':').filter(|_| !is_bare_ipv6) {
            Some((host, port)) => (host, port.parse().ok().filter(|port| *port > 0)),
            None => (text, Some(DEFAULT_PORT)),
        };
        let host = host.trim_matches(['[', ']']).to_lowercase();
        let is_name =
            !host.is_empty() && host.chars().all(|c| c.is_alphanumeric() || ".-_:%".contains(c));
        match port {
            Some(port) if is_name => Ok(Address { host, port }),
            _ => Err("write it as HOST or HOST:PORT, with a port from 1 to 65535".into()),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Address { host, port } = self;
        if host.contains(':') {
            write!(formatter, "[{host}]:{port}")
        } else {
            write!(formatter, "{host}:{port}")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_gains_the_default_port() {
        let read = |text: &str| text.parse::<Address>().ok().map(|address| address.to_string());
        assert_eq!(read(" Example.org ").as_deref(), Some("example.org:27500"));
        assert_eq!(read("10.0.0.1:4000").as_deref(), Some("10.0.0.1:4000"));
        assert_eq!(read("::1").as_deref(), Some("[::1]:27500"));
        assert_eq!(read("[::1]").as_deref(), Some("[::1]:27500"));
        assert_eq!(read("[::1]:4000").as_deref(), Some("[::1]:4000"));
        for wrong in ["", ":4000", "host:", "host:0", "host:70000", "two words", "http://host:1"] {
            assert_eq!(read(wrong), None, "{wrong}");
        }
    }
}
