"""The dashboard under use: a class of thirty, a small file's way to the map, and a million rows.

    .venv/bin/python benchmarks/server.py [class] [drop] [million] [--against FOLDER]

Each starts a server of its own on loopback, and checks the answers as well as timing them.
FOLDER holds another checkout, named separatrix, whose server takes the same class in the same run.
"""

import argparse
import io
import json
import shutil
import statistics
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import sync_playwright

import separatrix
from separatrix.components.pages.learn.scenes import brief
from separatrix.core.base.wording import number
from separatrix.core.learn.recipe import ShapeRecipe
from separatrix.core.learn.solved import solve
from separatrix.core.measures.catalogue import PAPER

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from serving import running_server
from tab import parts
from visitor import Visitor

USERS, MOVES, PAUSE_SECONDS = 30, 10, 1.0
DROPS = 7


def table(rows, features, seed):
    rng = np.random.default_rng(seed)
    labels = rng.integers(0, 2, rows)
    values = rng.normal(size=(rows, features)) + labels[:, None] * 2 / features**0.5
    frame = pd.DataFrame(values).round(5).add_prefix("x").assign(label=np.array(["a", "b"])[labels])
    return frame.to_csv(index=False).encode()


def shown_values(page):
    """The twelve values as the overview prints them."""
    return [each["children"] for each in parts(page) if each.get("className") == "value"]


def measured(visitor, name, content):
    token = visitor.upload(name, content)
    *_, last = visitor.follow(visitor.visit(data=token).ticket)
    assert last["state"] == "done", last
    return visitor.visit(data=token).page


def timed(work, *arguments):
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


@contextmanager
def warm_server(**environment):
    with tempfile.TemporaryDirectory() as folder, running_server(folder, **environment) as server:
        measured(Visitor(server.url), "warm.csv", table(100, 3, 0))
        yield server


def student(url, seat):
    """Uploads a file of their own, then moves a slider once a second."""
    visitor, content = Visitor(url), table(500 + 20 * seat, 10, seat + 1)
    waited, page = timed(measured, visitor, f"seat-{seat}.csv", content)
    # The page with the map starts the assessment, which goes on after they have left for the playground.
    for each in parts(page):
        if each.get("id") == "assessing-request":
            visitor.launch("assessing", each["data"])
    moves = []
    for overlap in range(MOVES):
        params = {"shape": "moons", "overlap": 5 * overlap, "draw": seat}
        request = {"learn-request.data": {"path": "/learn", "params": params}}
        took, answer = timed(visitor.call, "learn-frame.data", request)
        moves.append((took, params, answer["response"]["learn-frame"]["data"]["texts"]))
        time.sleep(max(PAUSE_SECONDS - took, 0))
    return waited, content, page, moves


def is_right(content, page, moves):
    data = separatrix.read(io.BytesIO(content))
    expected = [number(value) for value in separatrix.measure(data.X, data.y).pairs.loc[0, list(PAPER)]]
    return shown_values(page) == expected and all(
        texts[name] == brief(solve(ShapeRecipe(**params)).values[name])
        for _, params, texts in moves
        for name in PAPER
    )


def class_on(**environment):
    with warm_server(**environment) as server, ThreadPoolExecutor(USERS) as pool:
        alone = student(server.url, USERS)
        together = list(pool.map(student, [server.url] * USERS, range(USERS)))
    waits, moves = [each[0] for each in together], [move[0] for each in together for move in each[3]]
    return together, {
        "Upload to map, alone, s": alone[0],
        f"Upload to map, median of {USERS}, s": statistics.median(waits),
        f"Upload to map, slowest of {USERS}, s": max(waits),
        "Slider move, alone, s": statistics.median(move[0] for move in alone[3]),
        f"Slider move, median among {USERS}, s": statistics.median(moves),
        f"Slider move, slowest among {USERS}, s": max(moves),
    }


def classroom(against):
    together, ours = class_on()
    print(f"Users with their own right results: {sum(is_right(*each[1:]) for each in together)} of {USERS}")
    other = class_on(PYTHONPATH=str(against))[1] if against else {}
    for what, figure in ours.items():
        beside = f" against {other[what]:.3f} ({figure / other[what]:.2f} ×)" if other else ""
        print(f"{what}: {figure:.3f}{beside}")


def drop():
    """In a real browser, against the time to draw the same page when nothing has to be measured."""
    with warm_server() as server, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()

        def until_marked(script, name):
            return page.evaluate(
                f"""async () => {{
                    const start = performance.now();
                    {script};
                    const legend = () => document.querySelector("#overview-map .legend")?.textContent ?? "";
                    while (!legend().endsWith({json.dumps(name)}))
                        await new Promise(go => setTimeout(go, 10));
                    return (performance.now() - start) / 1000;
                }}"""
            )

        page.goto(server.url)
        drops, redraws = [], []
        for at in range(DROPS):
            redraws.append(until_marked("separatrix.go({params: {data: null}})", "Iris"))
            page.wait_for_timeout(1500)
            file = f"new File([{json.dumps(table(569, 30, at).decode())}], '{at}.csv')"
            dropping = f"""const dataTransfer = new DataTransfer(); dataTransfer.items.add({file});
                dispatchEvent(new DragEvent("drop", {{dataTransfer}}))"""
            drops.append(until_marked(dropping, f"{at}.csv"))
            page.wait_for_timeout(1500)
    dropped, redrawn = statistics.median(drops), statistics.median(redraws[1:])
    print(
        f"Drop to highlighted map, 569 × 30: {dropped:.2f} s, "
        f"{dropped / redrawn:.1f} × a redraw ({redrawn:.2f} s)"
    )


def million():
    content, peak, finished = table(1_000_000, 20, 0), [0], threading.Event()

    def watch(server):
        while not finished.wait(0.1):
            with suppress(psutil.NoSuchProcess):
                family = [server, *server.children(recursive=True)]
                peak[0] = max(peak[0], sum(each.memory_info().rss for each in family))

    with warm_server() as server:
        threading.Thread(target=watch, args=(psutil.Process(server.process.pid),), daemon=True).start()
        took, page = timed(measured, Visitor(server.url), "million.csv", content)
        finished.set()
    assert "sample" in json.dumps(page)
    size = len(content)
    print(
        f"A million rows × 20 ({size / 1e6:.0f} MB): {took:.0f} s; at most {peak[0] / 1e9:.2f} GB "
        f"resident in the server and its jobs together ({peak[0] / size:.1f} × the file)"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*")
    parser.add_argument("--against", type=Path)
    arguments = parser.parse_args()
    benchmarks = {"class": lambda: classroom(arguments.against), "drop": drop, "million": million}
    for name in arguments.only or benchmarks:
        benchmarks[name]()
