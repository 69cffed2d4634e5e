"""Loaded last by the warm process. A fork then need not copy its objects to look for cycles."""

import gc

gc.freeze()
