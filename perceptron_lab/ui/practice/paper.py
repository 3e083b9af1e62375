"""What a student would have on paper so far: the plot and the tables. Only finished tasks are drawn from."""

import html
from collections.abc import Iterable, Sequence
from dataclasses import replace

import streamlit as st

from perceptron_core import Settings
from perceptron_lab.language import Words, subscript
from perceptron_lab.player.replay import END, Replay, view
from perceptron_lab.player.runs import recorded, unrun
from perceptron_lab.practice.attempt import Attempt
from perceptron_lab.practice.values import bracketed, written
from perceptron_lab.runs.lab import Lab
from perceptron_lab.runs.notation import point


def plot(attempt: Attempt, words: Words) -> bytes:
    exercise, is_done = attempt.exercise, attempt.stage == "done"
    settings = exercise.problem.settings
    if attempt.lines:
        algorithm = "primal" if settings.algorithm == "averaged" else settings.algorithm
        picks = tuple(line.row for line in attempt.lines if line.row is not None)
        so_far = replace(settings, algorithm=algorithm, order="cyclic", epochs=None, picks=picks)
        run = recorded(Lab(exercise.dataset, so_far), words) | {"stop": "", "ending": ""}  # they say if it is over
    elif is_done and exercise.separator:
        run = unrun(exercise.dataset, Settings(w0=exercise.separator[:2], b0=exercise.separator[2]))
    else:
        run = unrun(exercise.dataset, settings)
    has_line = exercise.has_steps or (is_done and bool(exercise.separator))
    ranges = [[min(-1, *values) - 1.5, max(1, *values) + 1.5] for values in zip(*exercise.points, strict=True)]
    plane = view("plane", plain=True, pickable=attempt.stage == "pick", pointsOnly=not has_line, ranges=ranges)
    return Replay([run], [plane], opens_at=END, transport=False).encode(words)


def show_tables(attempt: Attempt, words: Words) -> None:
    exercise, problem = attempt.exercise, attempt.exercise.problem
    rows = range(len(problem.y))
    knows_gram = exercise.code.topic in ("dual", "kernel") and bool(attempt.finished)
    gram = problem.settings.kernel_function(problem.X, problem.X)[:, : len(rows) * knows_gram]
    show_table(
        "points",
        ["", "x", "y", *(f"Gᵢ{subscript(row + 1)}" for row in rows if knows_gram)],
        ([point(row), bracketed(problem.X[row]), exercise.label(row), *map(written, gram[row])] for row in rows),
        lit=attempt.picked,
    )
    if exercise.has_steps:
        lines = [exercise.start, *attempt.lines]
        show_table(
            "steps",
            ["k", words("practice.sheet.mistake"), *exercise.start.values],
            (
                [str(step), "" if line.row is None else point(line.row), *map(written, line.values.values())]
                for step, line in enumerate(lines)
            ),
            lit=len(attempt.lines),
        )
    if not exercise.has_steps and attempt.finished:
        show_table("answers", [], ([question.title(words), question.in_brief] for question in attempt.answered(words)))


def show_table(name: str, headings: Sequence[str], rows: Iterable[Sequence[str]], lit: int | None = None) -> None:
    def cells(tag: str, texts: Sequence[str]) -> str:
        return "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in texts)

    body = "".join(
        f"<tr class={'lit' if at == lit else 'unlit'}>{cells('td', row)}</tr>" for at, row in enumerate(rows)
    )
    head = f"<thead><tr>{cells('th', headings)}</tr></thead>" if headings else ""
    st.html(f'<table class="paper" data-testid="{name}-table">{head}<tbody>{body}</tbody></table>')
