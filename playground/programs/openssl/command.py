"""One run of a subcommand: its options, and the files that it reads and writes."""

from dataclasses import dataclass, field

from playground.host.call import ProgramCall
from playground.machinery.pki import certificates, keys
from playground.machinery.pki.certificates import Certificate, Request
from playground.machinery.pki.keys import PrivateKey

DIGESTS = "sha224 sha256 sha384 sha512"
_THREAD = "40D74E3DB27F0000:error:"
_STORE = "16000069:STORE routines:ossl_store_get0_loader_int:unregistered scheme:../crypto/store/store_register.c:237:"
_FILE_STORE = "../providers/implementations/storemgmt/file_store.c:266"
_NO_REQUEST = "0480006C:PEM routines:get_name:no start line:../crypto/pem/pem_lib.c:760:Expecting: CERTIFICATE REQUEST"


class Failure(Exception):
    """Its lines are printed as they are."""

    def __init__(self, *lines: str) -> None:
        super().__init__("\n".join(lines))


def unsimulated(what: str) -> Failure:
    return Failure(f"openssl: {what} is not simulated here")


def library_error(text: str) -> str:
    return _THREAD + text


def open_errors(path: str, error: OSError, mode: str = "r") -> list[str]:
    system = f"8000{error.errno or 0:04X}:system library:BIO_new_file:{error.strerror}:../crypto/bio/bss_file.c:67"
    ending = "10000080:BIO routines:BIO_new_file:no such file:../crypto/bio/bss_file.c:75:"
    if not isinstance(error, FileNotFoundError):
        ending = "10080002:BIO routines:BIO_new_file:system lib:../crypto/bio/bss_file.c:77:"
    return [library_error(f"{system}:calling fopen({path}, {mode})"), library_error(ending)]


@dataclass
class Command:
    call: ProgramCall
    name: str
    args: list[str]
    uses: list[tuple[str, str]] = field(default_factory=list)
    """Each option in order, with its value."""
    operands: list[str] = field(default_factory=list)

    def parse(self, switches: str, valued: str, *, most_operands: int = 0) -> None:
        rest = list(self.args)
        while rest and rest[0].startswith("-") and rest[0] != "-":
            name, equals, value = rest.pop(0).removeprefix("-").removeprefix("-").partition("=")
            if name in ("help", "h"):
                listed = sorted([*switches.split(), *(f"{it} val" for it in valued.split())])
                raise Help(f"Usage: {self.name} [options]\n\n" + "".join(f" -{it}\n" for it in listed))
            if name not in (*switches.split(), *valued.split()):
                raise unsimulated(f"the option -{name} of {self.name}")
            if name in valued.split() and not equals and not rest:
                raise self.usage_error(f"Option -{name} needs a value")
            self.uses.append((name, rest.pop(0) if name in valued.split() and not equals else value))
        self.operands = rest
        if len(rest) > most_operands:
            raise self.usage_error()

    def __contains__(self, name: str) -> bool:
        return any(used == name for used, _ in self.uses)

    def __getitem__(self, name: str) -> str:
        return "".join(self.all(name)[-1:])

    def all(self, name: str) -> list[str]:
        return [value for used, value in self.uses if used == name]

    def number(self, text: str, default: int) -> int:
        try:
            return int(text, 16 if text.lower().startswith("0x") else 10) if text else default
        except ValueError:
            raise Failure(f'{self.name}: Can\'t parse "{text}" as a number') from None

    @property
    def digest(self) -> str:
        return next((name for name, _ in reversed(self.uses) if name in DIGESTS.split()), "sha256")

    def usage_error(self, *lines: str) -> Failure:
        return Failure(*(f"{self.name}: {line}" for line in (*lines, "Use -help for summary.")))

    def seed(self) -> str:
        return f"{self.call.roll()}/{self.call.roll()}"

    def note(self, *lines: str) -> None:
        self.call.err("".join(f"{line}\n" for line in lines))

    def content(self, path: str) -> bytes:
        """Raises `OSError`."""
        return self.call.stdin_bytes if path in ("", "-", "/dev/stdin") else self.call.files.read(path)

    def read(self, path: str, *afterwards: str) -> bytes:
        try:
            return self.content(path)
        except OSError as error:
            first = f'Can\'t open "{path}" for reading, {error.strerror}'
            raise Failure(first, *open_errors(path, error), *afterwards) from None

    def write(self, path: str, content: bytes, *, is_private: bool = False) -> None:
        if path in ("", "-", "/dev/stdout"):
            self.call.out_bytes(content)
            return
        files, is_new = self.call.files, not self.call.files.exists(path)
        try:
            files.write(path, content, makes_folders=False)
        except OSError as error:
            first = f'Can\'t open "{path}" for writing, {error.strerror}'
            raise Failure(
                *[f"{self.name}: {first}"] if is_private else [first, *open_errors(path, error, "w")]
            ) from None
        if is_private and is_new and files.exists(path):
            files.chmod(path, 0o600)

    def stored(self, path: str, what: str, *afterwards: str) -> bytes:
        """Keys and certificates are read through OpenSSL's stores, which have their own words."""
        try:
            return self.content(path)
        except OSError as error:
            missing = f"80000002:system library:file_open:{error.strerror}:{_FILE_STORE}:calling stat({path})"
            causes = (
                [library_error(missing)] if isinstance(error, FileNotFoundError) else open_errors(path, error, "rb")
            )
            first = f"Could not open file or uri for loading {what} from {path}"
            raise Failure(first, library_error(f"{_STORE}scheme=file"), *causes, *afterwards) from None

    def certificate(self, path: str, what: str = "certificate") -> Certificate:
        content = self.stored(path, what, f"Unable to load {what}")
        if found := certificates.load(content) or certificates.from_der(content):
            return found
        raise Failure(f"Could not read {what} from {path or '<stdin>'}", f"Unable to load {what}")

    def key(self, path: str, what: str = "private key") -> PrivateKey:
        content = self.stored(path, what)
        if found := keys.load_private(content):
            return found
        if b"ENCRYPTED" in content:
            raise unsimulated("a key with a pass phrase")
        raise Failure(f"Could not read {what} from {path or '<stdin>'}")

    def request(self, what: str) -> Request:
        content = self.read(self["in"], f"Unable to load {what}")
        if found := certificates.load_request(content) or certificates.request_from_der(content):
            return found
        raise Failure(f"Unable to load {what}", library_error(_NO_REQUEST))


class Help(Exception):
    pass
