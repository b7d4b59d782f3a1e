"""A browser's tab without the browser. It calls the real app's callbacks, and keeps the address and history.

Jobs run in this process. What assets/address.js and upload.js do is repeated here; tests/browser covers them.
"""

import html
import json
import re

from plotly.io.json import to_json_plotly

from separatrix.app import create_app


def parts(tree):
    """The props of every component in a drawn page."""
    if isinstance(tree, list):
        for each in tree:
            yield from parts(each)
    elif isinstance(tree, dict) and "props" in tree:
        yield tree["props"]
        yield from parts(tree["props"].get("children"))


def words(tree):
    if isinstance(tree, list):
        return "".join(map(words, tree))
    if isinstance(tree, dict):
        return words(tree.get("props", tree).get("children"))
    return "" if tree is None else str(tree)


def table_in(tree):
    """The text of each cell, by row."""
    rows = (each["children"] for each in parts(tree) if isinstance(each.get("children"), list))
    return [list(map(words, row)) for row in rows if row and all(_is_cell(cell) for cell in row)]


def _is_cell(node):
    return isinstance(node, dict) and node.get("type") in ("Td", "Th")


def _key(name):
    return name if isinstance(name, str) else json.dumps(name, sort_keys=True, separators=(",", ":"))


class Tab:
    def __init__(self, queue):
        self.queue, self.client = queue, create_app(queue).server.test_client()
        index = self.client.get("/").text
        self.settings = {name: html.unescape(text) for name, text in re.findall(r'data-(\S+)="(.*?)"', index)}
        listed = self.client.get("/_dash-dependencies").json
        self.callbacks = [each for each in listed if not each["clientside_function"]]
        self.history = [{"path": "/", "params": {}}]

    @property
    def params(self):
        return self.history[-1]["params"]

    def __getitem__(self, name):
        return self.props[name]

    def __contains__(self, name):
        return name in self.props

    def text(self, name="page"):
        return words(self[name])

    @property
    def carried(self):
        """The parameters that go along to another page."""
        names = self.settings["workspace"].split(",")
        return {name: value for name, value in self.params.items() if name in names}

    def go(self, path=None, **params):
        kept = self.carried if path else self.params
        self.history.append({"path": path or self.history[-1]["path"], "params": kept})
        self.remember(**params)
        self.reload()

    def remember(self, **params):
        merged = (self.params | params).items()
        self.history[-1]["params"] = {name: str(value) for name, value in merged if value not in (None, "")}

    def back(self):
        self.history.pop()
        self.reload()

    def reload(self):
        self.props = {}
        self.set("visit", "data", json.loads(json.dumps(self.history[-1])))
        self.remember(**self["address"]["data"].get("mend", {}))
        if "compare-t" in self:
            self.set_rule()

    def upload(self, name, content):
        token = self.client.post("/upload", query_string={"name": name}, data=content).json["token"]
        of_page = json.loads(self.settings["of-reading"]).get(self.history[-1]["path"], [])
        dropped = dict.fromkeys(["focus", *self.settings["of-file"].split(","), *of_page])
        self.go(**dropped, data=",".join(filter(None, [self.params.get("data"), token])))

    def follow(self, text, within="page"):
        links = [each for each in parts(self[within]["children"]) if "data-go" in each]
        found = next(json.loads(each["data-go"]) for each in links if words(each).endswith(text))
        self.go(found["path"], **found["params"])

    def set_rule(self, **values):
        """Sets some of Compare's live controls, which all write to the address."""
        for name, value in values.items():
            self[f"compare-{name}"]["value"] = value
        self.set("compare-t", "value", self["compare-t"]["value"])
        live = {f"compare_{name}": self[f"compare-{name}"]["value"] for name in ("t", "limit")}
        self.remember(**live, costs=self["compare-costs"]["data"], t=None, limit=None, compared=1)

    def edit_cost(self, true, predicted, cost):
        change = {"rowId": str(true), "colId": f"c{predicted}", "value": cost}
        self.set("compare-matrix", "cellValueChanged", [change])
        self.set_rule()

    def brush(self, positions):
        self.set("why-brushed", "data", positions)
        self.remember(**self["why-brush-name"]["data"])

    def waiting(self, panels=("measuring", "data-reading", "compare", "why", "why-change")):
        """The tickets of the jobs that the page asks for, by panel."""
        tickets = {name: self.props.get(f"{name}-request", {}).get("data") for name in panels}
        return {name: ticket for name, ticket in tickets.items() if ticket}

    def settle(self):
        while tickets := self.waiting():
            for ticket in tickets.values():
                self.queue.run_here(self.queue._job(ticket))
            self.reload()

    def download(self, ending):
        """What the Overview's button gives under the current address, or None if it refuses."""
        here = self.props
        self.props = {"address": {"data": {"path": "/", "params": self.carried}}}
        self.click({"download": ending})
        answer, self.props = self.props, here | {"message": self.props.get("message", {})}
        return answer.get("overview-file", {}).get("data", {}).get("content")

    def click(self, name):
        self.set(name, "n_clicks", 1)

    def set(self, name, prop, value):
        """Changes a property, and applies the answer of the first callback that it triggers."""
        self.props.setdefault(_key(name), {"id": name})[prop] = value
        callback = next(
            each
            for each in self.callbacks
            if any(at["property"] == prop and _matches(at["id"], name) for at in each["inputs"])
        )
        outputs = [
            dict(zip(("id", "property"), each.rsplit(".", 1), strict=True))
            for each in ([] if callback["no_output"] else callback["output"].strip(".").split("..."))
        ]
        body = {part: list(map(self._filled, callback[part])) for part in ("inputs", "state")} | {
            "output": callback["output"],
            "outputs": outputs if callback["output"].startswith("..") or not outputs else outputs[0],
            "changedPropIds": [f"{_key(name)}.{prop}"],
        }
        response = self.client.post(
            "/_dash-update-component", data=to_json_plotly(body), content_type="application/json"
        )
        assert response.status_code in (200, 204), response.text
        answer = response.json if response.data else {}
        changes = answer.get("response", {}) | answer.get("sideUpdate", {})
        for changed, props in changes.items():
            self.props.setdefault(changed, {}).update(props)
            self.props |= {_key(each["id"]): each for each in parts(props.get("children")) if "id" in each}
        if "navigate" in changes:
            self.go(changes["navigate"]["data"]["path"], **changes["navigate"]["data"]["params"])

    def _filled(self, wanted):
        prop = wanted["property"]
        if not wanted["id"].startswith("{"):
            return wanted | {"value": self.props.get(wanted["id"], {}).get(prop)}
        found = [each for each in self.props.values() if _matches(wanted["id"], each.get("id"))]
        return [{"id": each["id"], "property": prop, "value": each.get(prop)} for each in found]


def _matches(pattern, name):
    if not (pattern.startswith("{") and isinstance(name, dict)):
        return pattern == name
    wanted = json.loads(pattern)
    return wanted.keys() == name.keys() and all(wanted[at] in (["ALL"], name[at]) for at in name)
