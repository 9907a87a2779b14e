"""A visitor without a browser: a websocket that asks for reruns, as the page would."""

import json
import time
from typing import Any

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

from cfui.lesson.lesson import Lesson
from cfui.methods.saving import to_token


class Visitor:
    def __init__(self, address: str, page: str, lesson: Lesson, seed: int = 0) -> None:
        self.address, self.page, self.lesson = address, page, lesson
        self.random = np.random.RandomState(seed)
        self.elements: dict[str, list[Any]] = {}
        self.errors: list[str] = []
        self.events = 0

    async def __aenter__(self) -> "Visitor":
        address: Any = self.address.replace("http", "ws") + "/_stcore/stream"
        protocols: Any = ["streamlit"]
        self.socket = await connect(address, subprotocols=protocols, max_size=None, proxy=None, open_timeout=60)
        await self.rerun()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.socket.close()

    async def rerun(self, *widgets: WidgetState) -> float:
        """Seconds from the request until the script has finished."""
        request = BackMsg()
        request.rerun_script.page_name = self.page
        request.rerun_script.query_string = "" if self.elements else f"lesson={to_token(self.lesson)}"
        request.rerun_script.widget_states.widgets.extend(widgets)
        self.elements, start = {}, time.perf_counter()
        await self.socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await self.socket.recv(decode=False))
            if message.WhichOneof("type") == "script_finished":
                self.errors += [error.message for error in self.elements.get("exception", [])]
                return time.perf_counter() - start
            if kind := message.delta.new_element.WhichOneof("type"):
                self.elements.setdefault(kind, []).append(getattr(message.delta.new_element, kind))

    def event(self, kind: str, **details: Any) -> WidgetState:
        """What the grid would send about a random cell."""
        bridge = next(each for each in self.elements["bidi_component"] if each.id.endswith("bridge"))
        ratings, self.events = self.lesson.ratings, self.events + 1
        row, column = (names[self.random.randint(len(names))] for names in (ratings.users, ratings.items))
        event = {"number": self.events, "type": kind, "grid": "ratings", "row": row, "column": column, **details}
        queue = {"session": json.loads(bridge.json or bridge.mixed.json)["session"], "events": [event]}
        return WidgetState(id=bridge.id, json_value=json.dumps({"queue": queue}))

    def button(self, key: str) -> WidgetState | None:
        found = (each for each in self.elements.get("button", []) if each.id.endswith(key))
        return next((WidgetState(id=each.id, trigger_value=True) for each in found), None)

    async def compare_again(self) -> None:
        """On the Compare page: run the comparison with a new seed, unless the last one is still running."""
        await self.rerun()
        if not self.elements.get("progress") and (run := self.button("run_comparison")):
            seed = next(each for each in self.elements["number_input"] if each.label == "Seed")
            await self.rerun(WidgetState(id=seed.id, double_value=self.random.randint(99_999)), run)

    async def click(self) -> float:
        """Edit, select, toggle or step, at random."""
        choices = [self.event("type", block=[[str(self.random.randint(1, 6))]]), self.event("select")]
        for radio in self.elements.get("radio", []):
            choices.append(
                WidgetState(id=radio.id, string_value=radio.options[self.random.randint(len(radio.options))])
            )
        choices += filter(None, map(self.button, ("step_back", "step_forward")))
        return await self.rerun(choices[self.random.randint(len(choices))])
