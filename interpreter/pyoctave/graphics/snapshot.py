"""Serialization of figures as JSON-compatible data.

An object is `{"kind", "props", "parts", "children"}`: "kind" is its `object_type` and "parts" its
`decorations`. "props" has only what was set, so automatic limits are absent. An array is
`{"shape", "dtype", "values"}`, in column-major order. A legend also has "string", and "peers": the
indices of its series in `figure.walk()`.
"""

from typing import Any

lazy import numpy as np

from pyoctave.graphics.objects import GraphicsObject, get_legend_entries
from pyoctave.graphics.property_validators import OpaqueValue, PrivateState

Snapshot = dict[str, Any]


def _encode_property(data: Any) -> Any:
    if isinstance(data, str | float | int):
        return data
    if isinstance(data, tuple | list):
        return list(data)
    return {"shape": list(data.shape), "dtype": data.dtype.name, "values": data.ravel("F").tolist()}


def _decode_property(data: Any) -> Any:
    if isinstance(data, dict):
        return np.array(data["values"], data["dtype"]).reshape(data["shape"], order="F")
    if isinstance(data, list) and not (data and isinstance(data[0], str)):
        return tuple(data)
    return data


def serialize_figure(figure: GraphicsObject) -> Snapshot:
    indices = {obj: index for index, obj in enumerate(figure.walk())}

    def serialize_object(obj: GraphicsObject) -> Snapshot:
        props = {
            key: _encode_property(item)
            for key, item in obj.props.items()
            if type(item) not in (OpaqueValue, PrivateState)
        }
        data: Snapshot = {
            "kind": obj.object_type,
            "props": props,
            "children": list(map(serialize_object, obj.children)),
            "parts": {
                role: serialize_object(decoration) for role, decoration in obj.decorations.items()
            },
        }
        if obj.object_type == "legend":
            entries = get_legend_entries(obj)
            data["peers"] = [indices[entry] for entry in entries]
            data["string"] = [entry["displayname"] for entry in entries]
        return data

    return serialize_object(figure) | {"number": figure.handle}


def deserialize_figure(figure: Snapshot) -> GraphicsObject:
    """Return the snapshot `figure` as a figure that belongs to no session, for rendering."""
    deserialized: list[tuple[GraphicsObject, Snapshot]] = []

    def deserialize_object(data: Snapshot, parent: GraphicsObject | None) -> GraphicsObject:
        props = {name: _decode_property(item) for name, item in data["props"].items()}
        obj = GraphicsObject(data["kind"], parent, props, data.get("number", 0.0))
        deserialized.append((obj, data))
        obj.children = [deserialize_object(child, obj) for child in data["children"]]
        obj.decorations = {
            role: deserialize_object(decoration, obj) for role, decoration in data["parts"].items()
        }
        return obj

    root = deserialize_object(figure, None)
    for obj, data in deserialized:
        obj.peers = [deserialized[index][0] for index in data.get("peers", ())]
    return root
