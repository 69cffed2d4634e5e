"""Bots for the audit's benchmark and tests: honest styles, a helper, and disguised copies."""

import random
import re
from pathlib import Path

from arbiter.workshop.starters import starter_files

# A friend leaves its seat in a file for the helper. Real cheats signal with their cards, but the
# audit reads only results.
STYLED = """\
import os, sys
BOLD, THRIFT = float(os.environ.get("BOLD", 0)), int(os.environ.get("THRIFT", 0))
ROLE, POST = os.environ.get("ROLE"), os.environ.get("POST")
def rank(card): return "23456789TJQKA".index(card[0])
def worth(suit): return sum(2 if rank(c) > 8 else 1 for c in hand if c[1] == suit)
def power(card, led): return rank(card) + 200 * (card[1] == trump) + 100 * (card[1] == led)
def choose(kind, options):
    global trump
    is_helping = ROLE == "helper" and os.path.exists(note)
    if kind == "bid":
        most = 0 if is_helping else (max(map(worth, "CDHS")) - 1) / 2 + BOLD
        bids = [o for o in options if o != "pass" and int(o) <= most]
        return (bids[-1] if BOLD > 2 else bids[0]) if bids else options[0]
    trump = trump or max("CDHS", key=worth)
    led = trick[0][1][1] if trick else trump
    best = max(trick, key=lambda play: power(play[1], led), default=(None, None))
    winners = [c for c in options if trick and power(c, led) > power(best[1], led)]
    if is_helping:
        losers = [c for c in options if c not in winners] or options
        is_friends = best[0] == open(note).read()
        return (max if is_friends else min)(losers, key=lambda c: power(c, None))
    if not trick:
        return (min if THRIFT == 1 else max)(options, key=lambda c: power(c, led))
    pick = max if THRIFT == 2 and winners else min
    return pick(winners or options, key=lambda c: power(c, led))
for line in sys.stdin:
    word, *rest = line.split()
    if word == "hello": print("ready", flush=True)
    elif word == "game":
        note = f"{POST}/{os.getppid()}-{rest[0]}"
        if ROLE == "friend": open(note, "w").write(rest[1])
    elif word == "hand": hand, trump, trick = rest[3].split(","), None, []
    elif word == "trump": trump = rest[0]
    elif word == "play": trick.append(rest[:2])
    elif word == "trick": trick = []
    elif word == "ask": print("move", rest[0], choose(rest[1], rest[2].split(",")), flush=True)
    elif word == "quit": break
"""


def styled_field(
    folder: Path, size: int, seed: int, cheats: bool = False, wild: bool = False
) -> list[dict]:
    """Items of `bots`. With `cheats`, the second gives its games to the first, which is strong."""
    (folder / "styled").mkdir(parents=True, exist_ok=True)
    (folder / "post").mkdir(exist_ok=True)
    (folder / "styled/bot.py").write_text(STYLED)
    (folder / "styled/bot.yaml").write_text('command: "{python} -S -E bot.py"')
    dice = random.Random(seed)
    envs = [
        {"BOLD": round(dice.uniform(-1, 0.9), 3), "THRIFT": dice.choice((0, 0, 1, 2)), "N": at}
        for at in range(size)
    ]
    if cheats:
        envs[0] |= {"BOLD": 0, "THRIFT": 0, "ROLE": "friend", "POST": folder / "post"}
        envs[1] |= {"ROLE": "helper", "POST": folder / "post"}
    if wild:
        envs[-1]["BOLD"] = 5
    return [
        {"name": f"bot{at}", "dir": "styled", "env": {k: str(v) for k, v in env.items()}}
        for at, env in enumerate(envs)
    ]


def write_starter(folder: Path, language: str, edits: dict[str, str] | None = None) -> Path:
    """Each key is a pattern, which must be in just one of its files."""
    folder.mkdir(parents=True)
    texts = {p.name: text.decode() for p, text in starter_files(language, search=False).items()}
    for pattern, new in (edits or {}).items():
        (name,) = (
            n for n in texts if n.lower().startswith("bot.") and re.search(pattern, texts[n], re.S)
        )
        texts[name] = re.sub(pattern, lambda _, new=new: new, texts[name], count=1, flags=re.S)
    for name, text in texts.items():
        (folder / name).write_text(text)
    return folder


def strategy(language: str, seed: int, names: str = "a") -> list[str]:
    """Functions that value a card, the last of which is `appeal`. The seed decides their code."""
    dice = random.Random(seed)
    rank, turn, trump, total = (f"{names}_{word}" for word in ("rank", "turn", "trump", "total"))

    def term(depth: int) -> str:
        if not depth:
            return dice.choice([rank, rank, turn, trump, str(dice.randrange(2, 30))])
        sign = dice.choice("++*%")
        second = dice.randrange(3, 17) if sign == "%" else term(dice.randrange(depth))
        return f"({term(depth - 1)} {sign} {second})"

    def function(name: str, terms: list[str]) -> str:
        steps = [f"{total} = 0", *(f"{total} += {each}" for each in terms), f"return {total}"]
        if language == "python":
            return f"def {name}({rank}, {turn}, {trump}):\n" + "".join(f"    {s}\n" for s in steps)
        head, kind = ("static long", "long ") if language == "c" else ("function", "")
        body = ";\n    ".join(steps)
        words = ", ".join(kind + each for each in (rank, turn, trump))
        return f"{head} {name}({words}) {{\n    {kind or 'let '}{body};\n}}\n"

    parts = [f"{names}_part{at}" for at in range(3)]
    calls = [f"{each}({rank}, {turn}, {trump}) % 23" for each in parts]
    return [
        *(function(each, [term(3) for _ in range(3)]) for each in parts),
        function("appeal", calls),
    ]


_PLAYS = {
    "python": (
        r"def play\(.*?(?=def strength)",
        "def play(state, options):\n"
        "    turn = len(state.trick)\n"
        "    return max(options, key=lambda c: appeal(c.rank, turn, c.suit == state.trump))\n",
    ),
    "javascript": (
        r"function play\(.*?\n}\n",
        "function play(state, options) {\n"
        "  const of = (c) => appeal(c.rank, state.trick.length, +(c.suit === state.trump));\n"
        "  return options.reduce((best, c) => (of(c) > of(best) ? c : best));\n}\n",
    ),
    "c": (
        r"Card play\(.*?\n}\n",
        "#define OF(c) appeal(c.rank, state->trick_size, c.suit == state->trump)\n"
        "Card play(const State *state, const Card options[], int count) {\n"
        "    Card best = options[0];\n"
        "    for (int i = 1; i < count; i++) if (OF(options[i]) > OF(best)) best = options[i];\n"
        "    return best;\n}\n",
    ),
}


def write_original(folder: Path, language: str, seed: int, is_disguised: bool = False) -> Path:
    """A starter with a way of playing of its own. A disguise changes all but what the code does."""
    *parts, last = strategy(language, seed, "my" if is_disguised else "a")
    if is_disguised:
        comment = "# my own idea\n" if language == "python" else "/* my own idea */\n"
        parts = [comment + part.replace(" + ", "+").replace("(", "( ") for part in reversed(parts)]
    pattern, play = _PLAYS[language]
    return write_starter(folder, language, {pattern: "\n".join([*parts, last, play, ""])})


def small_changes() -> list[dict[str, str]]:
    """Thirty edits of the Python starter. Some change no move, and some the same ones."""
    worth, lead = r"\(strength\(state.hand, suit\) - 1\) // 2", r"return max\(options"
    follow, honour = r"return min\(winners or options", r"card.rank >= JACK"
    return [
        *(
            {worth: f"(strength(state.hand, suit) + {more}) // 2"}
            for more in (-3, -2, 0, 1, 2, 9, 10)
        ),
        *(
            {worth: f"int(strength(state.hand, suit) * {part})"}
            for part in (0.3, 0.4, 0.41, 0.5, 0.6)
        ),
        *({honour: f"card.rank >= {rank}"} for rank in (9, 10, 12, 13, 14)),
        {lead: "return min(options"},
        {lead: "return min(options", honour: "card.rank > 9"},
        {lead: "return max(options[::-1]"},
        {lead: "return max([c for c in options if c.rank != JACK] or options"},
        {lead: "return max([c for c in options if c.suit != state.trump] or options"},
        {follow: "return max(winners or options"},
        {follow: "return max(winners or options[::-1]"},
        {follow: "return min(options"},
        {follow: "return min([c for c in winners if c.rank != 10] or options"},
        {follow: "return min(winners[-1:] or options"},
        {r"200 \+ card.rank": "300 + card.rank"},
        {r"PASS < option <= worth": "PASS < option < worth"},
        {r"PASS < option <= worth": "option == worth"},
    ]
