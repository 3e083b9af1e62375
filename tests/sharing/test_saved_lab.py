import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_core import InputError, Settings
from perceptron_core.settings import ALGORITHMS, OPTIONS
from perceptron_lab.data.builtin import built_in
from perceptron_lab.data.limits import MAX_BYTES, MAX_ROWS
from perceptron_lab.language import LANGUAGES, Words
from perceptron_lab.runs.lab import Lab
from perceptron_lab.sharing import saved_lab
from perceptron_lab.sharing.saved_lab import is_saved_lab, load, save

# Never edit this file: every later release must open it. A new version gets a new fixture.
VERSION_1 = (Path(__file__).parent / "fixtures" / "saved_lab_v1.json").read_bytes()

PLACES = [
    *((key,) for key in ("format", "version", "settings", "data", "test")),
    *(("settings", name) for name in (*OPTIONS, "standardise", "hold_out", "other")),
    *((part, key) for part in ("data", "test") for key in ("name", "features", "label", "classes", "X", "y")),
    ("data", "X", 1),
    ("data", "X", 1, 0),
    ("data", "y", 2),
]
ODD_VALUES = [
    None,
    True,
    -1,
    0,
    2.5,
    10**400,
    float("nan"),
    float("inf"),
    "",
    "\ud800",
    "3",
    [],
    {},
    [[]],
    [None],
    [10**400],
]
JSON_VALUES = st.recursive(
    st.sampled_from(ODD_VALUES) | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=6,
)


def altered(place, value):
    document = holder = json.loads(VERSION_1)
    for key in place[:-1]:
        holder = holder[key]
    holder[place[-1]] = value
    return json.dumps(document).encode()


def refusal(content):
    with pytest.raises(InputError) as caught:
        load(content)
    return Words().explain(caught.value)


def assert_runs_or_is_explained(content):
    try:
        assert load(content).trace.checks > 0
    except InputError as error:
        assert all(Words(lang).explain(error).encode() for lang in LANGUAGES)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_still_opens(encoding):
    content = VERSION_1.decode().encode(encoding)
    lab = load(content)
    assert is_saved_lab(content)
    assert (lab.trace.alpha.tolist(), lab.trace.b) == ([1, 0, 2.5], -1.5)
    assert (lab.dataset.features, lab.dataset.classes, lab.settings.rows) == (("长", "宽"), ("否", "是"), (0, 1, 2))
    assert lab.trace.error_rate(lab.test.X, lab.test.y) == 0.5


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_lab_comes_back_as_it_was_saved(algorithm):
    data = built_in("iris", Words("zh"))
    data = replace(data, X=data.X / 7, name='</script>"\n')
    lab = Lab(data, Settings(algorithm=algorithm, eta=1 / 3, epochs=2, seed=7), standardise=True, hold_out=0.25)
    again = load(save(lab))
    assert (again.settings, again.standardise, again.hold_out) == (lab.settings, True, 0.25)
    assert all(np.array_equal(value, vars(again.dataset)[name]) for name, value in vars(data).items())


def test_rows_count_from_one_in_the_file():
    lab = Lab(built_in("textbook", Words()), Settings(picks=(0, 2)))
    assert json.loads(save(lab))["settings"]["picks"] == [1, 3]


def test_a_table_is_not_taken_for_a_saved_lab_but_a_cut_one_is():
    assert not is_saved_lab(b'"perceptron-lab",y\n1,1\n')
    assert is_saved_lab(VERSION_1[:60])


def test_refusals_name_the_cause_and_the_place():
    assert "format version 2" in refusal(altered(("version",), 2))
    assert "line 4" in refusal(VERSION_1[:60])
    assert "row 2 of “data.X”" in refusal(altered(("data", "X", 1), [4]))
    assert "row 3 of “data.y”" in refusal(altered(("data", "y", 2), -1))
    assert "speed" in refusal(altered(("settings", "speed"), 1))
    assert "not a saved lab" in refusal(b"[" * 100_000)


def test_the_readers_limits_hold(monkeypatch):
    assert "20 MB" in refusal(VERSION_1 + b" " * MAX_BYTES)
    assert "200,000 rows" in refusal(altered(("data", "X"), [[1, 1]] * (MAX_ROWS + 1)))
    assert "200,000 rows" in refusal(b"[" + b"[]," * 5_000_000 + b"[]]")
    assert "1,000 columns" in refusal(altered(("data", "features"), ["x"] * 1_001))
    monkeypatch.setattr(saved_lab, "MAX_BYTES", 100)
    with pytest.raises(InputError, match="saved too large"):
        save(load(VERSION_1))


@pytest.mark.parametrize("place", PLACES, ids=str)
def test_an_odd_value_anywhere_gets_a_clear_error_or_a_run(place):
    for value in ODD_VALUES:
        assert_runs_or_is_explained(altered(place, value))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(PLACES), JSON_VALUES)
def test_any_value_anywhere_gets_a_clear_error_or_a_run(place, value):
    assert_runs_or_is_explained(altered(place, value))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.integers(0, len(VERSION_1)), st.integers(0, 20), st.binary(max_size=4))
def test_damaged_bytes_get_a_clear_error_or_a_run(start, lost, inserted):
    assert_runs_or_is_explained(VERSION_1[:start] + inserted + VERSION_1[start + lost :])
