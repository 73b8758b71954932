"""In a checkout, makes the folder `extensions/` importable as `mo.extensions`.

A wheel installs that folder beside this file, and Python then prefers the package.
"""

from pathlib import Path

__path__ = [str(Path(__file__).parents[1] / "extensions")]
