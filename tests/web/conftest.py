import http.client
import json
import threading
import time
from contextlib import ExitStack

import chess
import pytest
from msgspec.structs import replace

from boardctl import config
from boardctl.mock import MockBoard
from boardctl.mock.demo import DemoLoop
from boardctl.web import server
from boardctl.web.devices import Devices


class SteppedLoop(DemoLoop):
    """The demo's loop with its clock stopped: time passes only when the test says so."""

    def now_ms(self):
        return super().now_ms() if self.playing else self.board.ms

    def _seconds_to_wait(self):
        return super()._seconds_to_wait() if self.playing else 60


class Site:
    """A real server on loopback. Under `listen="network"` it keeps the network's rules, but not its socket."""

    def __init__(self, stack, data, port=0, **web):
        board_config = replace(config.reference(), web=config.WebConfig(**web))
        self.data, self.devices, self.token = data, Devices(data), None
        self.board = stack.enter_context(MockBoard(data, board_config))
        self.loop = SteppedLoop(self.board)
        listener = server.listen(config.WebConfig(port=port))
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/"
        thread = threading.Thread(target=self.loop.run)
        thread.start()
        stack.callback(thread.join)
        stack.callback(self.loop.stop)
        stack.enter_context(server.serving(self.loop, board_config, listener))

    def on_board(self, action):
        return self.loop.call(lambda: action(self.board)).result(30)

    def play(self, moves):
        def play(board):
            board.play(moves)
            self.loop.pieces = board.game.tracker.line.position.pieces()

        self.on_board(play)

    def wait(self, ms):
        self.on_board(lambda board: board.wait(ms))

    def set_up(self):
        self.on_board(lambda board: board.set_up())
        self.loop.pieces = chess.Board().piece_map()

    def pair(self, role):
        return self.devices.pair(f"a {role}", role)

    def ask(self, method, path, body=None, *, token=None, **headers):
        """The status, and the JSON or text."""
        if token := token or self.token:
            headers["Authorization"] = f"Bearer {token}"
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        try:
            connection.request(
                method, path, body if isinstance(body, bytes) or body is None else json.dumps(body), headers
            )
            self.response = connection.getresponse()
            text = self.response.read().decode()
        finally:
            connection.close()
        return self.response.status, json.loads(text) if "json" in self.response.headers.get(
            "Content-Type", ""
        ) else text

    def get(self, path, **options):
        status, answer = self.ask("GET", path, **options)
        assert status == 200, answer
        return answer

    def say(self, do, token=None, **fields):
        return self.ask("POST", "/api/command", {"do": do, **fields}, token=token)[0]

    def until(self, condition):
        deadline = time.monotonic() + 30
        while not self.on_board(condition):
            assert time.monotonic() < deadline
            time.sleep(0.005)


@pytest.fixture
def make_site(tmp_path):
    """A second call restarts the board."""
    with ExitStack() as stack:

        def make(**options):
            stack.close()
            return Site(stack, tmp_path / "data", **options)

        yield make


@pytest.fixture
def site(make_site):
    return make_site()
