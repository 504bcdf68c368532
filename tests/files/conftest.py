import pytest

import aurocs


@pytest.fixture
def read_file(tmp_path):
    """The curve of the columns y and p of a file with this content, or of one that the test has written."""

    def read_file(content=None, name="data", **options):
        if content is not None:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return aurocs.roc_from_file(tmp_path / name, **{"label": "y", "score": "p"} | options)

    return read_file
