"""Tables as students write them. The figures are those of Li Hang's examples 2.1 and 2.2."""

import io

import openpyxl
import pytest

from perceptron_core import InputError, Settings
from perceptron_core.training import pose
from perceptron_lab.language import LANGUAGES, Words
from perceptron_lab.practice.homework import check_homework
from perceptron_lab.practice.step_table import MAX_LINES, read_steps

TEXTBOOK = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [-1, 1, 1, -1]
STEPS = [(1, 3, 3, 1), (3, 2, 2, 0), (3, 1, 1, -1), (3, 0, 0, -2), (1, 3, 3, -1), (3, 2, 2, -2), (3, 1, 1, -3)]
OTHER_PICKS = [
    *STEPS[:4],
    *[(2, 4, 3, -1), (3, 3, 2, -2), (3, 2, 1, -3), (3, 1, 0, -4), (1, 4, 3, -3), (3, 3, 2, -4), (3, 2, 1, -5)],
]


def table(steps=STEPS, header="row,w1,w2,b", form="{0},{1},{2},{3}"):
    return "\n".join([header, *(form.format(*step, k=k) for k, step in enumerate(steps, start=1))]).strip("\n")


def check(text, data=TEXTBOOK, **options):
    problem = pose(*data, Settings.of(**options))
    homework = check_homework(problem, read_steps(text if isinstance(text, bytes) else text.encode(), "", problem))
    english, _ = (homework.as_json(Words(lang)) for lang in LANGUAGES)
    return english


FORMS = {
    "plain": table(),
    "no header": table(header=""),
    "no header, step numbers, a start": table(header="0 - 0 0 0", form="{k} x{0} {1} {2} {3}"),
    "columns in another order": table(header="b;w2;w1;Row", form="{3};{2};{1};{0}"),
    "a start and a step column": table(header="k,mistake,w_1,w_2,b\n0,,0,0,0", form="{k},x{0},{1},{2},{3}"),
    "w0 for the bias": table(header="t\ti\tw0\tw1\tw2", form="{k}\t{0}\t{3}\t{1}\t{2}"),
    "vectors": table(header="step,row,w,b", form="{k},{0},({1}, {2}),{3}"),
    "vectors in quotes": table(header="row,w,b", form='{0},"[{1} {2}]",{3}'),
    "named values": table(header="", form="x{0}, w = ({1}, {2}), b = {3}"),
    "Markdown": table(header="| k | point | w₁ | w₂ | b |\n|--|--|--|--|--|", form="| {k} | x_{0} | {1} | {2} | {3} |"),
    "fractions and decimals": table(form="{0},{1}.0,{2}0/10,{3}"),
    "a title and other columns": table(header="Homework 1\nrow,y,w1,w2,b,note", form="{0},1,{1},{2},{3},ok"),
    "table 2.1": (
        table(header="迭代次数\t误分类点\tw\tb\tw·x+b\n0\t\t0\t0\t0", form="{k}\tx{0}\t（{1}，{2}）^T\t{3}\t…")
        + "\n8\t0\t(1,1)^T\t−3\t…"
    ).encode("gb18030"),
    "table 2.2": "k,0,1,2,3,4,5,6,7\n,,x1,x3,x3,x3,x1,x3,x3\n"
    "α1,0,1,1,1,1,2,2,2\nα2,0,0,0,0,0,0,0,0\nα3,0,0,1,2,3,3,4,5\nb,0,1,0,-1,-2,-1,-2,-3",
    "rows by their coordinates": table(form="({0},{0}),{1},{2},{3}", steps=[(4 - row, *rest) for row, *rest in STEPS]),
    "values before each update": "row,w1,w2,b\n1,0,0,0\n3,3,3,1\n3,2,2,0\n"
    "3,1,1,-1\n1,0,0,-2\n3,3,3,-1\n3,2,2,-2\n-,1,1,-3",
}


@pytest.mark.parametrize("form", FORMS)
def test_the_textbook_table_is_right_however_it_is_written(form):
    result = check(FORMS[form])
    assert (result["first_wrong_step"], result["right_steps"]) == (None, 7)


def test_a_workbook_with_a_spreadsheets_rounding_noise():
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["row", "w1", "w2", "b"])
    w = b = 0.0
    for row, *_ in STEPS:
        w, b = (w + 0.1 * 3, b + 0.1) if row == 1 else (w - 0.1, b - 0.1)
        book.active.append([row, w, w, b])
    book.save(content)
    assert check(content.getvalue(), eta=0.1)["first_wrong_step"] is None


def test_only_a_decimal_without_end_may_be_rounded():
    thirds = [(row, *(f"{value / 3:.3f}" for value in values)) for row, *values in STEPS]
    assert check(table(thirds), eta=1 / 3)["first_wrong_step"] is None
    assert check(table(form="{0},{1}/3,{2}/3,{3}/3"), eta=1 / 3)["first_wrong_step"] is None
    assert check("1,1,1,0.3", eta=1 / 3)["first_wrong_step"] == 1
    assert check("1,0.38,0.38,0.13", eta=0.125)["first_wrong_step"] == 1
    assert check("1,3.000001,3,1")["slip"] == "arithmetic"


def test_a_line_for_every_check():
    checks = [(1, 3, 3, 1), (2, 3, 3, 1), (3, 2, 2, 0), (1, 2, 2, 0), (2, 2, 2, 0), (3, 1, 1, 0)]
    result = check(table(checks))
    assert (result["first_wrong_step"], result["slip"]) == (3, "forgot_b")
    assert "line 7" in result["reason"]


def test_a_repeated_last_line_is_one_too_many():
    assert check(table([*STEPS, STEPS[-1]]))["first_wrong_step"] == 8


def test_the_worked_step_is_the_one_on_paper():
    assert check(table([STEPS[0], (3, 4, 4, 2)]))["worked_step"] == [
        "y₂(w·x₂ + b) = 1·(3·4 + 3·3 + 1) = 22: correct",
        "y₃(w·x₃ + b) = −1·(3·1 + 3·1 + 1) = −7: a mistake",
        "w ← w + ηy₃x₃ = (3, 3) + 1·(−1)·(1, 1) = (2, 2)",
        "b ← b + ηy₃ = 1 + 1·(−1) = 0",
    ]


def test_other_picks_are_right_only_where_any_mistake_may_be_picked():
    result = check(table(OTHER_PICKS), convention="li-hang")
    assert (result["first_wrong_step"], result["slip"]) == (5, "skipped_mistake")
    assert result["right_under"] == {"convention": "abu-mostafa", "options": {"order": "random-mistake"}}
    assert "any mistake may be picked" in result["reason"]
    assert check(table(OTHER_PICKS), order="random-mistake")["first_wrong_step"] is None
    assert check(table(OTHER_PICKS), picks=[row - 1 for row, *_ in OTHER_PICKS])["first_wrong_step"] is None


@pytest.mark.parametrize(
    ("steps", "options"),
    [
        ([(2, 1, 0, -1)], {"tie": "positive"}),
        ([(1, 1, 1, 0)], {"no_bias": True}),
        ([(2, 2, 0, -2)], {"tie": "positive", "eta": 2}),
    ],
)
def test_another_convention_is_named(steps, options):
    data = [[1, 1], [-1, 0]], [1, -1]
    assert check(table(steps), data)["right_under"]["options"] == options


def test_a_wrong_table_is_right_under_nothing():
    assert check(table([*STEPS[:6], (3, 1, 1, -2)]))["right_under"] is None


def test_a_run_that_never_ends_may_stop_anywhere_and_go_round_again():
    cycle = [(1, 0, 0, -1), (2, 0, 1, 0), (3, 1, 1, 1), (4, 0, 0, 0)]
    assert "does not converge" in check(table(cycle * 3), XOR)["reason"]
    assert check(table(cycle[:2]), XOR)["first_wrong_step"] is None
    assert check(table(cycle[:2]), XOR, epochs=1)["first_wrong_step"] == 3
    assert check(table(cycle * 2), XOR, epochs=1)["slip"] == "went_on"


def test_a_wrong_start():
    assert check(table(header="row,w1,w2,b\n-,1,1,0"))["slip"] == "wrong_start"


@pytest.mark.parametrize(
    ("text", "code", "place"),
    [
        ("", "file_empty", ""),
        ("row,w1,b\n1,3,1", "steps_columns", "row, w1, w2, b"),
        ("w1,w2,b\n3,3,1", "steps_columns", "row, w1, w2, b"),
        ("row,w1,w2,b\n1,3,3,1\n3,two,2,0", "steps_not_a_number", "Line 3"),
        ("row,w1,w2,b\n1,3,3,1\n3,2,,0", "steps_not_a_number", "w₂"),
        ("row,w1,w2,b\n1,3,3,1/0", "steps_not_a_number", "1/0"),
        ("row,w1,w2,b\n1,3,3,1e999", "steps_not_a_number", "1e999"),
        ("row,w1,w2,b\n4,3,3,1", "steps_no_such_row", "1 to 3"),
        (table([(row - 1, *rest) for row, *rest in STEPS]), "steps_row_missing", "Line 6"),
        ("1 3 3 1\n3 2 2", "steps_line_length", "Line 2"),
        pytest.param(table(STEPS * MAX_LINES), "steps_too_many", str(MAX_LINES), id="long"),
    ],
)
def test_a_table_that_cannot_be_read_is_refused_with_its_place(text, code, place):
    with pytest.raises(InputError) as refusal:
        check(text)
    english, _ = (Words(lang).explain(refusal.value) for lang in LANGUAGES)
    assert refusal.value.code == code
    assert place in english


def test_an_algorithm_without_such_steps_is_refused():
    with pytest.raises(InputError, match="practice algorithm"):
        check(table(), algorithm="batch")
