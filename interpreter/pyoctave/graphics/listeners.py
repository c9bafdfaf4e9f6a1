"""Notification of property changes: the mechanism behind `addlistener`, `linkprop` and `linkaxes`.

A listener compares values rather than intercepting writes, because an automatic property such as
`xlim` changes when the data does, with no write to it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

lazy import numpy as np

from pyoctave.graphics.objects import GraphicsObject
from pyoctave.graphics.property_validators import OpaqueValue


def is_same_data(first: Any, second: Any) -> bool:
    """Return True if the property values `first` and `second` are equal. NaN equals NaN."""
    if type(first) is OpaqueValue and type(second) is OpaqueValue:
        return first.value is second.value or (
            all(isinstance(x.value, str | float) for x in (first, second)) and first == second
        )
    if isinstance(first, str) and isinstance(second, str):
        return first == second
    if isinstance(first, str | list | OpaqueValue) or isinstance(second, str | list | OpaqueValue):
        return type(first) is type(second) and first == second
    return first is second or np.array_equal(first, second, equal_nan=True)


@dataclass(eq=False, slots=True)
class Listener:
    """Calls `notify()` when `get_value()`, the property `name` of `obj`, has changed.

    `owner` identifies it for removal. One that `is_persistent` survives a reset of `obj`.
    """

    obj: GraphicsObject
    name: str
    get_value: Callable[[], Any]
    notify: Callable[[], object]
    owner: object
    is_persistent: bool = False
    last_value: Any = None
    last_revision: int = -1
    is_running: bool = False

    def update_value(self) -> bool:
        """Record the current value, and return whether it differs from the recorded one."""
        revision = self.obj.figure.revision
        if revision == self.last_revision:
            return False
        previous, self.last_value, self.last_revision = self.last_value, self.get_value(), revision
        return previous is not None and not is_same_data(previous, self.last_value)


class Listeners:
    """The listeners of one session. Plotting commands call `dispatch` if `active` is not empty."""

    def __init__(self) -> None:
        self.active: dict[Listener, None] = {}  # an ordered set

    def add(self, listener: Listener) -> None:
        listener.update_value()
        self.active[listener] = None

    def remove(self, predicate: Callable[[Listener], bool]) -> None:
        for listener in list(filter(predicate, self.active)):
            del self.active[listener]

    def contains(self, obj: GraphicsObject, name: str, owner: object) -> bool:
        return any(
            listener.obj is obj and listener.name == name and listener.owner is owner
            for listener in self.active
        )

    def dispatch(self) -> None:
        """Notify each listener whose property has changed. A running one is not re-entered."""
        for listener in list(self.active):
            if listener in self.active and not listener.is_running and listener.update_value():
                listener.is_running = True
                try:
                    listener.notify()
                    self.dispatch()
                    listener.update_value()
                finally:
                    listener.is_running = False
