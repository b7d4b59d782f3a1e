"""Makes the requests that a browser on the dashboard makes, without the browser."""

import json
import re
from typing import Any, NamedTuple

import requests

TIMEOUT_SECONDS = 300


class Visit(NamedTuple):
    ticket: str | None
    page: Any


class Visitor:
    def __init__(self, url):
        self.url = url
        self.session = requests.Session()
        self.session.trust_env = False
        config = re.search(r'id="_dash-config"[^>]*>(.*?)</script>', self._request("GET", "").text, re.DOTALL)
        self.page_load = {"endId": json.loads(config[1])["end_id"]}
        self.callbacks = self._request("GET", "_dash-dependencies").json()

    def upload(self, name, content):
        return self._request("POST", "upload", params={"name": name}, data=content).json()["token"]

    def visit(self, path="/", **params):
        drawn = self.call("page.children", {"visit.data": {"path": path, "params": params}})["response"]
        return Visit(drawn.get("measuring-request", {}).get("data"), drawn["page"]["children"])

    def launch(self, panel, ticket, again=False):
        """Starts a panel's job. Returns the values and the handles with which to ask after it."""
        launch = {f"{panel}-launch.data": {"ticket": ticket, "again": again}}
        return launch, self.call(f"{panel}-outcome.data", launch)

    def follow(self, ticket, again=False):
        """Starts the measuring job, and yields each report on it up to the last."""
        launch, handles = self.launch("measuring", ticket, again)
        while True:
            answer = self.call(
                "measuring-outcome.data", launch, cacheKey=handles["cacheKey"], job=handles["job"]
            )
            yield answer["progress"]["measuring-progress.data"]
            if "response" in answer:
                return

    def call(self, output, values, **handles):
        """Calls the callback that has this output. `values` are by "id.property"; others are None."""
        callback = next(each for each in self.callbacks if output in each["output"].strip(".").split("..."))

        def filled(part):
            return [
                each | {"value": values.get(f"{each['id']}.{each['property']}")} for each in callback[part]
            ]

        outputs = [
            dict(zip(("id", "property"), name.rsplit(".", 1), strict=True))
            for name in callback["output"].strip(".").split("...")
        ]
        body = {
            "output": callback["output"],
            "outputs": outputs if callback["output"].startswith("..") else outputs[0],
            "inputs": filled("inputs"),
            "state": filled("state"),
            "changedPropIds": list(values)[:1],
        }
        return self._request(
            "POST", "_dash-update-component", params=self.page_load | handles, json=body
        ).json()

    def _request(self, method, path, **options):
        response = self.session.request(method, self.url + path, timeout=TIMEOUT_SECONDS, **options)
        response.raise_for_status()
        return response
