"""Knowledge lives in objects, so main's code names no action, object type or algorithm."""

import ast
import re
from pathlib import Path

import ahmss
import ahmss_main
from ahmss.paths import CONFIG
from ahmss_core.contracts.algorithm import installed_algorithms


def words_in(source):
    """Of the strings that the code uses, and of the constants that it imports."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
            yield from re.findall(r"\w+", node.value)
        elif isinstance(node, ast.alias) and node.name.isupper():
            yield node.name.lower()


def test_main_names_no_stock_action_object_type_or_algorithm():
    types = {path.stem for path in (CONFIG / "objects").glob("*.yaml")}
    stock = types | {offer.action for offer in ahmss.actions("room")} | set(installed_algorithms())
    assert set(words_in('from x import FLOOR\n"the door"\nf(f"{a} walk")')) & stock == {"floor", "walk"}
    for path in Path(ahmss_main.__file__).parent.rglob("*.py"):
        assert not set(words_in(path.read_text(encoding="utf-8"))) & stock, path.name
