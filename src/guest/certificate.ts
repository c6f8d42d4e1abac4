import forge from 'node-forge';

const { pki } = forge;
const AUTHORITY = [{ name: 'commonName', value: 'Weft stand-ins' }];

const publicOf = ({ n, e }: forge.pki.rsa.PrivateKey) => pki.setRsaPublicKey(n, e);

/** Without a host it is the authority's own. It holds on any date that a run can have. */
export function certificateFor(keyPem: string, authorityKeyPem: string, host?: string): string {
  const authorityKey = pki.privateKeyFromPem(authorityKeyPem);
  const certificate = pki.createCertificate();
  certificate.publicKey = publicOf(pki.privateKeyFromPem(keyPem));
  certificate.serialNumber = `01${forge.md.sha1.create().update(`${host}`).digest().toHex().slice(2)}`;
  certificate.validity = { notBefore: new Date(0), notAfter: new Date('2999-01-01') };
  certificate.setSubject(host ? [{ name: 'commonName', value: host.slice(-64) }] : AUTHORITY);
  certificate.setIssuer(AUTHORITY);
  const keyIdentifier = pki.getPublicKeyFingerprint(publicOf(authorityKey), { type: 'RSAPublicKey' }).getBytes();
  certificate.setExtensions([
    { name: 'basicConstraints', cA: !host, critical: true },
    { name: 'keyUsage', keyCertSign: !host, digitalSignature: true, keyEncipherment: !!host, critical: true },
    { name: 'subjectKeyIdentifier' },
    { name: 'authorityKeyIdentifier', keyIdentifier },
    ...(host
      ? [
          { name: 'subjectAltName', altNames: [{ type: 2, value: host }] },
          { name: 'extKeyUsage', serverAuth: true },
        ]
      : []),
  ]);
  certificate.sign(authorityKey, forge.md.sha256.create());
  return pki.certificateToPem(certificate);
}
