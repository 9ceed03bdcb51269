"""What a notebook's Python is started with, and which parts of the machine make up that Python."""

import importlib.util
import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

from autograder.content import PACKAGE, content_root

INLINE = "module://matplotlib_inline.backend_inline"
SYSTEM = (
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib"),
    *("/usr/share/fonts", "/usr/local/share/fonts", "/usr/share/zoneinfo"),
    *("/etc/ld.so.cache", "/etc/localtime", "/dev/urandom", "/dev/zero"),
)
# Needed to find shared libraries, or for Python to start at all on Windows.
PASSED_ON = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT")
ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def python_command(module: str, *arguments: str) -> list[str]:
    """Run `module.main(*arguments)` with this very copy of the package, which stays off `sys.path`."""
    start = (
        f"import sys; sys.path.insert(0, {str(PACKAGE.parent)!r}); import autograder; del sys.path[0]; "
        f"sys.path += [path for path in {library_folders()!r} if path not in sys.path]; "
        f"from {module} import main; main(*sys.argv[1:])"
    )
    return [sys.executable, "-s", "-P", "-X", "utf8", "-c", start, *arguments]


def library_folders() -> list[str]:
    """The folders of installed packages. Other entries of `sys.path` may be anybody's files."""
    folders = [path for path in sys.path if Path(path).name in ("site-packages", "dist-packages")]
    spec = importlib.util.find_spec("statsmodels")
    if spec and spec.origin:
        folders.append(str(Path(spec.origin).parents[1]))
    return list(dict.fromkeys(folders))


def clean_environment(home: Path) -> dict[str, str]:
    """Built from nothing, so that no secret in the instructor's environment is ever in a child's memory."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return {
        **{name: os.environ[name] for name in PASSED_ON if name in os.environ},
        **dict.fromkeys(ONE_THREAD, "1"),
        **home_variables(home),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "LANG": "C.UTF-8",
        "PYTHONHASHSEED": "0",
        "PYTHONBREAKPOINT": "0",
        "PIP_NO_INDEX": "1",
        "IPYTHONDIR": str(home / "ipython"),
        "MPLCONFIGDIR": str(cache / "clinreg" / "matplotlib"),  # Keeps the list of fonts between runs.
        "MPLBACKEND": INLINE,
        "JE_ARROW_MALLOC_CONF": "background_thread:false",  # Forking needs a process without threads.
        # Memory handed back to the kernel has to be faulted in again, which costs more than using it.
        "MALLOC_ARENA_MAX": "1",
        "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
        "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
    }


def home_variables(home: Path) -> dict[str, str]:
    return dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(home))


def readable_paths(hidden: Iterable[Path], more: Iterable[Path] = ()) -> list[Path]:
    """The Python installation, the system's programs and `more`, less every hidden folder inside them."""
    libraries = [Path(folder) for folder in library_folders()]
    installation = [*libraries, Path(sysconfig.get_path("stdlib")), Path(sys.executable), *map(Path, SYSTEM)]
    for prefix in (sys.prefix, sys.base_prefix):  # Not the prefix itself: that may be the course folder.
        installation += [Path(prefix, part) for part in ("bin", "lib", "pyvenv.cfg")]
    secrets = [*hidden, PACKAGE, content_root(), *(folder / PACKAGE.name for folder in libraries)]
    roots = {path.resolve() for path in (*installation, *more) if path.exists()}
    # The Python under a virtual environment may have a copy of this package too.
    secrets += [copy for root in roots for copy in root.glob(f"python*/*-packages/{PACKAGE.name}")]
    closed = {path.resolve() for path in secrets if path.exists()}
    return sorted({path for root in roots for path in _without(root, closed)})


def _without(path: Path, closed: set[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder with a secret inside is allowed entry by entry."""
    if path in closed:
        return
    if not any(secret.is_relative_to(path) for secret in closed):
        yield path
        return
    for entry in path.iterdir():
        if not entry.is_symlink():
            yield from _without(entry, closed)
