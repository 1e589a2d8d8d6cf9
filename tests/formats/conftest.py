import pytest

import evoref


@pytest.fixture
def save(tmp_path):
    def save(text, name="results.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return save


@pytest.fixture
def read(save):
    return lambda text, **options: evoref.load(save(text), **options)
