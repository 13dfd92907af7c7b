import signal

import pytest
from click.testing import CliRunner
from hypothesis import settings

from webmine.cli import main

pytest_plugins = ["made_up_text", "services"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell starts background jobs deaf to Ctrl-C.


@pytest.fixture(scope="session")
def cli():
    """Run a command as a user would; a traceback fails the test."""

    def invoke(*args, input=None, env=None):
        return CliRunner().invoke(main, [str(arg) for arg in args], input=input, env=env, catch_exceptions=False)

    return invoke
