"""Bulk values in the `arrays` table: NumPy's own format, and no pickles, so that opening a session runs no code."""

import io
from dataclasses import is_dataclass
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np
from scipy.sparse import csr_array

from webmine.session.array_rows import StoredArray
from webmine.session.file import Session

PART_BYTES = 1 << 26


def save(session: Session, name: str, value: Any) -> None:
    """Store an array, a number, a sparse matrix, a list of words or of arrays, or a record of those."""
    if isinstance(value, csr_array):
        save(session, name, [value.data, value.indices, value.indptr, np.array(value.shape)])
    elif _is_record(type(value)):
        for field in get_type_hints(type(value)):
            save(session, f"{name}/{field}", getattr(value, field))
    elif isinstance(value, list) and value and isinstance(value[0], str):
        save(session, name, np.frombuffer("\n".join(value).encode(), np.uint8))
    elif isinstance(value, list):
        save(session, name, len(value))
        for position, item in enumerate(value):
            save(session, f"{name}/{position}", item)
    else:
        np.save(buffer := io.BytesIO(), np.asarray(value, order="C"))
        data = buffer.getbuffer()
        parts = ((name, at // PART_BYTES, data[at : at + PART_BYTES]) for at in range(0, len(data), PART_BYTES))
        session.db.conn.executemany("INSERT INTO arrays VALUES (?, ?, ?)", parts)


def load(session: Session, name: str, kind: Any) -> Any:
    """What `save` stored, given its type."""
    if kind is csr_array:
        *parts, shape = load(session, name, list[np.ndarray])
        return csr_array(tuple(parts), tuple(shape))
    if _is_record(kind):
        return kind(**{field: load(session, f"{name}/{field}", hint) for field, hint in get_type_hints(kind).items()})
    if kind == list[str]:
        return load(session, name, np.ndarray).tobytes().decode().split("\n")
    if get_origin(kind) is list:
        return [load(session, f"{name}/{at}", get_args(kind)[0]) for at in range(load(session, name, int))]
    array = StoredArray(session, name).whole()
    return int(array) if kind is int else array


def forget(session: Session, name: str) -> None:
    """Delete a value, or everything under a name."""
    session.db.execute("DELETE FROM arrays WHERE name = ?1 OR name BETWEEN ?1 || '/' AND ?1 || '0'", [name])


def _is_record(kind: Any) -> bool:
    return is_dataclass(kind) or hasattr(kind, "_fields")
