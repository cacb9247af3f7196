"""What the contracts in .importlinter can't say about the package."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

import rasterlab

PACKAGE = Path(rasterlab.__file__).parent


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for file in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(f"{file.relative_to(PACKAGE)}:{node.lineno}")
    assert "Mesh" in homes
    assert {name: places for name, places in homes.items() if len(places) > 1} == {}


def test_no_cycle_runs_through_the_init_file_of_a_package():
    graph = grimp.build_graph("rasterlab", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(TopologicalSorter(imports).static_order())  # raises an error that lists a cycle
    assert order.index("rasterlab.vec") < order.index("rasterlab")
