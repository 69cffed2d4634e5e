"""What became of an entry, in words."""

from arbiter.league.recording import Outcome


def has_failed(outcome: Outcome) -> bool:
    return outcome.state in ("broken", "refused")


def sentence_of(outcome: Outcome) -> str:
    name, version = outcome.name, outcome.playing
    match outcome.state:
        case "accepted":
            notes = "".join(f"\n  note: {note}" for note in outcome.notes)
            return f"{name}: entered as version {version}{notes}"
        case "unchanged":
            again = ", which plays again" * outcome.was_retired
            return f"{name}: no change from version {version}{again}"
        case "broken":
            goes_on = f", so version {version} plays on" if version else ""
            return f"{name}: this entry can't play{goes_on}: {outcome.problem}"
        case "refused":
            return f"{name} is not entered: {outcome.problem}"
