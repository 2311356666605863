"""Sparse tables of how strongly one course points to another."""

import numpy as np
from scipy import sparse

_KEPT = 128  # links from each course, which keeps a large catalogue's tables small
_BLOCK = 512


def strongest(links: sparse.csr_array) -> sparse.csr_array:
    kept = links.astype(np.float32)
    for row in np.flatnonzero(np.diff(kept.indptr) > _KEPT):
        values = kept.data[kept.indptr[row] : kept.indptr[row + 1]]
        values[np.argpartition(values, -_KEPT)[:-_KEPT]] = 0
    kept.eliminate_zeros()
    kept.sort_indices()
    return kept


def strongest_products(vectors: sparse.csr_array) -> sparse.csr_array:
    """The largest inner products of each row with the other rows."""
    across, blocks = vectors.T.tocsr(), []
    for start in range(0, vectors.shape[0], _BLOCK):
        block = vectors[start : start + _BLOCK] @ across
        rows = np.repeat(np.arange(block.shape[0]) + start, np.diff(block.indptr))
        block.data[block.indices == rows] = 0
        blocks.append(strongest(block))
    return sparse.vstack(blocks, format="csr")


def as_shares(links: sparse.csr_array, *, doubt: float) -> sparse.csr_array:
    """Rows that sum to nearly 1. `doubt` is added to each total, so thin rows count for less."""
    return strongest((sparse.diags_array(1 / (links.sum(axis=1) + doubt)) @ links).tocsr())
