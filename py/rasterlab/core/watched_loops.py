"""Runs source code whose loops can be stopped from outside, with no thread or signal."""

import ast
from collections.abc import Callable
from typing import Any

_WATCHER = "__each_round__"


def execute(text: str, filename: str, names: dict[str, Any], watcher: Callable[[], bool]) -> None:
    """`exec`, where each round of a loop or comprehension calls `watcher`: it raises or is true."""
    tree = ast.parse(text, filename)
    for node in list(ast.walk(tree)):
        call = ast.Call(ast.Name(_WATCHER, ast.Load()), [], [])
        if isinstance(node, ast.While | ast.For):
            node.body.insert(0, ast.Expr(call))
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, call)
    names[_WATCHER] = watcher
    exec(compile(ast.fix_missing_locations(tree), filename, "exec"), names)
