import pytest

from arbiter.config.load import load_match
from arbiter.errors import InputError


@pytest.fixture
def load(tmp_path):
    """Load text or bytes as match.yaml, with other files beside it."""

    def load(content, files=None, **options):
        for name, text in {"match.yaml": content, **(files or {})}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_match(tmp_path / "match.yaml", **options)

    return load


@pytest.fixture
def refusal(load, tmp_path):
    """The message that a match file gets, without the test's folder."""

    def refusal(*arguments, **options):
        with pytest.raises(InputError) as raised:
            load(*arguments, **options)
        return str(raised.value).replace(f"{tmp_path}/", "")

    return refusal
