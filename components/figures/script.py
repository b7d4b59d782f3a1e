"""The script that draws the figures, for the dashboard and the report."""

import json
import re
from collections.abc import Iterable, Iterator

from plotly.offline import get_plotlyjs

# What our figures use besides scatter, which is part of Plotly's core.
TRACE_TYPES = ("bar", "heatmap", "scattergl", "splom")
# As it loads, Plotly 5 fetches a style sheet for street maps from another site.
_OUTSIDE_STYLE = re.compile(r'"https://[^"]+/maplibre-gl\.css"')

# Since Plotly 6 the script is a list of modules, `var name=wrap(()=>{…});`, each of which runs when
# `name()` is first called. The first holds the version, and the last registers every type of trace.
_NAME = r"[\w$]+"
_FIRST = re.compile(rf'var {_NAME}=({_NAME})\({_NAME}=>\{{"use strict";{_NAME}\.version=')
_LAST = re.compile(
    rf"var (?P<plotly>{_NAME})=(?P<core>{_NAME})\(\);(?P<registering>(?P=plotly)\.register\(\[[\w$(),]+\]\));"
)
# ES modules have a wrapper of their own, and count as part of the module that stands before them.
_ES_WRAPPER = re.compile(rf"var ({_NAME})=\([\w,]+\)=>\(\)=>[^;]*(?:;try\{{return )?\w&&\(\w=\w\(\w=0\)\)")
_CALL = re.compile(rf"(?<![\w$])({_NAME})\(\)")
_TRACE = re.compile(r'moduleType:"trace",name:"(\w+)"')


def plotly_script() -> str:
    return _OUTSIDE_STYLE.sub('""', get_plotlyjs())


def lean_script(whole: str) -> str:
    """Plotly with only the modules that `TRACE_TYPES` need, or all of it if it is built in another way.

    No type is registered: `Plotly.traceModules[type]()` runs its modules, for `Plotly.register`.
    """
    first, es_wrapper = _FIRST.search(whole), _ES_WRAPPER.search(whole)
    if not (first and es_wrapper):
        return whole
    head, *modules = re.split(rf"(?=var {_NAME}={re.escape(first[1])}\()", whole)
    if not (last := _LAST.search(modules[-1])):
        return whole
    definition = re.compile(rf"[ ,]({_NAME})=(?:{re.escape(first[1])}|{re.escape(es_wrapper[1])})\(")
    places = {name: at for at, module in enumerate(modules) for name in definition.findall(module)}

    def needed_by(names: Iterable[str]) -> Iterator[int]:
        """Nearest first. Whatever looks like a module's call counts as one, so none can be missed."""
        queue = [places[name] for name in names if name in places]
        seen = set(queue)
        for at in queue:
            yield at
            called = dict.fromkeys(places[name] for name in _CALL.findall(modules[at]) if name in places)
            queue += [each for each in called if each not in seen]
            seen.update(called)

    def type_of(name: str) -> str | None:
        return next((found[1] for at in needed_by([name]) if (found := _TRACE.search(modules[at]))), None)

    entries = {type_of(name): name for name in reversed(_CALL.findall(last["registering"]))}
    if not set(TRACE_TYPES) <= set(entries):
        return whole
    kept = sorted(needed_by([last["core"], *(entries[each] for each in TRACE_TYPES)]))
    offered = ",".join(f"{json.dumps(each)}:{entries[each]}" for each in TRACE_TYPES)
    ending = modules[-1].replace(last["registering"], f"{last['plotly']}.traceModules={{{offered}}}")
    return "".join([head, *(modules[at] for at in kept), ending])
