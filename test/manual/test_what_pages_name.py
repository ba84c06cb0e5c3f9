"""Links, command lines, modules and tests that the manual names are real."""

import re
import shlex
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

import pytest
from pages import PAGES, ROOT, anchors, blocks, code_blocks, links, spans
from typer.main import get_command

import ahmss
from ahmss import graph
from ahmss.cli.app import app

AHMSS = get_command(app)
SOURCES, TEXTS = ("src", "config", "examples", "benchmarks"), (".py", ".yaml", ".xml", ".msg", ".srv")
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def targets(page):
    for link in links(page):
        if "://" not in link:
            name, _, anchor = link.partition("#")
            yield (page.parent / name).resolve() if name else page, anchor


def typed(page):
    """The shell's lines: all of a block, or in a transcript what follows the prompt."""
    lines = [
        line
        for block in blocks(page, "sh", "text")
        for line in re.sub(r"\\\n|\n +(?=\[)", " ", block).splitlines()
    ]
    transcript = "".join(blocks(page, "console")).replace("\\\n", "")
    return lines + re.findall(r"^\$ (.*)", transcript, re.MULTILINE)


def arguments_of(program, lines):
    for line in lines:
        if found := re.search(rf"(?:^|/|\| ){program}( .*?)(?: +[#>] .*)?$", line):
            yield shlex.split(found[1])


def options_of(command):
    own = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
    return own.union({"--help"}, *map(options_of, getattr(command, "commands", {}).values()))


def options_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


def command_for(words):
    command = AHMSS
    while words and hasattr(command, "commands") and words[0] not in ("...", "--help"):
        command, words = command.commands[words[0]], words[1:]
    return command, words


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in targets(page):
        assert path.exists()
        assert not anchor or anchor in anchors(path), f"{path.name}#{anchor}"


def test_pages_that_the_source_names_exist():
    files = (each for folder in SOURCES for each in (ROOT / folder).rglob("*") if each.suffix in TEXTS)
    texts = (each.read_text(encoding="utf-8") for each in (ROOT / "Makefile", *files))
    named = {name for text in texts for name in re.findall(r"docs/[\w/-]+\.md", text)}
    assert named and not [name for name in named if not (ROOT / name).exists()]


def test_every_page_and_picture_is_linked_from_another():
    linked = {path for page in PAGES for path, _ in targets(page) if path != page}
    assert {*PAGES[1:], *(ROOT / "docs/images").iterdir()} <= linked


@every_page
def test_command_lines_parse(page):
    for words in arguments_of("ahmss", typed(page)):
        command, rest = command_for(words)
        assert options_in(" ".join(rest)) <= options_of(command), words
        if not any(word.startswith("[") for word in rest):  # which would make it a synopsis
            command.make_context("ahmss", rest)


@every_page
def test_commands_and_options_in_the_text_exist(page):
    for words in arguments_of("ahmss", spans(page)):
        command, rest = command_for(words)
        assert options_in(" ".join(rest)) <= options_of(command), words
    known = options_of(AHMSS).union(*(options_in(text) for _, text in scripts_run_in(page)))
    motions = AHMSS.commands["motions"].commands
    for span in spans(page):
        if span.startswith("--") or span.partition(" ")[0] in motions:
            assert options_in(span) <= known, span


def scripts_run_in(page):
    saved = {each.file_name: each.text for each in code_blocks(page)}
    for name, *rest in arguments_of("python", [*typed(page), *spans(page)]):
        if name.endswith(".py"):
            yield " ".join(rest), saved.get(name) or (ROOT / name).read_text(encoding="utf-8")


@every_page
def test_scripts_exist_and_have_their_options(page):
    for arguments, source in scripts_run_in(page):
        assert options_in(arguments) <= options_in(source) | {"--json"}, arguments


@every_page
def test_launch_arguments_are_accepted(page):
    for words in arguments_of("ros2 launch ahmss scenario.launch.py", [*typed(page), *spans(page)]):
        assert graph.describe(dict(word.split(":=") for word in words), {})


def is_module(name):
    """Found on disk, since a node's module cannot be imported without ROS."""
    package, *below = name.split(".")
    path = Path(find_spec(package).submodule_search_locations[0], *below)
    return path.is_dir() or path.with_suffix(".py").is_file()


def test_each_feature_of_the_papers_has_a_module_and_a_test():
    papers = (ROOT / "docs/papers.md").read_text(encoding="utf-8").split("\n## ")[1:]
    tables = [re.findall(r"^\| (.+) \| (.+) \| (.+) \|$", paper, re.MULTILINE)[1:] for paper in papers]
    assert len(tables) == 5 and all(tables)
    for feature, *cells in chain(*tables):
        modules, tests = (re.findall("`(.+?)`", cell) for cell in cells)
        assert modules and tests, feature
        assert all(map(is_module, modules)), modules
        for file, _, name in (each.partition("::") for each in tests):
            assert f"def {name or 'test_'}" in (ROOT / "test" / file).read_text(encoding="utf-8"), name


def test_what_the_text_calls_after_import_ahmss_is_there():
    text = "\n".join(span for page in PAGES for span in spans(page))
    for name in set(re.findall(r"^ahmss\.(\w+)(?:\.\w+|\()", text, re.MULTILINE)):
        assert ahmss.__getattr__(name)  # and not by the luck of an earlier import
