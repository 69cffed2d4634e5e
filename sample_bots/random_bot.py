"""The built-in `random`: every option is equally likely."""

from arbiter.sdk import View, run


def choose(view: View) -> str:
    return view.random.choice(view.options)


if __name__ == "__main__":
    run(bid=choose, play=choose)
