"""What one step of a playground slider costs the server, against the twelve measures alone.

python benchmarks/playground.py
"""

import json
import time
from dataclasses import asdict, replace
from statistics import median

from separatrix.components.pages.learn import playground
from separatrix.core.base.params import Params
from separatrix.core.data.problem import problem_from
from separatrix.core.geometry.geometry import Geometry
from separatrix.core.learn.recipe import ShapeRecipe
from separatrix.core.learn.solved import solve
from separatrix.core.measures.catalogue import PAPER
from separatrix.core.measures.compute import compute

CASES = {
    "200 rows, N1": (ShapeRecipe(), "N1"),
    "600 rows, N1": (ShapeRecipe(rows=600), "N1"),
    "600 rows, 22 features, T1": (ShapeRecipe(rows=600, extra=20), "T1"),
}


def step(recipe, shown):
    """Processor seconds for the measures and for the whole answer, and the answer's bytes."""
    sample = recipe.sample()
    solve.cache_clear()
    started = time.process_time()
    compute(Geometry(problem_from(*sample)), PAPER)
    measured = time.process_time()
    frame = playground.frame(Params(asdict(recipe) | {"show": shown}))
    answer = json.dumps(vars(frame), separators=(",", ":"))
    return measured - started, time.process_time() - measured, len(answer)


def main():
    print(
        "| Problem and drawing | Measures, ms | Whole step, ms | Ratio | Answer, kB |\n|---|---|---|---|---|"
    )
    for name, (recipe, shown) in CASES.items():
        steps = [step(replace(recipe, overlap=overlap), shown) for overlap in range(101)]
        measures, whole, size = map(median, zip(*steps, strict=True))
        figures = (1000 * measures, 1000 * whole, whole / measures, size / 1000)
        print(f"| {name} |", *(f"{figure:.1f} |" for figure in figures))


if __name__ == "__main__":
    main()
