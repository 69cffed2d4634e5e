"""What an audience may see of each thing that a run stores. What is not named here is private."""

from dataclasses import replace

from arbiter.match.model import Bot, Dropped, Files, Identity, Match, Terms
from arbiter.match.people import Entrant
from arbiter.results.game_row import GameRow
from arbiter.results.listing import real_name
from arbiter.runs.stored.history import Change, Machine, Start, TermsUpdate
from arbiter.runs.stored.side_files import Disqualification
from arbiter.transcript.lines import Fault
from arbiter.views.audience import HOST, Audience

HIDDEN = "hidden"
"""Stands for private text where a released format needs some."""


class Projection:
    """One audience's sight of one match. A lone transcript has no match, and so no aliases."""

    def __init__(self, audience: Audience, match: Match | None = None) -> None:
        self._match, self._is_host = match, audience == HOST
        self._entrant: str | None = None
        """Under the real name."""
        if match and audience.entrant is not None:
            self._entrant, alias = _entrant_named(match, audience.entrant)
            audience = replace(audience, entrant=alias or self._entrant)
        self.audience = audience
        """With the entrant under the name that it knows."""
        self.own_bots = match.bots_named(self._entrant) if match and self._entrant else frozenset()

    def identity(self, name: str) -> Identity:
        """Of the bot with this real name, or of the first version with this plain name."""
        bots = self._match.bots_named(name) if self._match else ()
        return (
            self._who(self._match.bots[min(bots)].who) if self._match and bots else Identity(name)
        )

    def name(self, name: str) -> str:
        """For the real name of one bot, or of all its versions."""
        who = self.identity(name)
        return who.name if name.endswith(f"@{who.version}") else who.plain_name

    def reads(self, bot: str) -> bool:
        """Whether it may see what the bot of this real name wrote, and the evidence against it."""
        if not self.audience.is_public:
            return True
        return bool(self._match and self._match.bots_named(bot) & self.own_bots)

    def match(self, public: Match | None = None) -> Match:
        """`public` is the result for the public. An entrant's is quick to make from that."""
        match = self._match
        assert match is not None
        if self._is_host:
            return match
        bots = list(public.bots if public else map(self._bot, match.bots))
        for own in self.own_bots:
            bots[own] = self._bot(match.bots[own])
        return Match(
            bots=tuple(bots),
            dropped=tuple(map(self._dropped, sorted(match.dropped, key=lambda e: e.alias or ""))),
            rules=match.rules,
            name=match.name,
            folder=HIDDEN,
            format=match.format,
            players=match.players,
            games=match.games,
            duplicate=match.duplicate,
            seed=match.seed if self.audience.sees_seeds else None,
            sealed=match.sealed and HIDDEN,
            anchor=match.anchor and self.identity(match.anchor).plain_name,
            deals=((),) * len(match.deals),  # how many boards are fixed, but not their cards
            on_fault=match.on_fault,
            compress=match.compress,
            max_alive=match.max_alive,
            units=match.units,
            entrants={shown: Entrant(notes=match.entrant(self._entrant).notes)}
            if self._entrant and (shown := self.audience.entrant)
            else {},
            not_seated={
                self.name(bot): reason if self.reads(bot) else ""
                for bot, reason in match.not_seated.items()
            },
        )

    def _who(self, who: Identity) -> Identity:
        if self._is_host:
            return who
        name = who.public_name if self.audience.is_public else who.name
        return Identity(name, is_house=who.is_house, version=who.version, is_active=who.is_active)

    def _bot(self, bot: Bot) -> Bot:
        notes, terms = bot.files.notes if bot.plain_name == self._entrant else (), bot.terms
        return Bot(
            self._who(bot.who),
            Files(snapshot=bot.files.snapshot, notes=notes),
            Terms(terms.clock, terms.limits, sandbox=terms.sandbox, fresh=terms.fresh),
        )

    def _dropped(self, dropped: Dropped) -> Dropped:
        reason = dropped.reason if dropped.name == self._entrant else ""
        return Dropped(dropped.alias or dropped.name, reason, is_optional=True)

    def fault(self, fault: Fault, bot: str) -> Fault:
        """`bot` is the real name of the one that made it."""
        if self._is_host:
            return fault
        # The reason for an illegal move lists the legal ones, which only that seat knew.
        reason = fault.reason if self.sees_seat(fault.seat) else ""
        evidence = fault.evidence if self.sees_seat(fault.seat) and self.reads(bot) else ""
        return Fault(fault.seat, fault.kind, fault.hand, fault.move, reason, evidence)

    def sees_seat(self, seat: int) -> bool:
        return self.audience.seat in (None, seat)

    def row(self, row: GameRow) -> GameRow:
        """A list tells which faults a game had, and nothing more of them."""
        faults = tuple(Fault(each.seat, each.kind, each.hand, each.move, "") for each in row.faults)
        return GameRow(
            row.number, row.board, row.round, row.lineup, row.places, row.scores, row.hands,
            row.end, faults, row.slowest,
        )  # fmt: skip

    def start(self, start: Start) -> Start:
        if self._is_host:
            return start
        machines = (
            # The keys of its toolchains are the bots' commands.
            Machine(HIDDEN, HIDDEN, each.cores, {text: text for text in each.toolchains.values()})
            for each in start.machines
        )
        return Start(start.date, start.arbiter, tuple(machines))

    def change(self, change: Change) -> Change:
        return Change(
            self.name(change.name), change.from_game, change.old_snapshot, change.snapshot
        )

    def update(self, update: TermsUpdate) -> TermsUpdate:
        return TermsUpdate(update.date, update.from_game, update.changes)

    def ruling(self, ruling: Disqualification) -> Disqualification:
        return Disqualification(self.name(ruling.name), ruling.reason, ruling.date)


def _entrant_named(match: Match, word: str) -> tuple[str, str | None]:
    """Its real name, and its alias."""
    name = real_name(match, word, may_lack_bot=True)
    if bots := match.bots_named(name):
        return match.bots[min(bots)].plain_name, match.bots[min(bots)].alias
    return name, next((each.alias for each in match.dropped if each.name == name), None)
