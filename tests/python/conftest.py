"""These tests run against the installed package. They note each C function that it calls."""

import importlib.machinery
import importlib.util
import sys
import types

import pytest

CALLED = set()


class Noted:
    def __init__(self, function):
        self.function = function

    def __call__(self, *arguments):
        CALLED.add(self.function.__name__)
        return self.function(*arguments)


def watch_the_extension():
    folders = importlib.util.find_spec("zoetrope").submodule_search_locations
    spec = importlib.machinery.PathFinder.find_spec("zoetrope._native", folders)
    native = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    members = {name: getattr(native.lib, name) for name in dir(native.lib)}
    native.lib = types.SimpleNamespace(
        **{
            name: Noted(member) if isinstance(member, types.BuiltinFunctionType) else member
            for name, member in members.items()
        }
    )


watch_the_extension()


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: "called" in item.fixturenames)


@pytest.fixture
def called(request):
    """The functions that all the other tests have called."""
    if request.config.option.keyword or any(".py" in word for word in request.config.args):
        pytest.skip("only some of the tests were run")
    return CALLED
