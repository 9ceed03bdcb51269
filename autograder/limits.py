"""How much intake will read. Sizes are checked against a zip's directory, before anything is unpacked."""

from dataclasses import dataclass

MEGABYTE = 1_000_000


@dataclass(frozen=True)
class IntakeLimits:
    file_mb: int = 50
    inner_zip_mb: int = 200
    inner_zip_files: int = 1_000
    zip_depth: int = 2
    download_mb: int = 20_000
    download_files: int = 100_000
    cells: int = 2_000
    lines: int = 50_000
    code_characters: int = 1_000_000


DEFAULT_LIMITS = IntakeLimits()
