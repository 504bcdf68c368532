from importlib import import_module

import pytest

import aurocs._kernel


@pytest.fixture
def native(require):
    return require(aurocs._kernel.compiled, "the native kernel is not built")


@pytest.fixture
def bindings(native):
    """The C++ module itself."""
    return import_module("aurocs._kernel._native")
