"""Each stated limit: what is at it loads, and what is past it is refused."""

import pytest

BOTS = "bots: [greedy, random]\n"
MIB = 2**20


def padded(text, size):
    return text + "#" * (size - len(text))


def nested(levels):
    return BOTS + "x-deep: " + "[" * (levels - 1) + "]" * (levels - 1)


def aliased(copies):
    return BOTS + f"x-a: &a [{'1,' * 999}]\nx-b: [{'*a,' * copies}]"


@pytest.mark.parametrize(
    ("file", "most", "limit"),
    [
        (lambda size: padded(BOTS, size), MIB, "1 MiB"),
        (nested, 50, "50 levels"),
        (aliased, 98, "100,000 nodes"),
        (lambda bots: f"bots: [{'greedy,' * bots}]", 1000, "1,000 bots"),
        (lambda games: f"{BOTS}games: {games}", 10**7, "10,000,000"),
        (lambda games: f"bots: [{'random,' * 8}]\ngames: {games}", 5 * 10**6, "games in all"),
        (lambda rounds: f"{BOTS}format: swiss\nrounds: {rounds}", 1000, "1,000"),
        (lambda size: f"{BOTS}name: {'x' * size}", 200, "200 characters"),
        (lambda size: f"bots: [{{command: x, name: {'x' * size}}}]", 200, "200 characters"),
        (lambda size: f"{BOTS}seed: {'x' * size}", 4096, "4096 characters"),
        (lambda size: f"bots: [{{command: x{' ' * (size - 2)}y}}]", 65_536, "65,536 characters"),
        (lambda most: f"{BOTS}clock: {{move: {most}min}}", 10_000, "10000min"),
        (lambda most: f"{BOTS}limits: {{memory: {most}TiB}}", 64, "64TiB"),
        (lambda most: f"{BOTS}limits: {{processes: {most}}}", 100_000, "100,000"),
        (lambda most: f"{BOTS}limits: {{cores: {most}}}", 1024, "1,024"),
    ],
)
def test_a_limit(load, refusal, file, most, limit):
    assert load(file(most)).bots
    message = refusal(file(most + 1))
    assert message.startswith("match.yaml:")
    assert limit in message


def test_the_size_of_the_other_files(refusal):
    files = {"d": padded("", 16 * MIB + 1), "a/bot.yaml": padded("command: x\n", MIB + 1)}
    assert refusal(BOTS + "deals: d", files) == "d: the file is larger than the limit of 16 MiB"
    assert refusal("bots: [a]") == "a/bot.yaml: the file is larger than the limit of 1 MiB"


COSTLY = {
    "a billion aliases": (
        "x-0: &0 a\n" + "".join(f"x-{n + 1}: &{n + 1} [{f'*{n},' * 10}]\n" for n in range(9)),
        "100,000 nodes",
    ),
    "a long text, many times": (
        f"x-a: &a {{command: {'x ' * 30_000}}}\nbots: [{'*a,' * 20_000}]",
        "100,000 nodes",
    ),
    "nesting through aliases": (
        "x-0: &0 a\n" + "".join(f"x-{n + 1}: &{n + 1} [*{n}]\n" for n in range(60)),
        "50 levels",
    ),
    "brackets": ("[" * 500_000, "50 levels"),
    "lines of tabs": ("\t\n" * 500_000, "bots: is missing"),
    "many merges": (
        f"<<: [{'{},' * 40_000}]\n" + "".join(f"x-{n}: 1\n" for n in range(25_000)),
        "bots: is missing",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", COSTLY)
def test_a_small_file_that_could_take_hours_is_refused(refusal, kind):
    text, cause = COSTLY[kind]
    assert cause in refusal(text)


@pytest.mark.parametrize(
    ("format", "games"), [("knockout", 2_500_000), ("swiss", 1_000_000), ("round-robin", 2_600_000)]
)
def test_the_games_of_a_whole_run_are_limited_in_every_format(load, refusal, format, games):
    text = f"format: {format}\nplayers: 2\nbots: [{'random, ' * 8}]\ngames: "
    assert refusal(f"{text}{games}").startswith("match.yaml:4: games: the run would be past")
    assert load(f"{text}{games // 2}").games == games // 2


def test_too_few_bots_are_blamed_on_bots_whatever_they_are_called(refusal):
    text = "games: 4\nsandbox: false\nbots: [greedy, {each: 's/*'}]"
    message = refusal(text, {"s/nolimit/notes.txt": ""}, skip_broken=True)
    assert message.startswith("match.yaml:3: bots: a round-robin needs at least 2 bots")
