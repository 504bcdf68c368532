"""Exact, fast ROC analysis: curves, intervals, comparisons, thresholds and reports."""

import lazy_loader as _lazy_loader

# The names are in __init__.pyi. Each loads when it is first used, so that a command need not import them all.
__getattr__, _, __all__ = _lazy_loader.attach_stub(__name__, __file__)
# These need extras, which `import *` and whatever walks `dir` must not.
__all__.remove("spark")
__all__.remove("torch")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
