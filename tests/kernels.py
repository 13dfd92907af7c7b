"""Runs a test twice: with every kernel interpreted, and with every kernel compiled."""

import pytest

from webmine.text import jit


@pytest.fixture(scope="module", params=["interpreted", "compiled"])
def either_way(request):
    def interpreted(kernel, steps, *args):
        return kernel.interpret(*args)

    with pytest.MonkeyPatch.context() as patch:
        if request.param == "compiled":
            patch.setattr(jit, "PATIENCE", -1)
        else:
            patch.setattr(jit.Kernel, "__call__", interpreted)
        yield
