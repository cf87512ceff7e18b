import json
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from fitlings import plain

SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text()
ARRAYS = arrays.arrays(st.sampled_from(["?", "i8", "f8", "U3"]), arrays.array_shapes(min_side=0))
VALUES = st.recursive(
    SCALARS | ARRAYS,
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


@given(VALUES)
def test_plain_values_survive_the_trip(value):
    back = plain.simplify(value)
    assert type(back) is type(value)
    np.testing.assert_equal(back, value)


@pytest.mark.parametrize(
    ("value", "simple"),
    [
        (np.float32(0.5), 0.5),
        (np.array(3), 3),
        (Fraction(1, 4), 0.25),
        (Decimal("0.5"), 0.5),
        (2 + 0j, 2.0),
        (range(2), [0, 1]),
        (np.array([1, "a"], object), [1, "a"]),
        (np.str_("a"), "a"),
        (iter([]), plain.Opaque("list_iterator")),
        ({(1, 2): 3}, plain.Opaque("dict")),
    ],
)
def test_other_types_become_plain(value, simple):
    assert repr(plain.simplify(value)) == repr(simple)


def test_a_masked_entry_is_not_taken_for_its_hidden_value():
    np.testing.assert_equal(plain.simplify(np.ma.array([1, 2], mask=[0, 1])), [1, np.nan])


def test_a_value_that_holds_itself_is_refused():
    loop = []
    loop.append(loop)
    with pytest.raises(plain.NotPlainError, match="nested"):
        plain.dumps(loop)


@pytest.mark.parametrize(
    "forged",
    [
        {"array": ["O", [1], "AAAAAAAAAAA="]},
        {"array": ["<f8", [10**12, 0], ""]},
        {"array": ["<f8", [-1], "AAAAAAAAAAA="]},
        {"array": ["<U1", [1], "/////w=="]},
        {"dict": [[2**61 - 1], [0]]},
        {"ufunc": "load"},
        {"pickle": ""},
    ],
)
def test_forged_data_is_refused(forged):
    with pytest.raises(plain.NotPlainError):
        plain.loads(json.dumps(forged).encode())
