"""Writing a file so that a kill or a full disk leaves either the old one or the new one."""

import hashlib
import json
from pathlib import Path

_JSON = json.JSONEncoder(sort_keys=True)


def write_whole(path: Path, content: bytes | str) -> None:
    if not path.parent.is_dir():
        path.parent.mkdir(parents=True, exist_ok=True)
    # Writers hold the course lock, so one name will do, and the next write sweeps up after a kill.
    partial = path.with_name(".partial")
    try:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        partial.replace(path)
    except BaseException:
        partial.unlink(missing_ok=True)
        raise


def digest_of(*values: object) -> str:
    """A short name for plain values, which changes when they do."""
    return hashlib.sha256(_JSON.encode(values).encode()).hexdigest()[:32]
