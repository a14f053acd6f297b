"""Signs a built root as an update."""

import shutil
from configparser import ConfigParser
from pathlib import Path
from tempfile import TemporaryDirectory

from cryptography import x509
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from edge_coach.atomic import atomic_file
from edge_coach.errors import CoachError, unreadable
from image.root import CERTIFICATE, RAUC_CONFIG, RELEASE
from image.shell import require, run

MANIFEST = """[update]
compatible={compatible}
version={release}
[bundle]
format=verity
[image.root]
filename=root.img
"""


def load_certificate(path: Path) -> x509.Certificate:
    try:
        return x509.load_pem_x509_certificate(path.read_bytes())
    except OSError as error:
        raise unreadable(path, error) from error
    except ValueError as error:
        raise CoachError(path, "it holds no certificate", "Give the owner's, such as owner.pem") from error


def make_bundle(root: Path, key: Path, certificate: Path, bundle: Path) -> None:
    require({"rauc": "rauc", "unsquashfs": "squashfs-tools"})
    _check_root(root)
    _check_key(key, certificate)
    config = ConfigParser()
    config.read_string(run("unsquashfs", "-cat", root, RAUC_CONFIG))
    release = run("unsquashfs", "-cat", root, RELEASE).strip()
    with TemporaryDirectory() as folder, atomic_file(bundle) as draft:
        shutil.copy(root, Path(folder, "root.img"))
        manifest = MANIFEST.format(compatible=config["system"]["compatible"], release=release)
        Path(folder, "manifest.raucm").write_text(manifest)
        run(
            "rauc", "bundle", f"--cert={certificate}", f"--key={key}", "--mksquashfs-args=-noD", folder, draft
        )


def _check_root(root: Path) -> None:
    try:
        listing = run("unsquashfs", "-ls", root, CERTIFICATE)
    except CoachError as error:
        raise CoachError(root, "it is no built root", "Give the .squashfs file of build-image") from error
    if str(CERTIFICATE) not in listing:
        cause = "it has no certificate, so a device that took it could never be updated again"
        raise CoachError(root, cause, "Build it with --certificate")


def _check_key(key: Path, certificate: Path) -> None:
    public = load_certificate(certificate).public_key()
    try:
        private = load_pem_private_key(key.read_bytes(), password=None)
    except OSError as error:
        raise unreadable(key, error) from error
    except ValueError as error:
        raise CoachError(key, "it holds no private key", "Give the owner's, such as owner.key") from error
    except TypeError:  # it has a passphrase, which is left to RAUC
        return
    if private.public_key() != public:
        raise CoachError(key, f"it is not the key of {certificate.name}", "Give two that were made together")
