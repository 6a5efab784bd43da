from tests.acquire.fixtures import *  # noqa: F403
