import io
import subprocess
import sys

import numpy as np
import pytest
from drawings import FONT
from perceptron_tui.data import InputError, limits, read_dataset, read_picture
from perceptron_tui.data.digits.bundled import bundled_digits
from perceptron_tui.data.pictures.ascii import PictureReader, picture_text
from perceptron_tui.engine import load_classifier
from PIL import Image, ImageOps
from running import document, run

PICTURES, LABELS = (each[:: len(each) // 20][:20] for each in bundled_digits()[:2])
SEVEN = PICTURES[LABELS == 7][0]


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    (Image.fromarray(image) if isinstance(image, np.ndarray) else image).save(file, kind, **options)
    return file.getvalue()


def read(content):
    return PictureReader().read(content, "x")


def verdict(content):
    return int(load_classifier("digits").predict(read(content)[None])[0])


def enlarged(picture, side):
    return np.array(Image.fromarray(picture).resize((side, side), Image.Resampling.BICUBIC))


def write_set(folder, name, make):
    for at, (picture, label) in enumerate(zip(PICTURES, LABELS, strict=True)):
        path = folder / name.format(label=label, at=at)
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(make(picture)).save(path)
    return folder


@pytest.mark.parametrize("kind", ["PNG", "BMP", "GIF", "PPM", "TIFF"])
def test_a_small_image_is_read_pixel_for_pixel_either_way_round(kind):
    for picture in (SEVEN, *(np.uint8(255) * each.astype(np.uint8) for each in FONT.values())):
        assert np.array_equal(read(saved(255 - picture, kind)), picture)
    assert np.array_equal(read(saved(SEVEN, kind)), SEVEN)


def test_a_plain_pgm_is_an_image_and_rows_called_p1_are_not(tmp_path):
    greys = "\n".join(map(str, SEVEN.ravel()))
    assert np.array_equal(read(f"P2\n# by me\n28 28\n255\n{greys}\n".encode()), SEVEN)
    (tmp_path / "t").write_text("P1 3 4 a\nP2 5 6 b\nP3 1 2 a\nP4 7 9 b\n")
    assert len(read_dataset(tmp_path / "t")) == 4


@pytest.mark.parametrize("side", [20, 100, 500])
def test_jpeg_at_any_size(side):
    for picture, label in zip(PICTURES, LABELS, strict=True):
        assert verdict(saved(255 - enlarged(picture, side), "JPEG")) == label


@pytest.mark.parametrize("top", [4095, 65535])
def test_deep_greys(top):
    deep = np.rint((255 - SEVEN) / 255 * top).astype(np.uint16)
    assert np.array_equal(read(saved(deep)), SEVEN)


@pytest.mark.parametrize("colour", [0, 255])
def test_ink_on_nothing(colour):
    assert np.array_equal(read(saved(np.dstack([np.full_like(SEVEN, colour), SEVEN]))), SEVEN)


def test_a_card_with_a_transparent_margin():
    card = np.pad(np.dstack([255 - SEVEN, np.full_like(SEVEN, 255)]), ((9, 9), (9, 9), (0, 0)))
    assert np.array_equal(read(saved(card)), np.pad(SEVEN, 9))


@pytest.mark.parametrize("light", ["slope", "shadow", "desk"])
def test_a_phone_photo_of_a_small_digit(light):
    page = np.full((900, 1200), 0.9)
    page[380:520, 500:640] -= 0.6 * enlarged(SEVEN, 140) / 255
    page[200:203, 900:903] = 0.1
    down, across = np.indices(page.shape) / 1200
    if light == "desk":
        page[(abs(across - 0.5 + down / 9) > 0.3) | (abs(down - 0.4) > 0.3)] = 0.3
    page *= np.where(across + down / 3 > 0.6, 0.55, 1) if light == "shadow" else 1 - across / 2
    page += np.random.default_rng(0).normal(0, 0.015, page.shape)
    exif = Image.Exif()
    exif[0x0112] = 6
    assert verdict(saved(np.rot90(page.clip(0, 1) * 255).astype(np.uint8), "JPEG", exif=exif)) == 7


@pytest.mark.parametrize(("picture", "width", "fill"), [(SEVEN, 60, 255), (255 - SEVEN, 3, 0)])
def test_a_plots_margin_or_a_frame_is_no_ink(picture, width, fill):
    assert (
        verdict(saved(ImageOps.expand(Image.fromarray(enlarged(picture, 280)), width, fill))) == 7
    )


def test_blank_paper_has_no_ink():
    grain = np.random.default_rng(0).normal(0, 4, (300, 400)) + np.linspace(120, 230, 400)
    for page in (grain, np.full((9, 9), 255), np.zeros((1, 1))):
        assert not read(saved(page.astype(np.uint8))).any()


def test_too_large_is_refused_before_it_is_decoded():
    for side in (11_000, 60_000):
        with pytest.raises(InputError, match=f"over the limit of {limits.IMAGE_PIXELS:,}"):
            read(f"P5 {side} {side} 255\n".encode())


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "BMP", "GIF", "PPM"])
def test_a_damaged_image_gets_one_message(kind):
    content = saved(enlarged(SEVEN, 100), kind)
    for end in (20, len(content) // 2):
        with pytest.raises(InputError, match=r"^x: the image is damaged"):
            read(content[:end])


@pytest.mark.parametrize("name", ["{label}/{at}.png", "{label}_{at}.bmp", "label_{label}_{at}.pgm"])
def test_a_set_of_images(tmp_path, name):
    dataset = read_dataset(write_set(tmp_path, name, lambda picture: 255 - picture))
    assert sorted(map(bytes, dataset.values)) == sorted(map(bytes, PICTURES))
    assert list(dataset.classes) == list("0123456789")
    assert "28 x 28, as dark ink on light paper" in dataset.notes[-1]


def test_a_figure_beside_ascii_art_is_no_class(tmp_path):
    for name in ("a/1.txt", "b/1.txt", "figures/curve.png"):
        (path := tmp_path / name).parent.mkdir()
        path.write_bytes(saved(SEVEN) if "png" in name else picture_text(SEVEN).encode())
    assert read_dataset(tmp_path).classes == ("a", "b")


def test_images_with_no_paper_keep_their_greys(tmp_path):
    random = np.random.default_rng(0)
    write_set(
        tmp_path,
        "{label}/{at}.pgm",
        lambda _: enlarged(random.integers(0, 256, (8, 8), np.uint8), 32),
    )
    assert np.array_equal(read_dataset(tmp_path).picture(0), Image.open(tmp_path / "0/0.pgm"))


def test_images_are_scaled_to_a_models_grid(tmp_path):
    small = write_set(tmp_path / "small", "{label}/{at}.png", lambda picture: picture)
    large = write_set(tmp_path / "large", "{label}/{at}.jpg", lambda p: 255 - enlarged(p, 200))
    model = tmp_path / "run.json"
    flags = "--features", "pixels", "--validation", 0, "--margin", 20, "--keep", "last"
    assert "100%" in run("train", small, "--test", large, *flags, "--save", model).output
    assert "100% right" in run("evaluate", large, "--model", model).output
    for answer in document("classify", large, "--model", model):
        assert answer["label"] == answer["file"].replace("\\", "/").split("/")[-2]


def test_standard_input_and_python(tmp_path):
    assert document("classify", "-", input=saved(255 - SEVEN))[0]["label"] == "7"
    (tmp_path / "it").write_bytes(saved(255 - SEVEN))
    assert np.array_equal(read_picture(tmp_path / "it"), SEVEN)


def test_a_black_on_white_array_reads_as_the_white_on_black_one():
    model = load_classifier("digits")
    for turned in (255 - PICTURES, 1 - PICTURES / 255, 230 - PICTURES.reshape(20, -1) // 2):
        assert model.predict(turned) == model.predict(PICTURES)


def test_pillow_is_not_imported_for_ascii_art(tmp_path):
    (tmp_path / "7.txt").write_text(picture_text(SEVEN))
    code = "import sys, perceptron_tui.data as d; d.read_picture('7.txt'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert not {"PIL", "scipy"} & set(modules.split())
