"""What became of an entry, in words."""

from arbiter.league.recording import Outcome
from arbiter.tournament.observer import Observer


def announce(outcome: Outcome, observer: Observer) -> None:
    (observer.warn if outcome.needs_a_look else observer.tell)(sentence_of(outcome))


def sentence_of(outcome: Outcome) -> str:
    entry, playing = outcome.submission, outcome.playing
    name, goes_on = entry.entrant, f", so version {playing} plays on" if playing else ""
    notes = "".join(f"\n  note: {note}" for note in outcome.notes)
    overtaken = "" if playing == entry.version else f", but it is not the latest to come{goes_on}"
    match entry.cause or entry.state:
        case "accepted":
            return f"{name}: entered as version {entry.version}{overtaken}{notes}"
        case "unchanged":
            again = ", which plays again" * (outcome.played_before != playing)
            return f"{name}: no change from version {entry.version}{overtaken or again}"
        case "late":
            return (
                f"{name}: {entry.file} is late{goes_on}: {entry.detail}. It is kept, and "
                "`arbiter league extend` can let it play"
            )
        case "broken":
            return f"{name}: this entry can't play{goes_on}: {entry.detail}"
        case "refused":
            return f"{name} is not entered: {entry.detail}"
        case "retired":
            way_back = "`arbiter league add` brings it back"
            return f"{name}: {entry.file} is passed over: {entry.detail}. {way_back}"
        case "disqualified":
            way_back = "`arbiter disqualify --undo` takes that back"
            return f"{name}: {entry.file} is passed over: {entry.detail}; {way_back}"
        case _:
            return f"{name}: {entry.file} is passed over: {entry.detail}"
