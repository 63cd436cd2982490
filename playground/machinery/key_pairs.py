"""What Go's TLS library says of a certificate and its key. Only their wrapping is checked, not their mathematics."""

import re

_BLOCK = re.compile(rb"^-----BEGIN ([^\n-]+)-----\s*\n([A-Za-z0-9+/=\s]*+)-----END \1-----", re.MULTILINE)
# The content of a certificate or a key is a long ASN.1 sequence, which in base64 starts with this letter.
_SEQUENCE = b"M"


def key_pair_error(certificate: bytes, key: bytes) -> str:
    certificates, keys = _blocks(certificate), _blocks(key)
    if not certificates:
        return "tls: failed to find any PEM data in certificate input"
    if "CERTIFICATE" not in certificates:
        if len(certificates) == 1 and next(iter(certificates)).endswith("PRIVATE KEY"):
            return (
                "tls: failed to find certificate PEM data in certificate input, but did find a private key; "
                "PEM inputs may have been switched"
            )
        return f'tls: failed to find "CERTIFICATE" PEM block in certificate input {_skipped(certificates)}'
    if not keys:
        return "tls: failed to find any PEM data in key input"
    private = next((content for name, content in keys.items() if name.endswith("PRIVATE KEY")), None)
    if private is None:
        if list(keys) == ["CERTIFICATE"]:
            return "tls: found a certificate rather than a key in the PEM for the private key"
        return f'tls: failed to find PEM block with type ending in "PRIVATE KEY" in key input {_skipped(keys)}'
    if not certificates["CERTIFICATE"].startswith(_SEQUENCE):
        return "x509: malformed certificate"
    return "" if private.startswith(_SEQUENCE) else "tls: failed to parse private key"


def _blocks(text: bytes) -> dict[str, bytes]:
    return {name.decode(errors="replace"): content for name, content in _BLOCK.findall(text)}


def _skipped(blocks: dict[str, bytes]) -> str:
    return f"after skipping PEM blocks of the following types: [{' '.join(blocks)}]"
