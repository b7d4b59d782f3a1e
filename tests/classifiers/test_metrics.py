"""The four scores, against scikit-learn's."""

import numpy as np
import pytest
from sklearn import metrics

from separatrix.core.engine.metrics import METRICS, guesses, scores


def problem(shares, decimals, rows=300):
    rng = np.random.default_rng(0)
    labels = rng.choice(len(shares), rows, p=shares)
    probabilities = rng.dirichlet(np.ones(len(shares)), rows) + 0.3 * np.eye(len(shares))[labels]
    return labels, probabilities.round(decimals)


def expected(labels, probabilities, weights=None):
    counts = np.bincount(labels, minlength=probabilities.shape[1])
    present = np.flatnonzero(counts)
    ranked = [counts.argmin()] if len(counts) == 2 else present
    leaning = present[(probabilities[:, present] / counts[present]).argmax(axis=1)]
    return [
        1 - metrics.accuracy_score(labels, probabilities.argmax(axis=1), sample_weight=weights),
        1 - metrics.balanced_accuracy_score(labels, leaning, sample_weight=weights),
        *(
            np.mean([score(labels == at, probabilities[:, at], sample_weight=weights) for at in ranked])
            for score in (metrics.roc_auc_score, metrics.average_precision_score)
        ),
    ]


@pytest.mark.parametrize("decimals", [1, 9])
@pytest.mark.parametrize("shares", [(0.8, 0.2), (0.1, 0.9), (0.5, 0.3, 0.2), (0.4, 0, 0.4, 0.2)])
def test_scores_are_those_of_scikit_learn_with_and_without_weights(shares, decimals):
    labels, probabilities = problem(shares, decimals)
    assert list(scores(labels, probabilities).values()) == pytest.approx(expected(labels, probabilities))
    weights = np.random.default_rng(1).poisson(1, (3, len(labels)))
    replicates = np.array(list(scores(labels, probabilities, weights).values())).T
    assert replicates == pytest.approx(np.array([expected(labels, probabilities, each) for each in weights]))
    assert list(scores(labels, probabilities, weights[0]).values()) == pytest.approx(replicates[0])


def test_a_replicate_skips_a_class_that_it_did_not_draw():
    labels, probabilities = problem((0.4, 0.3, 0.2, 0.1), 2)
    kept = labels != 3
    assert scores(labels, probabilities, kept)["auc"] == pytest.approx(
        expected(labels[kept], probabilities[kept])[2]
    )
    assert np.isnan(scores(labels, probabilities, labels == 0)["auc"])


def test_the_names_of_two_equal_classes_have_no_say():
    labels, probabilities = np.arange(100) % 2, np.random.default_rng(0).dirichlet([1, 1], 100)
    assert scores(1 - labels, probabilities[:, ::-1]) == pytest.approx(scores(labels, probabilities))


@pytest.mark.parametrize("shares", [(0.8, 0.2), (0.5, 0.3, 0.2), (0.7, 0, 0.3)])
def test_the_guess_is_the_score_of_predicting_the_shares(shares):
    labels, _ = problem(shares, 1)
    probabilities = np.tile(np.bincount(labels) / len(labels), (len(labels), 1))
    assert tuple(guesses(labels)) == METRICS
    assert guesses(labels) == pytest.approx(scores(labels, probabilities))
