"""Every other feature, at its usual size and at ten times that."""

import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks import samples
from benchmarks.figures import Figure, Scale
from benchmarks.servers import COMMAND, lab
from benchmarks.timing import in_turn, seconds
from perceptron_core import Settings, analyse, train
from perceptron_core.experiments import many_runs
from perceptron_core.settings import ALGORITHMS, GRADIENT
from perceptron_core.training import pose
from perceptron_lab.data.builtin import built_in
from perceptron_lab.data.reader import read
from perceptron_lab.exports import FORMATS
from perceptron_lab.language import Words
from perceptron_lab.practice.answer_key import answer_key
from perceptron_lab.practice.exercise import TOPICS, Code
from perceptron_lab.practice.worksheets import Batch, worksheets_html
from perceptron_lab.runs.lab import Lab

Work = Callable[[], object]
_WORDS = Words()


@dataclass(frozen=True)
class Feature:
    name: str  # with a place for the size
    usual: int
    prepare: Callable[[int], Work]  # what it does before it returns is not timed


def measure(scale: Scale) -> Iterator[Figure]:
    for feature in _features():
        for size in scale([feature.usual, 10 * feature.usual], [feature.usual // 20]):
            (took,) = in_turn(scale(3, 1), partial(seconds, feature.prepare(size)))
            yield Figure(feature.name.format(f"{size:,}"), took)
    yield from _command_line(scale)


def _features() -> Iterator[Feature]:
    for algorithm in ALGORITHMS:
        passes = 500 if algorithm in GRADIENT else 20
        name = f"Learner {algorithm}, {{}} noisy rows, {passes} passes"
        yield Feature(name, 200, partial(_learning, algorithm, passes))
    yield Feature("Analysis, {} × 10, separable", 500, partial(_analysis, 10, 0, "primal"))
    yield Feature("Analysis, {} × 10, noisy", 500, partial(_analysis, 10, 0.1, "primal"))
    yield Feature("Analysis, {} × 2, noisy, with a kernel", 200, partial(_analysis, 2, 0.1, "kernel"))
    yield Feature("Many runs, {} of 200 rows", 100, _experiment)
    yield Feature("Import .csv, {} × 10", 2_000, partial(_importing, samples.as_csv))
    yield Feature("Import .xlsx, {} × 10", 2_000, partial(_importing, samples.as_workbook))
    for suffix in FORMATS:
        yield Feature(f"Export {suffix}, {{}} rows and updates", 200, partial(_exporting, suffix))
    for topic in TOPICS:
        yield Feature(f"Worksheets and key, {topic}, {{}} students", 30, partial(_worksheets, topic))


def _learning(algorithm: str, passes: int, rows: int) -> Work:
    X, y = samples.cloud(rows, 2, noise=0.1)
    return lambda: train(X, y, algorithm=algorithm, epochs=passes).errors


def _analysis(features: int, noise: float, algorithm: str, rows: int) -> Work:
    return partial(analyse, *samples.cloud(rows, features, noise), algorithm=algorithm)


def _experiment(runs: int) -> Work:
    return partial(many_runs, pose(*samples.cloud(200, 2), Settings(order="shuffle")), runs)


def _importing(write: Callable[..., bytes], rows: int) -> Work:
    return partial(read, write(*samples.cloud(rows, 10)), "sample")


def _exporting(suffix: str, size: int) -> Work:
    data = built_in("noisy", _WORDS, n=size)
    return lambda: FORMATS[suffix].write(Lab(data, Settings(max_updates=size)), _WORDS)


def _worksheets(topic: str, count: int) -> Work:
    def write() -> object:
        problems = Batch(Code(topic), count).exercises
        return worksheets_html(problems, _WORDS), answer_key(problems, _WORDS)

    return write


def _command_line(scale: Scale) -> Iterator[Figure]:
    def start_serving() -> None:
        with lab():
            pass

    commands = ["--help", "train 200.csv", "train 2000.csv", "analyse 200.csv", "analyse 2000.csv"]
    commands += ["export 200.csv -o run.html", "export --course course", "worksheet -o sheets"]
    with tempfile.TemporaryDirectory() as folder:
        for rows in (200, 2000):
            Path(folder, f"{rows}.csv").write_bytes(samples.as_csv(*samples.cloud(rows, 2)))
        for command in scale(commands, commands[:1]):
            run = partial(subprocess.run, [*COMMAND, *command.split()], cwd=folder, check=True, capture_output=True)
            yield Figure(f"perceptron-lab {command}", in_turn(scale(3, 1), partial(seconds, run))[0])
    yield Figure("perceptron-lab, until it answers", in_turn(scale(3, 1), partial(seconds, start_serving))[0])
