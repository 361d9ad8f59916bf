import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from perceptron_tui.data.digits.bundled import bundled_digits
from perceptron_tui.data.digits.strokes import stroke_digits
from perceptron_tui.engine.features.edges import find_edges
from perceptron_tui.engine.features.framing import find_frames, resample
from perceptron_tui.engine.features.strokes import stroke_evidence, stroke_features
from perceptron_tui.engine.features.vision import (
    LEANING,
    direction_evidence,
    direction_picture,
    normalise,
    normalised_evidence,
    stroke_directions,
)

drawings = arrays(
    np.uint8,
    st.tuples(st.integers(1, 14), st.integers(1, 14)),
    elements=st.sampled_from([0, 0, 128, 255]),
)
margins = st.tuples(st.integers(0, 40), st.integers(0, 40))
all_features = pytest.mark.parametrize("features", [normalise, stroke_directions, stroke_features])
ROWS, COLUMNS = np.mgrid[:24, :24] - 11.5
RADIUS = np.hypot(ROWS, COLUMNS)


def ink(mask):
    return mask.astype(np.uint8)[None] * 255


@all_features
@given(drawings, margins, margins)
def test_moving_and_padding_change_nothing(features, drawing, vertical, horizontal):
    moved = np.pad(drawing, (vertical, horizontal))
    assert np.array_equal(features(moved[None]), features(drawing[None]))


@all_features
def test_a_picture_reads_the_same_alone_and_in_a_batch(features):
    pictures = bundled_digits()[0][::33]
    alone = np.concatenate([features(picture[None]) for picture in pictures])
    assert np.array_equal(features(pictures), alone)


@all_features
@given(drawings)
def test_light_ink_reads_like_full_ink(features, drawing):
    full = ink(drawing > 0)
    assert np.allclose(features(full & 128), features(full), atol=2e-3)


@all_features
@pytest.mark.parametrize("shape", [(2, 9, 7), (1, 0, 0), (0, 28, 28)])
def test_no_ink_gives_zeros(features, shape):
    result = features(np.zeros(shape, np.uint8))
    assert len(result) == shape[0]
    assert not result.any()


@pytest.mark.parametrize(
    "mask",
    [np.ones((1, 1)), np.ones((1, 512)), np.ones((512, 1)), np.eye(512), np.ones((512, 512))],
    ids=["dot", "dash", "bar", "diagonal", "solid"],
)
def test_degenerate_drawings_have_unit_length(mask):
    assert normalise(ink(mask)).max() == 1
    assert np.linalg.norm(stroke_directions(ink(mask))) == pytest.approx(1, abs=1e-5)


@given(drawings)
def test_resampling_adds_up_the_area_in_each_cell(drawing):
    frames = find_frames(drawing[None])
    rows = frames.row_edges[0] + frames.top[0]
    columns = frames.column_edges[0] + frames.left[0]
    expected = np.zeros((24, 24))
    for (y, x), grey in np.ndenumerate(drawing):
        heights = (np.minimum(rows[1:], y + 1) - np.maximum(rows[:-1], y)).clip(0)
        widths = (np.minimum(columns[:, 1:], x + 1) - np.maximum(columns[:, :-1], x)).clip(0)
        expected += grey * heights[:, None] * widths
    assert np.allclose(resample(drawing[None], frames)[0], expected, atol=0.01)


def test_normalised_digits_are_centred_and_upright():
    images = normalise(bundled_digits()[0][::50])
    shares = images / images.sum(axis=(1, 2), keepdims=True)
    assert abs((shares * ROWS).sum(axis=(1, 2))).mean() < 0.2
    assert abs((shares * COLUMNS).sum(axis=(1, 2))).mean() < 0.2
    assert abs((shares * ROWS * COLUMNS).sum(axis=(1, 2))).mean() < 0.5


def test_size_does_not_matter():
    pictures = bundled_digits()[0][::500]
    large = pictures.repeat(18, axis=1).repeat(18, axis=2)
    assert np.allclose(normalise(large), normalise(pictures), atol=1e-3)


@pytest.mark.parametrize("direction", range(8))
def test_a_ramp_is_one_straight_edge_facing_uphill(direction):
    angle = direction * np.pi / 4
    ramp = COLUMNS * np.cos(angle) + ROWS * np.sin(angle)
    expected = np.zeros((3, 8))
    expected[0, direction] = 2  # the slope is taken over two cells
    assert np.allclose(find_edges(ramp[None])[0, :, :, 12, 12], expected)


def test_a_blob_bulges_and_a_hole_is_hollow():
    blob = np.exp(-((RADIUS / 3) ** 2))[None]
    assert find_edges(blob)[0, :, :, 6:18, 6:18].sum(axis=(1, 2, 3)).argmax() == 2
    assert find_edges(1 - blob)[0, :, :, 6:18, 6:18].sum(axis=(1, 2, 3)).argmax() == 1


@pytest.mark.parametrize(
    ("features", "evidence"),
    [
        (normalise, normalised_evidence),
        (stroke_directions, direction_evidence),
        (stroke_features, stroke_evidence),
    ],
)
@given(drawings, st.integers(0, 99))
def test_evidence_lies_on_the_ink_and_adds_up_to_the_score(features, evidence, drawing, seed):
    values = features(drawing[None]).ravel()
    weights = np.random.default_rng(seed).normal(size=len(values))
    shares = evidence(drawing, weights)
    assert not shares[drawing == 0].any()
    assert shares.sum() == pytest.approx(weights @ values, abs=1e-2)


def test_evidence_falls_on_the_stroke_that_the_weights_speak_of():
    cross = ink((abs(ROWS) < 1) | (abs(COLUMNS) < 1))[0]
    weights = np.zeros((3, 8, 5, 5))
    weights[:, [0, 4]], weights[:, [2, 6]] = 1, -1  # for upright strokes, against level ones
    shares = direction_evidence(cross, weights.ravel())
    assert shares[5, 11] > 0 > shares[11, 5]


def test_the_picture_of_weights_for_a_ring_is_a_ring():
    ring = stroke_directions(ink(abs(RADIUS - 9) < 1.5))[0]
    picture = direction_picture(ring - ring.mean())
    assert picture[abs(RADIUS - 8) < 1].mean() > 0.5
    assert picture[RADIUS < 3].mean() < 0


def test_only_a_broad_pen_fills_the_last_block():
    fine, broad = (stroke_features(ink(abs(RADIUS - 9) < half))[0] for half in (0.5, 1.5))
    assert not fine[-LEANING.width :].any()
    assert np.linalg.norm(broad[-LEANING.width :]) > 0.5


def test_zero_weights_have_a_blank_picture():
    assert not direction_picture(np.zeros(LEANING.width)).any()


def test_a_linear_fit_to_generated_digits_reads_real_handwriting():
    generated, labels = stroke_digits(2000, seed=0)
    x = stroke_directions(generated)
    weights = np.linalg.solve(x.T @ x + 0.1 * np.eye(x.shape[1]), x.T @ np.eye(10)[labels])
    pictures, truth = (array[::10] for array in bundled_digits())
    assert ((stroke_directions(pictures) @ weights).argmax(axis=1) == truth).mean() > 0.9
