import numpy as np
import pytest
from core_samples import TEXTBOOK, cloud

from perceptron_core import Settings, train
from perceptron_core.experiments import accuracy_as_dropped, continue_run, many_runs, rank_features
from perceptron_core.training import pose


@pytest.mark.parametrize(
    "options",
    [
        {"algorithm": "pocket", "order": "random-mistake", "max_updates": 20},
        {"algorithm": "averaged", "order": "shuffle", "epochs": 2},
        {"algorithm": "kernel", "order": "shuffle-once"},
        {"algorithm": "multiclass", "order": "shuffle", "epochs": 2},
        {"algorithm": "mlp", "epochs": 5},
    ],
)
def test_each_of_many_runs_is_the_run_of_its_seed(options):
    X, y = cloud(80, 4, noise=0.1)
    training, test, calls = (X[:50], y[:50]), (X[50:], y[50:]), []
    runs = many_runs(pose(*training, Settings(seed=7, **options)), 4, test, lambda *call: calls.append(call))
    assert (runs.done, runs.seeds.tolist(), calls) == (4, [7, 8, 9, 10], [(1, 4), (2, 4), (3, 4), (4, 4)])
    for place, seed in enumerate(runs.seeds):
        trace = train(*training, seed=seed, **options)
        last = trace.model_at(trace.updates)
        assert (runs.updates[place], runs.converged[place]) == (trace.updates, trace.stop == "converged")
        assert (runs.train_error[place], runs.test_error[place]) == (
            trace.error_rate(*training),
            trace.error_rate(*test),
        )
        assert runs.last_train_error[place] == trace.error_rate(*training, last)
        assert runs.last_test_error[place] == trace.error_rate(*test, last)


def test_the_work_cap_ends_many_runs_early():
    runs = many_runs(pose(*TEXTBOOK, Settings(order="shuffle", max_work=5, seed=2**32 - 1)), 1000)
    assert 1 < runs.done < 20
    assert (runs.wanted, runs.test_error, runs.seeds[1], runs.converged.all()) == (1000, None, 0, True)


@pytest.mark.parametrize("algorithm", ["primal", "dual", "pocket", "multiclass"])
def test_rows_one_at_a_time_equal_one_pass(algorithm):
    X, y = cloud(40, 3, noise=0.2)
    X = X.round(1)
    labels = np.array(["a", "b", "c"])[np.arange(40) % 3 if algorithm == "multiclass" else (y + 1) // 2]
    options = {"algorithm": algorithm, "eta": 0.1, "epochs": 1}
    trace = train(X[:10], labels[:10], **options)
    for x, label in zip(X[10:], labels[10:], strict=True):
        trace = continue_run(trace, x, label)
    whole = train(X, labels, **options)
    assert trace.weights[-1].tolist() == whole.weights[-1].tolist()
    assert trace.predict(X).tolist() == whole.predict(X, whole.updates).tolist()


@pytest.mark.parametrize("algorithm", ["primal", "batch", "logistic"])
def test_going_on_with_the_same_rows_is_a_longer_run(algorithm):
    X, y = cloud(30, 2, noise=0.2)
    continued = continue_run(train(X, y, algorithm=algorithm, epochs=2), X, y, epochs=3)
    np.testing.assert_allclose(continued.w, train(X, y, algorithm=algorithm, epochs=5).w)


def test_a_capped_run_can_go_on_to_the_end():
    assert continue_run(train(*TEXTBOOK, max_updates=3), *TEXTBOOK, epochs=None).stop == "converged"


@pytest.mark.parametrize("algorithm", ["averaged", "multiclass", "logistic"])
def test_features_are_ranked_and_dropped(algorithm):
    X = np.random.RandomState(0).randn(400, 4) + np.array([0, 1, 0, 0])
    y = np.where(X[:, 1] - 3 * X[:, 2] > 1, 1, -1)
    trace = train(X[:300], y[:300], algorithm=algorithm, epochs=30)
    ranking = rank_features(trace)
    assert ranking[:2].tolist() == [2, 1]
    expected, blanked = [1 - trace.error_rate(X[300:], y[300:])], X[300:].copy()
    for column in ranking[::-1]:
        blanked[:, column] = X[:300, column].mean()
        expected.append(1 - trace.error_rate(blanked, y[300:]))
    assert accuracy_as_dropped(trace, (X[300:], y[300:])).tolist() == pytest.approx(expected)
    assert accuracy_as_dropped(trace)[0] == pytest.approx(1 - trace.error_rate(X[:300], y[:300]))
