"""A copy of the product, with the changes that a later release might make."""

import os
import shutil

from tests.support import ROOT, arbiter


class LaterRelease:
    def __init__(self, folder):
        self._folder = folder
        for package in ("arbiter", "protocol", "sample_bots"):
            shutil.copytree(ROOT / package, folder / package)

    def edit(self, file, edits):
        source = (ROOT / file).read_text()
        for old, new in edits.items():
            assert old in source
            source = source.replace(old, new)
        (self._folder / file).write_text(source)

    def run(self, *words, status=0):
        return arbiter(*words, status=status, env=os.environ | {"PYTHONPATH": str(self._folder)})
