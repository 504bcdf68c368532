"""`help()` and an editor show only the docstring, so that of each public callable must be whole."""

import inspect
import re
from importlib import import_module
from importlib.util import find_spec

import pytest

import aurocs
from aurocs._inputs.sources import FileSource
from manual import ROOT

MODULES = ["aurocs", "aurocs.credit", "aurocs.metrics", "aurocs.power"]
if find_spec("pyspark"):
    MODULES.append("aurocs.spark")
if find_spec("torchmetrics"):
    MODULES.append("aurocs.torch")
SOURCES = set(re.findall(r"^\*\*(.+?)\*\*", (ROOT / "docs/bibliography.md").read_text("utf-8"), re.M))


def public_objects():
    for module in map(import_module, MODULES):
        for name in module.__all__:
            yield f"{module.__name__}.{name}", getattr(module, name)


def public_callables():
    found = {}
    for name, value in public_objects():
        if inspect.isfunction(value):
            found[value] = name
        elif inspect.isclass(value):
            for member, method in inspect.getmembers(value, inspect.isfunction):
                is_plumbing = member in dir(FileSource) or method.__name__.startswith("_")
                if not (member.startswith("_") or is_plumbing) and method.__module__.startswith("aurocs"):
                    found.setdefault(method, f"{name}.{member}")
    return [pytest.param(value, id=name) for value, name in found.items()]


def sections(documented):
    pieces = re.split(r"^(\w[\w ]*)\n-{3,}\n", inspect.cleandoc(documented.__doc__ or ""), flags=re.M)
    return dict(zip(pieces[1::2], pieces[2::2], strict=True))


def names_in(section):
    headings = [line.partition(" :")[0] for line in section.splitlines() if line and not line.startswith(" ")]
    return set(re.findall(r"\w+", " ".join(headings)))


@pytest.mark.parametrize("function", public_callables())
def test_every_argument_and_the_result_are_described(function):
    assert function.__doc__
    signature = inspect.signature(function)
    found = sections(function)
    assert names_in(found.get("Parameters", "")) == set(signature.parameters) - {"self"}
    assert ("Returns" in found) == (signature.return_annotation is not None)


def test_each_cited_source_is_in_the_bibliography():
    documented = [param.values[0] for param in public_callables()]
    documented += [value for _, value in public_objects() if inspect.isclass(value)]
    cited = {line for each in documented for line in sections(each).get("References", "").splitlines() if line}
    assert "DeLong, DeLong and Clarke-Pearson (1988)." in cited
    assert sorted(cited - SOURCES) == []


def test_every_public_name_is_in_the_reference():
    listed = set(re.findall(r"^::: (\S+)", (ROOT / "docs/api.md").read_text("utf-8"), re.M))
    assert sorted(name for name, value in public_objects() if callable(value) and name not in listed) == []


def test_a_class_that_users_construct_describes_its_arguments():
    for kind in (
        aurocs.Censored,
        aurocs.Confusion,
        aurocs.ROCAccumulator,
        aurocs.MulticlassAccumulator,
        aurocs.MultilabelAccumulator,
    ):
        assert names_in(sections(kind)["Parameters"]) == {
            name for name in inspect.signature(kind).parameters if not name.startswith("_")
        }
