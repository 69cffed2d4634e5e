"""A league's submissions, as JSON, CSV or a table has them."""

import csv
import io
from collections.abc import Sequence
from typing import Any

from arbiter.runs.league.submissions import Submission
from arbiter.text import as_cell, printable

_KEYS = ("id", "entrant", "received", "file", "sha256", "state", "version", "detail")


def submission_json(submission: Submission) -> dict[str, Any]:
    received = submission.received and submission.received.isoformat()
    return {key: getattr(submission, key) for key in _KEYS} | {"received": received}


def submissions_csv(submissions: Sequence[Submission]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_KEYS)
    for each in map(submission_json, submissions):
        cells = ("" if value is None else " ".join(str(value).split()) for value in each.values())
        writer.writerow(as_cell(printable(cell)) for cell in cells)
    return text.getvalue()
