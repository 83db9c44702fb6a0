//! The server's long-lived key. Players pin it, so it is made once and never replaced.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use ravelin_shared::private_file;
use ravelin_shared::protocol::join::Fingerprint;
use rcgen::{CertificateParams, KeyPair, PublicKeyData};
use rustls::ServerConfig;
use rustls::pki_types::PrivateKeyDer;

pub struct Key {
    pub fingerprint: Fingerprint,
    pub tls: Arc<ServerConfig>,
}

impl Key {
    pub fn load_or_make(path: &Path) -> Result<Key> {
        if !path.exists() {
            private_file::create(path, KeyPair::generate()?.serialize_pem().as_bytes())
                .with_context(|| {
                    format!(
                        "cannot keep the server's key in {}, so choose another folder with --data",
                        path.display()
                    )
                })?;
        }
        let pem =
            fs::read(path).with_context(|| format!("cannot read the key {}", path.display()))?;
        let pair = KeyPair::from_pem(&encoding_rs::UTF_8.decode(&pem).0).map_err(|_| {
            let advice =
                "Restore it from a backup, or delete it and have players trust the new one";
            anyhow!("{} holds no private key. {advice}.", path.display())
        })?;

        let certificate = CertificateParams::new(["ravelin".to_owned()])?.self_signed(&pair)?;
        #[expect(
            deprecated,
            reason = "ring has no post-quantum key exchange, but is quick to build"
        )]
        let provider = rustls::crypto::ring::default_provider();
        let mut tls = ServerConfig::builder_with_provider(provider.into())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(
                vec![certificate.into()],
                PrivateKeyDer::Pkcs8(pair.serialize_der().into()),
            )?;
        tls.send_tls13_tickets = 0;
        Ok(Key { fingerprint: Fingerprint::of(&pair.subject_public_key_info()), tls: tls.into() })
    }
}
