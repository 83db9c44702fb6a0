//! A TLS handshake that proves which key the server holds. No authority vouches for that key.

use std::io;
use std::net::TcpStream;
use std::sync::Arc;

use ravelin_shared::protocol::join::Fingerprint;
use rustls::client::Resumption;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    ClientConfig, ClientConnection, DigitallySignedStruct, Error, SignatureScheme, StreamOwned,
};

pub fn shake_hands(
    mut socket: TcpStream,
) -> io::Result<(StreamOwned<ClientConnection, TcpStream>, Fingerprint)> {
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but is quick to build")]
    let provider = crypto::ring::default_provider();
    let verifier = Arc::new(HoldsItsKey(provider.signature_verification_algorithms));
    let mut config = ClientConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .map_err(io::Error::other)?
        .dangerous()
        .with_custom_certificate_verifier(verifier)
        .with_no_client_auth();
    config.resumption = Resumption::disabled();

    let name = ServerName::from(socket.peer_addr()?.ip());
    let mut connection = ClientConnection::new(config.into(), name).map_err(io::Error::other)?;
    while connection.is_handshaking() {
        connection.complete_io(&mut socket)?;
    }
    let certificate = connection.peer_certificates().and_then(<[_]>::first);
    let parsed = certificate.and_then(|certificate| ParsedCertificate::try_from(certificate).ok());
    let key = Fingerprint::of(&parsed.ok_or(io::ErrorKind::InvalidData)?.subject_public_key_info());
    Ok((StreamOwned::new(connection, socket), key))
}

/// Accepts any certificate whose key signed the handshake. The caller then judges the key.
#[derive(Debug)]
struct HoldsItsKey(WebPkiSupportedAlgorithms);

impl ServerCertVerifier for HoldsItsKey {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.0)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.0)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_schemes()
    }
}
