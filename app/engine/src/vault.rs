//! Secrets at rest.

use base64::{Engine as _, engine::general_purpose::STANDARD};
use chacha20poly1305::{
    XChaCha20Poly1305,
    aead::{Aead, KeyInit},
};
use leadwire_store::Store;
use sha2::{Digest, Sha256};

use crate::{Error, Result};

const NONCE_BYTES: usize = 24;

#[derive(Clone)]
pub struct SecretKey([u8; 32]);

impl SecretKey {
    pub fn generate() -> Self {
        Self(rand::random())
    }

    pub fn from_base64(text: &str) -> Result<Self> {
        let bytes = STANDARD.decode(text.trim()).ok().and_then(|bytes| bytes.try_into().ok());
        let advice = "The secret key must be 32 bytes in base64, as `openssl rand -base64 32` prints them.";
        bytes.map(Self).ok_or_else(|| Error::invalid("", advice))
    }

    pub fn to_base64(&self) -> String {
        STANDARD.encode(self.0)
    }

    pub(crate) fn seal(&self, text: &str) -> Vec<u8> {
        let nonce: [u8; NONCE_BYTES] = rand::random();
        let sealed = self.cipher().encrypt(&nonce.into(), text.as_bytes()).expect("a secret is under 256 GB");
        [&nonce[..], &sealed].concat()
    }

    pub(crate) fn open(&self, sealed: &[u8]) -> Result<String> {
        let open = || {
            let (nonce, sealed) = sealed.split_first_chunk::<NONCE_BYTES>()?;
            String::from_utf8(self.cipher().decrypt(&(*nonce).into(), sealed).ok()?).ok()
        };
        open().ok_or_else(|| Error::Internal("A stored secret does not open with this secret key.".into()))
    }

    /// A name for `text` that is always the same, and gives nothing away without the key.
    pub(crate) fn fingerprint(&self, text: &str) -> String {
        self.token(text)[..16].to_owned()
    }

    /// A fingerprint that is long enough to be a secret itself.
    pub(crate) fn token(&self, text: &str) -> String {
        hex::encode(&Sha256::new().chain_update(self.0).chain_update(text).finalize()[..16])
    }

    /// Refuses any key but the one that the database was first used with.
    pub(crate) async fn check(&self, store: &Store) -> Result<()> {
        let ours = self.fingerprint("key check");
        if store.setting("key_check", ours.clone()).await? == ours {
            return Ok(());
        }
        Err(Error::Conflict(
            "This database was set up with another secret key. Put the old key file back in the data folder, \
             or set LEADWIRE_SECRET_KEY to that key."
                .into(),
        ))
    }

    fn cipher(&self) -> XChaCha20Poly1305 {
        XChaCha20Poly1305::new(&self.0.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_key_opens_a_secret() {
        let key = SecretKey::generate();
        let sealed = key.seal("hunter2");
        assert_eq!(SecretKey::from_base64(&key.to_base64()).unwrap().open(&sealed).unwrap(), "hunter2");
        assert!(SecretKey::generate().open(&sealed).is_err());
        assert_ne!(key.seal("hunter2"), sealed);
    }
}
