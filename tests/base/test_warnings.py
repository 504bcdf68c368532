"""A front end shows every warning once, wherever it arose."""

import threading
import warnings

import pytest

from aurocs._base.errors import collecting_all_warnings, collecting_warnings, warn


@pytest.mark.filterwarnings("always")
def test_a_librarys_warning_and_another_threads_are_collected():
    with collecting_all_warnings() as messages:
        for _ in range(2):
            warnings.warn("A glyph is missing.", stacklevel=1)
        with collecting_warnings():
            warnings.warn("This one is set aside.", stacklevel=1)
        helper = threading.Thread(target=warn, args=["A score ranks backwards."])
        helper.start()
        helper.join()
    assert list(map(str, messages)) == ["A glyph is missing.", "A score ranks backwards."]
