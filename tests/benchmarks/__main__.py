"""`make bench`: prints the tables in docs/performance.md. Name parts to run only those."""

import sys
from importlib import import_module

for part in sys.argv[1:] or ["training", "processes", "screen", "features"]:
    import_module(part).main()
