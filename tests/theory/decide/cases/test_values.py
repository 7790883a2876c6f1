"""The constructions by which a case meets its conditions, against their definitions."""

import numpy as np
import pytest
from flint import fmpq

from theory.decide.cases.values import algebra, chance


def fractions(rng, *shape):
    entries = [fmpq(int(k), 8) for k in rng.integers(-16, 17, int(np.prod(shape)))]
    return algebra.array(entries).reshape(shape)


@pytest.mark.parametrize("seed", range(20))
def test_centred_numbers_have_their_mean_and_move_no_further_from_it(seed):
    rng = np.random.default_rng(seed)
    weights = abs(fractions(rng, 2 + seed % 3)) + 1
    law, values, centre = list(weights / weights.sum()), list(fractions(rng, len(weights))), fractions(rng, 1)[0]
    found = chance.centred(values, law, centre)
    assert sum(p * x for p, x in zip(law, found, strict=True)) == centre
    assert max(abs(x - centre) for x in found) <= max(abs(x - centre) for x in values)
    assert len(set(found)) > 1


@pytest.mark.parametrize("shape", [(1, 1), (3, 1), (3, 2), (4, 4)])
def test_orthonormal_columns(shape):
    found = algebra.orthonormal(fractions(np.random.default_rng(0), *shape))
    assert found.shape == shape
    assert (found.T.dot(found) == algebra.identity(shape[1])).all()
