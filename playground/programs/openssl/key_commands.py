"""`openssl genrsa`, `genpkey` and `ecparam` make keys; `rsa`, `ec`, `pkey` and `pkcs8` show and convert them."""

import base64

from cryptography.hazmat.primitives.asymmetric import ec, rsa

from playground.machinery.pki import certificates, keys
from playground.machinery.pki.keys import PrivateKey
from playground.messages import N_
from playground.programs.openssl import printing
from playground.programs.openssl.command import Command, Failure, unsimulated

FOR_PRACTICE = N_("Keys made in the playground are for practice. They are not secret, so use them nowhere else.")
_CURVES = {"prime256v1": "P-256", "secp256r1": "P-256", "secp384r1": "P-384", "secp521r1": "P-521"}
_CURVE_IDS = {"P-256": "06082a8648ce3d030107", "P-384": "06052b81040022", "P-521": "06052b81040023"}


def new_key(command: Command, algorithm: str, size: str = "") -> PrivateKey:
    """The size is a number of bits, or the name of a curve."""
    settings = dict(option.partition(":")[::2] for option in command.all("pkeyopt"))
    key: PrivateKey
    match algorithm.lower():
        case "rsa":
            bits = command.number(size or settings.get("rsa_keygen_bits", ""), 2048)
            if bits not in keys.RSA_SIZES:
                raise unsimulated(f"an RSA key of {bits} bits, unlike {', '.join(map(str, keys.RSA_SIZES))},")
            key = keys.rsa_key(command.seed(), bits)
        case "ec":
            key = keys.ec_key(command.seed(), _curve(size or settings.get("ec_paramgen_curve", "")))
        case "ed25519":
            key = keys.ed25519_key(command.seed())
        case _:
            raise unsimulated(f"the algorithm {algorithm}")
    command.call.tip(FOR_PRACTICE)
    return key


def show_progress(command: Command, key: PrivateKey) -> None:
    if isinstance(key, rsa.RSAPrivateKey) and "quiet" not in command:
        command.note(*["....+......+" + "+" * 65 + "*..+....+" + "+" * 64] * 2)


def genrsa(command: Command) -> None:
    command.parse("traditional f4 F4 verbose", "out", most_operands=1)
    key = new_key(command, "rsa", "".join(command.operands))
    command.write(command["out"], keys.private_pem(key, is_pkcs8="traditional" not in command), is_private=True)


def genpkey(command: Command) -> None:
    command.parse("quiet", "out algorithm pkeyopt")
    if not command["algorithm"]:
        raise command.usage_error()
    key = new_key(command, command["algorithm"])
    show_progress(command, key)
    command.write(command["out"], keys.private_pem(key, is_pkcs8=True), is_private=True)


def ecparam(command: Command) -> None:
    command.parse("genkey noout", "out name")
    encoded = base64.b64encode(bytes.fromhex(_CURVE_IDS[_curve(command["name"])])).decode()
    text = "" if "noout" in command else f"-----BEGIN EC PARAMETERS-----\n{encoded}\n-----END EC PARAMETERS-----\n"
    key = keys.private_pem(new_key(command, "ec", command["name"])) if "genkey" in command else b""
    command.write(command["out"], text.encode() + key, is_private=bool(key))


def convert(command: Command) -> None:
    command.parse("text noout pubin pubout check modulus traditional topk8 nocrypt", "in out inform outform")
    name, private = command.name, None
    if "topk8" in command and "nocrypt" not in command:
        raise unsimulated("a key with a pass phrase")
    if name == "ec":
        command.note("read EC key")
    if "pubin" not in command:
        private = command.key(command["in"], "key" if name == "pkey" else "private key")
    public = private.public_key() if private else keys.load_public(command.stored(command["in"], "public key"))
    if not public:
        raise Failure(f"Could not read public key from {command['in'] or '<stdin>'}")
    if not isinstance(public, {"rsa": rsa.RSAPublicKey, "ec": ec.EllipticCurvePublicKey}.get(name, object)):
        raise Failure("Not an RSA key" if name == "rsa" else "unable to load Key")
    is_public = not private or "pubout" in command
    shown = (
        printing.private_key(private) if private and not (is_public and name == "pkey") else printing.public_key(public)
    )
    lines = list(shown) * ("text" in command)
    lines += [printing.modulus(public)] * ("modulus" in command)
    lines += [{"rsa": "RSA key ok", "ec": "EC Key valid."}.get(name, "Key is valid")] * ("check" in command)
    text, written = "".join(f"{line}\n" for line in lines).encode(), b""
    if "noout" not in command:
        command.note(*[f"writing {name.upper()} key"] * (name in ("rsa", "ec")))
        is_pkcs8 = name != "ec" and "traditional" not in command
        written = keys.private_pem(private, is_pkcs8=is_pkcs8) if private and not is_public else keys.public_pem(public)
        written = certificates.blocks(written)[0][1] if command["outform"].lower() == "der" else written
    command.write(command["out"], written + text if name == "pkey" else text + written, is_private=not is_public)


def _curve(name: str) -> str:
    if (curve := _CURVES.get(name, name)) not in keys.CURVES:
        raise unsimulated(f"the curve {name}" if name else "a key without a named curve")
    return curve
