"""Reading a stored array or sparse matrix: whole, or a few rows without the rest."""

import numpy as np
from scipy.sparse import csr_array

from webmine.errors import WebmineError
from webmine.session.file import Session

PIECE_BYTES = 1 << 18  # read at once, so that a large array is never held twice


class StoredArray:
    """Indexed as the array is, by a slice or by row numbers, for as long as the session is open."""

    def __init__(self, session: Session, name: str) -> None:
        parts = session.db.execute("SELECT rowid FROM arrays WHERE name = ? ORDER BY part", [name]).fetchall()
        self._blobs = [session.db.conn.blobopen("arrays", "data", part, readonly=True) for (part,) in parts]
        self._corrupt = WebmineError(f"{session.path} is corrupt: its array {name} cannot be read.")
        try:
            np.lib.format.read_magic(self._blobs[0])
            self.shape, by_columns, self.dtype = np.lib.format.read_array_header_1_0(self._blobs[0])
        except (IndexError, ValueError, EOFError) as error:
            raise self._corrupt from error
        self._start, self._width = self._blobs[0].tell(), self.dtype.itemsize * int(np.prod(self.shape[1:]))
        size = self._start + self.dtype.itemsize * int(np.prod(self.shape))
        if by_columns or self.dtype.hasobject or sum(map(len, self._blobs)) != size:
            raise self._corrupt

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: slice | np.ndarray) -> np.ndarray:
        if isinstance(rows, slice):
            return self.runs(*np.array([rows.indices(len(self))[:2]]).T)
        return self.runs(rows, rows + 1)

    def whole(self) -> np.ndarray:
        return self.runs(np.zeros(1), np.array(self.shape[:1] or [1])).reshape(self.shape)

    def runs(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The rows from each start to its end, one run after another."""
        rows = np.empty((int((ends - starts).clip(0).sum()), *self.shape[1:]), self.dtype)
        data, filled, part_bytes = rows.reshape(-1).view(np.uint8).data, 0, len(self._blobs[0])
        for at, end in (self._start + self._width * np.array([starts, ends], np.int64).T).tolist():
            while at < end:
                part, offset = divmod(at, part_bytes)
                piece = self._blobs[part][offset : offset + min(end - at, PIECE_BYTES)]
                data[filled : filled + len(piece)] = piece
                at, filled = at + len(piece), filled + len(piece)
        return rows


class StoredMatrix:
    """Indexed by row numbers, as the sparse matrix is."""

    def __init__(self, session: Session, name: str) -> None:
        self._data, self._indices = (StoredArray(session, f"{name}/{part}") for part in (0, 1))
        self._offsets, self._shape = (StoredArray(session, f"{name}/{part}").whole() for part in (2, 3))

    def __getitem__(self, rows: np.ndarray) -> csr_array:
        starts, ends = self._offsets[rows], self._offsets[rows + 1]
        parts = self._data.runs(starts, ends), self._indices.runs(starts, ends), np.r_[0, np.cumsum(ends - starts)]
        return csr_array(parts, (len(rows), self._shape[1]))
