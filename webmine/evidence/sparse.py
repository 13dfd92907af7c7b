"""Sparse rows: pruning them, multiplying by them, and the few directions that explain most of them."""

import numpy as np
from scipy.sparse import csr_array, eye_array

from webmine.evidence.loops import compiled, in_blocks, one_blas_thread, step

_BLOCK = 8_192


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-12)[:, None]


def rows_of(matrix: csr_array) -> np.ndarray:
    """The row of each entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def unit_sparse_rows(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(np.bincount(rows_of(matrix), matrix.data**2, matrix.shape[0])).astype(np.float32)
    data = matrix.data / np.repeat(np.maximum(lengths, 1e-12), np.diff(matrix.indptr))
    return csr_array((data, matrix.indices, matrix.indptr), matrix.shape)


def square_matrix(values: np.ndarray, rows: np.ndarray, columns: np.ndarray, size: int) -> csr_array:
    return csr_array((values.astype(np.float32), (rows.astype(np.int32), columns.astype(np.int32))), (size, size))


def informative(counts: csr_array) -> csr_array:
    """Counts weighted by how far they exceed chance."""
    rows, columns = counts.sum(axis=1), counts.sum(axis=0) ** 0.75
    expected = rows[rows_of(counts)] * columns[counts.indices] / max(columns.sum(), 1)
    weights = np.log1p(counts.data / expected) * np.log1p(counts.data)
    return csr_array((weights.astype(np.float32), counts.indices, counts.indptr), counts.shape)


def stack_rows(blocks: list[tuple[np.ndarray, ...]], columns: int) -> csr_array:
    """A matrix from blocks of (row lengths, columns, values, ...)."""
    lengths, indices, data = (np.concatenate([block[part] for block in blocks]) for part in range(3))
    return csr_array((data, indices, np.r_[0, np.cumsum(lengths)].astype(np.int32)), (len(lengths), columns))


def times_dense(matrix: csr_array, dense: np.ndarray) -> np.ndarray:
    product, dense = np.zeros((matrix.shape[0], dense.shape[1]), np.float32), np.ascontiguousarray(dense, np.float32)
    parts = matrix.indptr.astype(np.int32), matrix.indices.astype(np.int32, copy=False), matrix.data
    in_blocks(lambda start, end: _times_dense(*parts, dense, product, start, end), len(product), _BLOCK)
    return product


def strongest(matrix: csr_array, most: int) -> csr_array:
    """The `most` largest entries in each row of a matrix with no negative entry."""
    return strongest_of_product(csr_array(eye_array(matrix.shape[0], dtype="f")), matrix, most)


def strongest_of_product(left: csr_array, right: csr_array, most: int) -> csr_array:
    """The `most` largest entries in each row of the product of two matrices with no negative entry."""
    parts = [
        np.asarray(p, t)
        for m in (left, right)
        for p, t in ((m.indptr, np.int32), (m.indices, np.int32), (m.data, np.float32))
    ]
    size = right.shape[1]
    return stack_rows(in_blocks(lambda *span: _product(*parts, size, most, *span), left.shape[0], _BLOCK), size)


def main_directions(matrix: csr_array, rank: int, passes: int = 2) -> tuple[np.ndarray, np.ndarray]:
    """Right singular vectors, as columns, and their singular values, by seeded subspace iteration."""
    transposed = csr_array(matrix.T)
    basis = np.random.default_rng(0).standard_normal((matrix.shape[1], rank), np.float32)
    with one_blas_thread():
        for _ in range(passes):
            basis = times_dense(transposed, times_dense(matrix, basis))
            directions, values = _principal(basis)
            basis = basis @ (directions / values)
        directions, values = _principal(times_dense(matrix, basis))
        return basis @ directions, values


def _principal(tall: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Right singular vectors and values. Directions that are only rounding noise are zeroed."""
    gram = np.sum(in_blocks(lambda start, end: tall[start:end].T @ tall[start:end], len(tall), _BLOCK), 0, np.float64)
    squares, directions = np.linalg.eigh(gram)
    real = squares > 1e-7 * squares[-1]
    values = np.sqrt(np.where(real, squares, 1))
    return (directions * real)[:, ::-1].astype(np.float32), values[::-1].astype(np.float32)


@compiled
def _times_dense(
    offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    dense: np.ndarray,
    product: np.ndarray,
    start: int,
    end: int,
) -> None:
    for row in range(start, end):
        total = product[row]
        for entry in range(offsets[row], offsets[row + 1]):
            value, addend = values[entry], dense[columns[entry]]
            for at in range(len(total)):
                total[at] += value * addend[at]


@step
def keep_largest(values: np.ndarray, size: int, most: int) -> None:
    """Zero all but the `most` largest of the first `size` values. Halving finds the threshold; ties go to the first."""
    if size <= most:
        return
    low, high, spare = np.float32(0), np.float32(0), most
    for at in range(size):
        high = max(high, values[at])
    for _ in range(12):
        middle, above = np.float32((low + high) / 2), 0
        for at in range(size):
            above += values[at] > middle
        if above > most:
            low = middle
        else:
            high, spare = middle, most - above
    for at in range(size):
        if values[at] <= high:
            tied = values[at] > low and spare > 0
            spare -= tied
            values[at] *= tied


@compiled
def _product(
    offsets: np.ndarray,
    middles: np.ndarray,
    weights: np.ndarray,
    right_offsets: np.ndarray,
    right_columns: np.ndarray,
    right_values: np.ndarray,
    width: int,
    most: int,
    start: int,
    end: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    sums, touched, totals = np.zeros(width, np.float32), np.empty(width, np.int32), np.empty(width, np.float32)
    lengths, size = np.zeros(end - start, np.int32), 0
    columns, values = np.empty((end - start) * most, np.int32), np.empty((end - start) * most, np.float32)
    for row in range(start, end):
        count = 0
        for entry in range(offsets[row], offsets[row + 1]):
            for other in range(right_offsets[middles[entry]], right_offsets[middles[entry] + 1]):
                column, value = right_columns[other], weights[entry] * right_values[other]
                if sums[column] == 0 and value > 0:
                    touched[count] = column
                    count += 1
                sums[column] += value
        for at in range(count):
            totals[at], sums[touched[at]] = sums[touched[at]], 0
        keep_largest(totals, count, most)
        for at in range(count):
            if totals[at] > 0:
                columns[size], values[size] = touched[at], totals[at]
                size += 1
                lengths[row - start] += 1
    return lengths, columns[:size].copy(), values[:size].copy()
