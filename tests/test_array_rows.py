import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from webmine.errors import WebmineError
from webmine.session import Session, arrays
from webmine.session.array_rows import StoredArray, StoredMatrix

DENSE = (np.random.default_rng(0).random((50, 7)) - 0.5).clip(0).astype(np.float32)


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    """Its arrays are in parts that cut through rows."""
    with (
        Session(tmp_path_factory.mktemp("rows") / "run.db", create=True) as opened,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setattr(arrays, "PART_BYTES", 150)
        for name, value in {"dense": DENSE, "sparse": csr_array(DENSE), "cut": DENSE}.items():
            arrays.save(opened, name, value)
        opened.db.execute("DELETE FROM arrays WHERE name = 'cut' AND part = 3")
        patch.undo()
        yield opened


@given(st.lists(st.integers(0, len(DENSE) - 1)), st.integers(0, 60), st.integers(0, 60))
def test_rows_are_those_of_the_whole(session, rows, start, end):
    rows, dense = np.array(rows, int), StoredArray(session, "dense")
    assert np.array_equal(dense[rows], DENSE[rows])
    assert np.array_equal(dense[start:end], DENSE[start:end])
    assert np.array_equal(StoredMatrix(session, "sparse")[rows].toarray(), DENSE[rows])


@pytest.mark.parametrize("name", ["cut", "missing"])
def test_a_damaged_array_is_reported(session, name):
    with pytest.raises(WebmineError, match="is corrupt"):
        StoredArray(session, name)
