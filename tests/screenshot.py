"""`make screenshot`: the README's picture, taken from the running app."""

import asyncio
import os
import re
import sys
import tempfile
from pathlib import Path

from driving import opened


async def main(path):
    async with opened(size=(156, 42)) as user:
        await user.press(*"n" * 9, "1", "down", "enter", "2")
        svg = user.app.export_screenshot(simplify=True)
    # Without its web fonts, the picture asks nothing of other hosts.
    Path(path).write_text(re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL), encoding="utf-8")


with tempfile.TemporaryDirectory() as home:
    os.environ["PERCEPTRON_TUI_HOME"] = home
    asyncio.run(main(sys.argv[1]))
