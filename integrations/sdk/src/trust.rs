//! Trusting a certificate that an admin has pasted into a connection.

use std::sync::Arc;

use rustls::{
    ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
    client::{
        WebPkiServerVerifier,
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    },
    pki_types::{CertificateDer, ServerName, UnixTime, pem::PemObject},
};

use crate::{Failure, Outcome};

/// `base`, trusting only the certificates in `pem`.
pub(crate) fn trusting(pem: &str, base: &ClientConfig) -> Outcome<Arc<ClientConfig>> {
    // Pasting indents the lines, or joins them into one.
    let marks = ["-----BEGIN CERTIFICATE-----", "-----END CERTIFICATE-----"];
    let pem = marks.iter().fold(pem.to_owned(), |pem, mark| pem.replace(mark, &format!("\n{mark}\n")));
    let pem = pem.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    let certificates: Vec<_> = CertificateDer::pem_slice_iter(pem.as_bytes()).flatten().collect();
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(certificates.iter().cloned());
    let authorities =
        WebPkiServerVerifier::builder_with_provider(roots.into(), base.crypto_provider().clone())
            .build()
            .map_err(|_| {
                let message = "This is not a certificate. Paste all of it, from -----BEGIN CERTIFICATE----- \
                to -----END CERTIFICATE-----.";
                Failure::invalid("/ca_certificate", message)
            })?;
    let mut config = base.clone();
    // A resumed session skips the check of the certificate.
    config.resumption = rustls::client::Resumption::disabled();
    config.dangerous().set_certificate_verifier(Arc::new(Pasted { certificates, authorities }));
    Ok(Arc::new(config))
}

/// Says what to do, if an HTTP call has failed over the server's certificate.
pub fn suggest_certificate(failure: Failure) -> Failure {
    if !failure.message.contains("invalid peer certificate") {
        return failure;
    }
    let advice = "If the server made its own certificate, paste that into “Certificate to trust”.";
    Failure { message: format!("{} {advice}", failure.message), ..failure }.at("/ca_certificate")
}

/// Accepts what the pasted certificates issued, and those very certificates. Self-signed ones
/// usually call themselves an authority, which the standard check refuses from a server.
#[derive(Debug)]
struct Pasted {
    certificates: Vec<CertificateDer<'static>>,
    authorities: Arc<WebPkiServerVerifier>,
}

impl ServerCertVerifier for Pasted {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if self.certificates.iter().any(|pasted| pasted == certificate) {
            return Ok(ServerCertVerified::assertion());
        }
        self.authorities.verify_server_cert(certificate, intermediates, name, ocsp, now)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.authorities.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.authorities.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.authorities.supported_verify_schemes()
    }
}
