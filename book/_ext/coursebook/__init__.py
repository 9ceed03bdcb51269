"""The book's Sphinx extension. Each module with a `setup` adds one feature."""

import importlib
import pkgutil

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from . import extracts, freshness


def setup(app: Sphinx) -> ExtensionMetadata:
    extracts.add_events(app)
    for found in pkgutil.iter_modules(__path__):
        module = importlib.import_module(f".{found.name}", __name__)
        if hasattr(module, "setup"):
            module.setup(app)
    return {"env_version": freshness.toolchain(), "parallel_read_safe": True, "parallel_write_safe": True}
