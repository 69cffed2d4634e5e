"""Every starter builds from `new`, obeys the protocol, and makes the same moves as the others."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest
import yaml
from click.testing import CliRunner

from arbiter.cli.new import new
from tests.starters.dialogue import Ask, script, with_noise
from tests.support import ROOT, require

TOOLCHAINS = {
    "c": ["cc"],
    "cpp": ["c++"],
    "go": ["go"],
    "java": ["javac", "java"],
    "javascript": ["node"],
    "python": [],
    "rust": ["rustc"],
    "shell": ["sh"],
}

# An author's first edit: a debugging line at the top of `play` that prints the state.
PROBES = {
    "c": r"""
        const State *s = state;
        fprintf(stderr, "%d %ld %s %d", s->seat, s->seed, rule("target"), s->dealer);
        for (int i = 0; i < s->seat_count; i++) fprintf(stderr, " %d", s->sides[i]);
        for (int i = 0; i < s->side_count; i++) fprintf(stderr, " %d", s->scores[i]);
        for (const Card *c = s->hand; c < s->hand + s->hand_size; c++)
            fprintf(stderr, " %c%c", RANKS[c->rank - 2], c->suit);
        fprintf(stderr, " %d %d", s->pitcher.seat, s->pitcher.amount);
        for (const Bid *b = s->bids; b < s->bids + s->bid_count; b++)
            fprintf(stderr, " %d %d", b->seat, b->amount);
        for (const Play *p = s->trick; p < s->trick + s->trick_size; p++)
            fprintf(stderr, " %d %c%c", p->seat, RANKS[p->card.rank - 2], p->card.suit);
        for (const Trick *t = s->tricks; t < s->tricks + s->trick_count; t++) {
            fprintf(stderr, " %d", t->taker);
            for (const Play *p = t->plays; p < t->plays + s->seat_count; p++)
                fprintf(stderr, " %d %c%c", p->seat, RANKS[p->card.rank - 2], p->card.suit);
        }
        fprintf(stderr, "\n");""",
    "cpp": """
        auto show = [](auto... values) { ((std::cerr << values << ' '), ...); };
        show(state.seat, state.seed, state.rules.at("target"), state.dealer);
        for (int side : state.sides) show(side);
        for (int score : state.scores) show(score);
        for (Card card : state.hand) show(card.name());
        show(state.pitcher->seat, state.pitcher->amount);
        for (Bid b : state.bids) show(b.seat, b.amount);
        for (Play p : state.trick) show(p.seat, p.card.name());
        for (const Trick& t : state.tricks) {
            show(t.taker);
            for (Play p : t.plays) show(p.seat, p.card.name());
        }
        std::cerr << std::endl;""",
    "go": """
        s := state
        println(fmt.Sprint(s.Seat, s.Seed, []string{s.Rules["target"]}, s.Dealer, s.Sides,
            s.Scores, s.Hand, *s.Pitcher, s.Bids, s.Trick, s.Tricks))""",
    "java": """
        System.err.print(List.of(state.seat, state.seed, state.rules.get("target"), state.dealer,
            state.sides, state.scores, state.hand, state.pitcher.seat, state.pitcher.amount));
        state.bids.forEach(b -> System.err.print(List.of(b.seat, b.amount)));
        state.trick.forEach(p -> System.err.print(List.of(p.seat, p.card)));
        for (State.Trick t : state.tricks) {
            System.err.print(List.of(t.taker));
            t.plays.forEach(p -> System.err.print(List.of(p.seat, p.card)));
        }
        System.err.println();""",
    "javascript": """
        const s = state;
        console.error(String([s.seat, s.seed, s.rules.get("target"), s.dealer, s.sides, s.scores,
            s.hand, [s.pitcher, ...s.bids, ...s.trick].map(Object.values),
            s.tricks.map((t) => [t.taker, t.plays.map(Object.values)])]));""",
    "python": """
    s = state
    print(s.seat, s.seed, s.rules["target"], s.dealer, s.sides, s.scores, s.hand, s.pitcher,
        s.bids, s.trick, s.tricks, file=sys.stderr)""",
    "rust": """
        let s = state;
        let hand: Vec<_> = s.hand.iter().map(Card::to_string).collect();
        let named = |plays: &[protocol::Play]| -> Vec<_> {
            plays.iter().map(|p| (p.seat, p.card.to_string())).collect()
        };
        let tricks: Vec<_> = s.tricks.iter().map(|t| (t.taker, named(&t.plays))).collect();
        eprintln!("{:?}", (s.seat, s.seed, &s.rules["target"], s.dealer, &s.sides, &s.scores,
            hand, s.pitcher, &s.bids, named(&s.trick), tricks));""",
    "shell": """
        rule target
        echo "$seat $seed $rule $dealer $sides $scores $hand $pitcher $bids $trick $tricks" >&2""",
}


def write(language, parent, *flags):
    require(*TOOLCHAINS[language])
    (parent / "package.json").write_text('{"type": "commonjs"}')
    folder = parent / "mon bot é"
    assert CliRunner().invoke(new, [language, str(folder), *flags]).exit_code == 0
    return folder


def build(folder):
    """Build the bot as bot.yaml says, and return the folder, its command and its env."""
    settings = yaml.safe_load((folder / "bot.yaml").read_text())
    env = settings.get("env", {})
    if "build" in settings:
        done = subprocess.run(
            shlex.split(settings["build"]),
            cwd=folder,
            env=os.environ | env,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert (done.returncode, done.stdout + done.stderr) == (0, "")  # not even a warning
    words = shlex.split(settings["command"])
    return folder, [word.replace("{python}", sys.executable) for word in words], env


@pytest.fixture(scope="module", params=TOOLCHAINS)
def bot(request, tmp_path_factory):
    folder = write(request.param, tmp_path_factory.mktemp(request.param))
    return build(folder)


@contextmanager
def running(folder, command, env, stderr=None):
    """The bot, with no PATH to find other programs on and no setting that would flush for it."""
    with subprocess.Popen(
        command,
        executable=shutil.which(command[0]) if "/" not in command[0] else None,
        cwd=folder,
        env={"PATH": "/nonexistent", **env},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        text=True,
    ) as process:
        watchdog = threading.Timer(60, process.kill)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


def talk(process, lines):
    """Send the lines, waiting at each ask for the right answer. Returns the bot's remarks."""
    remarks = []
    for line in lines:
        if not isinstance(line, Ask):
            print(line, file=process.stdin)
            continue
        print(line.line, file=process.stdin, flush=True)
        while (answer := process.stdout.readline()).startswith("info "):
            remarks.append(answer)
        assert answer == line.answer + "\n", line.line
    process.stdin.flush()
    return remarks


def test_the_script_covers_the_awkward_cases():
    text = "\n".join(line.line if isinstance(line, Ask) else line for line in script())
    assert re.search(r"^bid \d pass\nscore ", text, re.M), "a thrown-in hand"
    assert re.search(r"^ask \S+ bid 2,", text, re.M), "a stuck dealer"
    assert re.search(r"^play .*\nfault .*\nover .*\ngame ", text, re.M), "an end in mid-trick"
    assert re.search(r"^hand \d \d -", text, re.M), "a negative score"
    assert re.search(r"^ask \S+ play .*\nplay .*\ntrump ", text, re.M), "a first lead"


def test_bids_on_its_best_suit_leads_it_and_quits(bot):
    with running(*bot) as process:
        lines = [
            Ask("hello 1", "ready"),
            "game 1 0 0,1 5",
            "rules target=7",
            "hand 1 1 0,0 AC,4D,TH,2S,JS,KS",
            Ask("ask 1 bid pass,1,2,3,4 1000 5000", "move 1 1"),
            "bid 0 1\nbid 1 pass\npitcher 0 1",
            Ask("ask 2 play AC,4D,TH,2S,JS,KS 1000 5000", "move 2 KS"),
            "play 0 KS\ntrump S\nplay 1 AS\ntrick 1\nplay 1 KH",
            Ask("ask 3 play TH,2S,JS 1000 5000", "move 3 2S"),
            "quit now",
        ]
        assert talk(process, lines) == ["info best suit S, worth 2\n"]
        assert process.wait() == 0  # its input is still open
        assert process.stdout.read() == ""


def assert_git_sees_only_the_sources(folder, source):
    require("git")
    (folder / "runs").mkdir(exist_ok=True)
    (folder / "runs" / "run.json").touch()
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    seen = subprocess.check_output(
        ["git", "ls-files", "--others", "--exclude-per-directory=.gitignore"], cwd=folder, text=True
    )
    assert set(seen.split()) == {path.name for path in source.iterdir() if path.is_file()}


def test_git_ignores_what_is_built_and_played(bot, request):
    language = request.node.callspec.params["bot"]
    assert_git_sees_only_the_sources(bot[0], ROOT / "sample_bots" / "starters" / language)


@pytest.mark.parametrize("dress", [list, with_noise], ids=["plain", "noisy"])
def test_makes_the_same_moves_as_the_others_until_end_of_input(bot, dress, tmp_path):
    with (tmp_path / "stderr").open("w") as stderr, running(*bot, stderr) as process:
        talk(process, dress(script()))
        process.stdin.close()
        assert process.stdout.read() == ""
        assert process.wait() == 0
    assert (tmp_path / "stderr").read_text() == ""


@pytest.mark.slow
@pytest.mark.parametrize("language", TOOLCHAINS)
def test_an_edited_play_sees_the_whole_state(language, tmp_path):
    folder = write(language, tmp_path)
    source = folder / re.search(r"`play` in `(.+?)`", (folder / "README.md").read_text())[1]
    text = source.read_text()
    body = re.search(r"\bplay\(.*[{:]$", text, re.M).end()
    text = text[:body] + PROBES[language] + text[body:]
    source.write_text(text.replace("package main\n", 'package main\nimport "fmt"\n'))
    lines = with_noise(script())
    log = tmp_path / "stderr"
    with log.open("w") as stderr, running(*build(folder), stderr) as process:
        talk(process, lines)
    printed = log.read_text().replace("pass", "0").splitlines()
    seen = [re.findall(r"\b[2-9TJQKA][CDHS]\b|-?\d+", line) for line in printed]
    assert seen == [line.known for line in lines if isinstance(line, Ask) and line.known]
