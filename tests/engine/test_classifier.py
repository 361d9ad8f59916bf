import numpy as np
import pytest
from perceptron_tui.data.digits.bundled import bundled_digits
from perceptron_tui.engine import Run, load, load_classifier
from perceptron_tui.engine.classifying import explain, teaching
from perceptron_tui.engine.training.metrics import Confusion
from sklearn import metrics


def test_moving_a_drawing_never_changes_its_scores():
    recogniser, picture = load_classifier("digits"), bundled_digits()[0][4321]
    moved = [
        np.pad(picture, ((top, 9 - top), (left, 20 - left)))
        for top, left in [(0, 0), (9, 3), (4, 20)]
    ]
    scores = recogniser.picture_scores([picture, *moved])
    np.testing.assert_allclose(scores, [scores[0]] * 4, atol=1e-9)


def test_teaching_makes_the_answer_right_and_moves_only_by_the_rule():
    recogniser, picture = load_classifier("digits"), bundled_digits()[0][0]
    taught, updates = teaching.taught(recogniser, picture, 7)
    assert (recogniser.predict(picture[None]), taught.predict(picture[None])) == (["0"], ["7"])
    moved = taught.model.weights[7] - recogniser.model.weights[7]
    np.testing.assert_allclose(
        moved, updates * recogniser.encoder.encode(picture[None])[0], atol=1e-9
    )


def test_the_evidence_adds_up_to_the_score():
    end = Run(load("eight")).finish().snapshot()
    assert explain.evidence(end.classifier, end.dataset.picture(5), 1).sum() + 0.1 == pytest.approx(
        end.scores[5, 0]
    )


def test_confusion_matches_scikit_learn():
    labels, answers = np.random.default_rng(0).integers(0, 3, (2, 200))
    confusion = Confusion.of(tuple("abc"), labels, answers)
    precision, recall, _, _ = metrics.precision_recall_fscore_support(labels, answers)
    np.testing.assert_array_equal(confusion.counts, metrics.confusion_matrix(labels, answers))
    np.testing.assert_allclose([confusion.precision(c) for c in range(3)], precision)
    np.testing.assert_allclose([confusion.recall(c) for c in range(3)], recall)
