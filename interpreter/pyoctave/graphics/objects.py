"""The tree of graphics objects."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

lazy import numpy as np

from pyoctave.graphics.properties import OBJECT_TYPES, OCTAVE_TYPES, PropertyTable
from pyoctave.values.types import NDArray


@dataclass(slots=True)
class DataBounds:
    """The cached extent of the first `child_count` children of an axes. See autoscale.py."""

    extents: list[tuple[NDArray, ...]]  # x, y and z values that span the data
    uncached_children: list[GraphicsObject]
    child_count: int = 0


class GraphicsObject:
    """The root, a figure, an axes, or an object drawn in one.

    `props` holds only the properties that were set; `obj[name]` falls back on the default.
    `children` are in drawing order. `decorations` maps a role (title, xlabel, ylabel, zlabel,
    legend, colorbar) to its object. `peers` holds the series of a legend, the other axes of a
    `plotyy`, or the baseline of a bar, stem or area.
    `table` declares the properties: those of `object_type`, and those from `addproperty`.
    `components` are described in components.py; only a component has a `role`.
    """

    __slots__ = (
        "data_bounds",
        "is_measured",
        "children",
        "components",
        "defaults",
        "figure",
        "handle",
        "object_type",
        "parent",
        "decorations",
        "peers",
        "props",
        "revision",
        "role",
        "table",
    )

    def __init__(
        self, object_type: str, parent: Any, props: dict[str, Any], handle: float = 0.0
    ) -> None:
        self.object_type, self.props, self.handle = object_type, props, handle
        self.parent: GraphicsObject = parent
        self.figure: GraphicsObject = self if object_type in ("root", "figure") else parent.figure
        self.table: PropertyTable = OBJECT_TYPES[object_type]
        self.components: tuple[GraphicsObject, ...] = ()
        self.role = ""
        self.data_bounds: DataBounds | None = None  # of an axes
        self.is_measured = False  # whether the parent's `data_bounds` may include this object
        self.children: list[GraphicsObject] = []
        self.decorations: dict[str, GraphicsObject] = {}
        self.peers: list[GraphicsObject] = []
        self.defaults: dict[str, dict[str, Any]] = {}  # for descendants, by object type
        self.revision = 0  # of a figure: incremented by every change in it

    def __getitem__(self, name: str) -> Any:
        props = self.props
        return props[name] if name in props else self.table[name].default

    def __repr__(self) -> str:
        return f"<{self.object_type} {self.handle:g}>"

    @property
    def octave_type(self) -> str:
        return OCTAVE_TYPES.get(self.object_type, self.object_type)

    def has(self, name: str) -> bool:
        return name in self.table

    def is_on(self, name: str) -> bool:
        return self[name] == "on"

    def get_flat_array(self, name: str) -> NDArray:
        """Return the numeric property `name` as a 1-D array of doubles."""
        return np.asarray(self[name], float).ravel("F")

    def update(self, **props: Any) -> None:
        self.props.update(props)
        if self.is_measured:
            self.parent.data_bounds = None
        self.figure.revision += 1

    def unset(self, *names: str) -> None:
        """Restore the default or automatic values of the properties `names`."""
        for name in names:
            self.props.pop(name, None)
        if self.is_measured:
            self.parent.data_bounds = None
        self.figure.revision += 1

    def get_decoration_text(self, role: str) -> str:
        """Return the text of the title or label `role`, or "" if it is absent or invisible."""
        decoration = self.decorations.get(role)
        return (
            join_lines(decoration["string"]) if decoration and decoration.is_on("visible") else ""
        )

    def find_ancestor(self, object_type: str) -> GraphicsObject | None:
        obj = self
        while obj and obj.object_type != object_type:
            obj = obj.parent
        return obj

    def walk(self) -> Iterator[GraphicsObject]:
        """Yield this object and its descendants, in preorder."""
        yield self
        for obj in (*self.children, *self.decorations.values()):
            yield from obj.walk()

    def copy_tree(self) -> GraphicsObject:
        """Return a copy of a figure that belongs to no session. Data arrays are shared."""
        copies: dict[GraphicsObject, GraphicsObject] = {}
        for obj in self.walk():
            parent = copies.get(obj.parent, obj.parent)
            copies[obj] = GraphicsObject(obj.object_type, parent, dict(obj.props), obj.handle)
        for obj, copy in copies.items():
            copy.children = [copies[child] for child in obj.children]
            copy.decorations = {
                role: copies[decoration] for role, decoration in obj.decorations.items()
            }
            copy.peers = [copies[peer] for peer in obj.peers if peer in copies]
        return copies[self]

    def iterate_visible(self) -> Iterator[GraphicsObject]:
        """Yield the visible children, replacing each group by its visible children."""
        for child in self.children:
            if child.props.get("visible") != "off":
                if child.object_type == "hggroup":
                    yield from child.iterate_visible()
                else:
                    yield child

    def get_axes(self) -> list[GraphicsObject]:
        """Return the axes of this figure."""
        return [child for child in self.children if child.object_type == "axes"]


def join_lines(label: str | list[str]) -> str:
    return label if isinstance(label, str) else "\n".join(label)


def has_manual_position(axes: GraphicsObject) -> bool:
    return "position" in axes.props and "outerposition" not in axes.props


def is_3d(axes: GraphicsObject) -> bool:
    return axes["view"] != (0.0, 90.0)


def get_plotyy_peers(axes: GraphicsObject) -> list[GraphicsObject]:
    """Return the other axes of a `plotyy`."""
    if axes["tag"] != "plotyy":
        return []
    return [peer for peer in axes.peers if peer in axes.figure.children]


def get_legend_entries(legend: GraphicsObject) -> list[GraphicsObject]:
    """Return the series of `legend`: its `peers`, and later series with a `displayname`."""
    present = {obj for axes in legend.figure.get_axes() for obj in axes.walk()}
    entries = [peer for peer in legend.peers if peer in present]
    if legend.is_on("autoupdate"):
        listed = set(entries)
        # Handles count down, so a lower one is a later object.
        later = (obj for obj in legend.parent.children if obj.handle < legend.handle)
        entries += [obj for obj in later if obj.props.get("displayname") and obj not in listed]
    return entries
