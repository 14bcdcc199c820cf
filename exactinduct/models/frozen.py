"""Immutable objects that compare, hash and pickle by the arguments that made them."""

from typing import Any


class Frozen:
    __slots__ = ()

    def _identity(self) -> tuple[Any, ...]:
        """The arguments from which the constructor makes an equal object."""
        raise NotImplementedError

    def _set(self, **fields: object) -> None:
        for name, value in fields.items():
            object.__setattr__(self, name, value)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Frozen) or type(self) is not type(other):
            return False
        mine, theirs = self._identity(), other._identity()
        return len(mine) == len(theirs) and all(
            type(x) is type(y) and x == y for x, y in zip(mine, theirs, strict=True)
        )

    def __hash__(self) -> int:
        return hash(self._identity())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._identity()
