"""Private keys that follow a seed. They are for practice: anybody can work them out.

Finding an RSA key's primes takes a tenth of a second and no seed, so they come from a list. `primes.json` has, for each
size, how far above `_start(...)` the next suitable prime lies.
"""

import hashlib
import json
import math
from functools import cache, lru_cache
from importlib.resources import files

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from cryptography.hazmat.primitives.asymmetric.types import PublicKeyTypes
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, PublicFormat

PrivateKey = rsa.RSAPrivateKey | ec.EllipticCurvePrivateKey | ed25519.Ed25519PrivateKey
PublicKey = rsa.RSAPublicKey | ec.EllipticCurvePublicKey | ed25519.Ed25519PublicKey
RSA_SIZES = (1024, 2048, 3072, 4096)
CURVES: dict[str, ec.EllipticCurve] = {"P-256": ec.SECP256R1(), "P-384": ec.SECP384R1(), "P-521": ec.SECP521R1()}
EXPONENT = 65537
_LARGEST_KEY_BITS = 8192


def number_from(seed: str, bits: int) -> int:
    return int.from_bytes(hashlib.shake_128(seed.encode()).digest(-(-bits // 8))) >> -bits % 8


def primes_for(size: int) -> list[int]:
    return [_start(size // 2, index) + offset for index, offset in enumerate(_offsets()[str(size)])]


@lru_cache(maxsize=64)
def rsa_key(seed: str, size: int = 2048) -> rsa.RSAPrivateKey:
    offsets = _offsets()[str(size)]
    step, first = divmod(number_from(seed, 64), len(offsets))
    second = (first + 1 + step % (len(offsets) - 1)) % len(offsets)
    q, p = sorted(_start(size // 2, index) + offsets[index] for index in (first, second))
    d = pow(EXPONENT, -1, math.lcm(p - 1, q - 1))
    public = rsa.RSAPublicNumbers(EXPONENT, p * q)
    numbers = rsa.RSAPrivateNumbers(p, q, d, d % (p - 1), d % (q - 1), pow(q, -1, p), public)
    return numbers.private_key(unsafe_skip_rsa_key_validation=True)


def ec_key(seed: str, curve: str = "P-256") -> ec.EllipticCurvePrivateKey:
    return ec.derive_private_key(number_from(seed, CURVES[curve].key_size - 2) + 1, CURVES[curve])


def ed25519_key(seed: str) -> ed25519.Ed25519PrivateKey:
    return ed25519.Ed25519PrivateKey.from_private_bytes(number_from(seed, 256).to_bytes(32))


def private_pem(key: PrivateKey, *, is_pkcs8: bool = False) -> bytes:
    """Go writes the form that is particular to the algorithm, and OpenSSL 3 writes PKCS #8."""
    is_pkcs8 = is_pkcs8 or isinstance(key, ed25519.Ed25519PrivateKey)
    form = PrivateFormat.PKCS8 if is_pkcs8 else PrivateFormat.TraditionalOpenSSL
    return key.private_bytes(Encoding.PEM, form, serialization.NoEncryption())


def public_pem(key: PublicKeyTypes) -> bytes:
    return key.public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)


def load_private(content: bytes) -> PrivateKey | None:
    """The first one in a PEM text, unless it is encrypted or unsound."""
    try:
        key = serialization.load_pem_private_key(content, None, unsafe_skip_rsa_key_validation=True)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        return None
    if isinstance(key, rsa.RSAPrivateKey):
        return key if _is_sound(key) else None
    return key if isinstance(key, ec.EllipticCurvePrivateKey | ed25519.Ed25519PrivateKey) else None


def load_public(content: bytes) -> PublicKey | None:
    try:
        key = serialization.load_pem_public_key(content)
    except (ValueError, UnsupportedAlgorithm):
        return None
    return key if isinstance(key, PublicKey) else None


def _is_sound(key: rsa.RSAPrivateKey) -> bool:
    """All of the library's check but for the primes' own, which takes 70 ms."""
    it = key.private_numbers()
    p, q, public = it.p, it.q, it.public_numbers
    if key.key_size > _LARGEST_KEY_BITS or min(p, q) < 3 or p * q != public.n or not public.n % 2:
        return False
    has_remainders = (it.dmp1, it.dmq1, it.iqmp * q % p) == (it.d % (p - 1), it.d % (q - 1), 1)
    return has_remainders and public.e * it.d % math.lcm(p - 1, q - 1) == 1


def _start(bits: int, index: int) -> int:
    return number_from(f"{bits}/{index}", bits) | 3 << bits - 2


@cache
def _offsets() -> dict[str, list[int]]:
    return dict(json.loads((files(__package__) / "primes.json").read_bytes()))
