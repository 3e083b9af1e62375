import doctest
import re
from functools import reduce
from pathlib import Path

import perceptron_core
from perceptron_core.problem import Problem

DOCS = Path(__file__).parents[2] / "docs"


def test_the_python_examples_run():
    outcome = doctest.testfile(str(DOCS / "python.md"), module_relative=False, encoding="utf-8")
    assert (outcome.failed, outcome.attempted > 10) == (0, True)


def test_the_textbook_index_names_real_code():
    index = (DOCS / "conventions.md").read_text("utf-8").partition("## From the textbook to the code")[2]
    names = [name.split(".") for name in re.findall(r"`(\w+\.[\w.]+)`", index)]
    roots = vars(perceptron_core) | {"Problem": Problem}
    assert len(names) > 10
    assert all(reduce(getattr, rest, roots[first]) for first, *rest in names)
