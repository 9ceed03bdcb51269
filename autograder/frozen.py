"""The base of the records that a large term has tens of thousands of."""

from typing import Any, Self

from msgspec import Struct, structs


class Frozen(Struct, frozen=True, omit_defaults=True):
    """Like a frozen dataclass, and several times as quick to make, compare and read from JSON."""

    def changed(self, **values: Any) -> Self:
        return structs.replace(self, **values)
