"""Writing the copy of a run that goes into `proof/`."""

from arbiter.transcript.writer import Writer, compress
from arbiter.views.copy import RunCopy


def write_copy(copy: RunCopy) -> None:
    folder = copy.folder
    folder.save()
    folder.rulings.write(folder.path)
    folder.participants.write(folder.path)
    for unit in folder.units():
        headers = {sitting.number: folder.header(sitting) for sitting in unit.sittings_due}
        writer, path = None, folder.transcript(unit)
        path.parent.mkdir(exist_ok=True)
        for sitting, lines in copy.games(unit):
            writer = writer or Writer(path, list(headers.values()))
            writer.append(headers[sitting], lines)
        if writer:
            writer.close()
            if folder.match.compress:
                compress(path)
