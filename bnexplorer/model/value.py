"""What the immutable values with cached properties share."""

from typing import Any


class Cached:
    """A dataclass that is pickled without its caches, which another thread may be filling."""

    def __getstate__(self) -> dict[str, Any]:
        fields: dict[str, Any] = vars(type(self))["__dataclass_fields__"]
        return {name: getattr(self, name) for name in fields}
