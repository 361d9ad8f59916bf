"""With two inputs, the proof of separability is drawn on the plane."""

from driving import SMALL, opened


async def test_xor_shows_where_its_diagonals_cross_until_asked_again():
    async with opened("xor", SMALL) as user:
        await user.press("y")
        await user.until(lambda: "Not separable" in user.text())
        assert user.text().count("╳") == 2  # on the plane, and in the sentence
        assert "y hides it" in user.text()
        await user.press("n")
        assert "Not separable" in user.text()
        await user.press("y")
        assert "╳" not in user.text()


async def test_and_shows_its_margin_until_a_point_is_added():
    async with opened("and", SMALL) as user:
        await user.press("y")
        await user.until(lambda: "Separable" in user.text())
        assert "0.354" in user.text()  # a quarter of the square's diagonal
        user.bench.draw.editor.action_add()
        await user.until(lambda: "Separable" not in user.text())
