"""Reads a person's script into steps."""

import re
from collections import ChainMap
from contextlib import suppress
from itertools import islice, pairwise, product
from math import prod
from typing import Any, Literal

from pydantic import TypeAdapter

from ahmss_core.complaints import Keys, is_random
from ahmss_core.errors import InputError, unknown_name
from ahmss_core.formats.models.scenario_file import MAX_DURATION, one_word
from ahmss_core.formats.scenarios.steps import FOREVER, VARIABLE, Block, Command, Round, Step
from ahmss_core.formats.yaml_text.document import Document
from ahmss_core.formats.yaml_text.random_values import extremes, options

MAX_VARIANTS = 256  # of one command, since each is checked before anything runs
MAX_LABEL = 200
Kind = Literal["do", "repeat", "choose"]
KEYS: dict[Kind, tuple[str, ...]] = {
    "do": ("do", "id", "label", "on_fail", "at", "mix"),
    "repeat": ("repeat", "steps", "label", "on_fail"),
    "choose": ("choose", "label", "on_fail"),
}
INNER_KEYS = {"steps", "choose"}
_NUMBER_FIRST = re.compile(r"[-+]?\.?\d")


def read_script(document: Document, human: str) -> tuple[Step, ...]:
    given = document.data["humans"][human].get("script")
    return _Reader(document).steps(given, ("humans", human, "script"), "", looped=False) if given else ()


class _Reader:
    def __init__(self, document: Document) -> None:
        self._document, self._count, self._ids = document, 0, set[str]()
        self._loops: list[tuple[Round, ...]] = []
        """These are the rounds of each loop over lists that is around the step being read."""

    def steps(self, given: Any, keys: Keys, label: Any, *, looped: bool) -> tuple[Step, ...]:
        """Return the steps of a list, or of one step that stands for a list."""
        if not isinstance(given, list):
            return (self._step(given, keys, label, looped=looped),)
        if not given:
            raise self._document.error("this list of steps is empty", *keys)
        self._refuse_cut_at_commas(given, keys)
        return tuple(
            step
            for n, each in enumerate(given)
            for step in self.steps(each, (*keys, n), label, looped=looped)
        )

    def _step(self, given: Any, keys: Keys, label: Any, *, looped: bool) -> Step:
        where, listed = self._document.where(*keys), "choose"
        try:
            if is_random(given) and "choice" in given:
                given, listed = {"choose": options(given)}, "choice"
            elif not isinstance(given, dict) or is_random(given):
                given = {"do": given}
            kind = self._kind(given, keys)
            label, skips = given.get("label") or label, _skips(given.get("on_fail", "stop"))
            if any(len(each) > MAX_LABEL for each in _texts(label, "'label'")):
                raise ValueError(f"a label may have at most {MAX_LABEL} characters")
            if kind == "do":
                rounds = self._rounds_of(_texts(given["do"], "a command"))
                self._count += 1
                id, timing = self._id(given), _timing(given, is_outermost=not {*keys[3:]} & INNER_KEYS)
                return Command(given["do"], where, self._count, id, label, skips, looped, rounds, *timing)
            if kind == "repeat":
                rounds = _rounds(given["repeat"])
                times = _times(given | {"repeat": len(rounds)} if rounds else given)
                self._loops.append(rounds or ({},))
                body = self.steps(given["steps"], (*keys, "steps"), label, looped=True)
                self._loops.pop()
                return Block((body,), where, times, skips, rounds)
            if not (isinstance(found := given["choose"], list) and found):
                raise ValueError("'choose' takes a list of options. Each is a step, or a list of steps")
        except ValueError as error:
            raise InputError(str(error), where) from None
        self._refuse_cut_at_commas(found, (*keys, listed))
        ways = (self.steps(each, (*keys, listed, n), label, looped=looped) for n, each in enumerate(found))
        return Block(tuple(ways), where, skips=skips)

    def _rounds_of(self, texts: list[str]) -> tuple[Round, ...]:
        """Return each way in which the loops around a command fill in the variables of its texts."""
        used = {name for text in texts for name in VARIABLE.findall(text)}
        known = [name for rounds in self._loops for name in rounds[0]]
        for name, text in product(known, texts):
            if f"${{{name}}}" in text:
                raise ValueError(f"write ${name}, with no braces, in '{text}'")
        for name in sorted(used.difference(known)) if known else ():
            raise ValueError(unknown_name("list", name, known))
        loops = [rounds for rounds in self._loops if used & rounds[0].keys()]
        if len(texts) * prod(map(len, loops)) > MAX_VARIANTS:
            raise ValueError(f"a command may come out in at most {MAX_VARIANTS} ways. Use several loops")
        return tuple(dict(ChainMap(*map(dict, reversed(each)))) for each in product(*loops))

    def _kind(self, given: dict[str, Any], keys: Keys) -> Kind:
        kind = next((each for each in KEYS if each in given), None)
        if "at" in given and kind != "do":
            raise ValueError("'at' goes with one command, as in {at: 12.5, do: COMMAND}")
        if kind is None:
            problem = unknown_name("kind of step", next(iter(given), ""), KEYS)
            raise ValueError(
                f"{problem} Otherwise a command has no colon, unless the whole of it is in quotes"
            )
        for key in (key for key in given if key not in KEYS[kind]):
            raise self._document.error(unknown_name("key", key, KEYS[kind]), *keys, key)
        return kind

    def _id(self, given: dict[str, Any]) -> str:
        if (id := given.get("id")) is None:
            return ""
        if not isinstance(id, str) or one_word(id).isdecimal() or id in self._ids:
            raise ValueError(f"'{id}' cannot be this step's id: it is a number, or another step has it")
        self._ids.add(id)
        return id

    def _refuse_cut_at_commas(self, given: list[Any], keys: Keys) -> None:
        for index, (before, line) in enumerate(pairwise(given)):
            if (
                isinstance(before, str)
                and isinstance(line, str)
                and "=" in before
                and _NUMBER_FIRST.match(line)
            ):
                problem = f"inside [ ], YAML ends a command at a comma. Quote it: '{before},{line}'"
                raise self._document.error(problem, *keys, index)


def _texts(value: Any, what: str) -> list[str]:
    """Return each way that a text with random values may come out, taking both ends of each range."""
    found = list(islice(extremes(value), MAX_VARIANTS + 1))
    if len(found) > MAX_VARIANTS:
        raise ValueError(f"{what} may come out in at most {MAX_VARIANTS} ways. Use `choose` for more")
    if not all(isinstance(each, str) for each in found):
        raise ValueError(f"{what} should be a word or a line of text")
    return found


def _skips(on_fail: Any) -> bool:
    if on_fail not in ("skip", "stop"):
        raise ValueError(unknown_name("'on_fail'", on_fail, ("skip", "stop")))
    return bool(on_fail == "skip")


def _timing(given: dict[str, Any], *, is_outermost: bool) -> tuple[float | None, bool]:
    """Return a step's `at` and `mix`."""
    if "at" not in given:
        if "mix" in given:
            raise ValueError("'mix' needs 'at'. To mix commands from their start, join them with `while`")
        return None, False
    if not is_outermost:
        raise ValueError("a step with 'at' is outside the script's order, so not in a 'repeat' or a 'choose'")
    try:
        mixes = TypeAdapter(bool).validate_python(given.get("mix", False))
    except ValueError:
        raise ValueError(f"'mix' is yes or no, not '{given['mix']}'") from None
    with suppress(TypeError, ValueError):
        if 0 <= (seconds := float(given["at"])) <= MAX_DURATION:
            return seconds, mixes
    wanted = f"a number of seconds from 0 to {MAX_DURATION:,.0f}, such as 12.5"
    raise ValueError(f"a step's 'at' is {wanted}, not '{given['at'] or ''}'")


def _rounds(lists: Any) -> tuple[Round, ...]:
    """Return the rounds of `repeat: {NAME: [WORD, ...], ...}`, or none for a number of times."""
    if isinstance(lists, list) or lists == {}:
        raise ValueError("a list for 'repeat' needs a name, for the steps to use as $it: {it: [a, b]}")
    if not isinstance(lists, dict) or is_random(lists):
        return ()
    if "steps" in lists:
        raise ValueError("'steps' goes beside 'repeat', not inside it. Indent it as far as 'repeat'")
    for name, words in lists.items():
        if not VARIABLE.fullmatch(f"${name}"):
            raise ValueError(f"a list's name has only letters, digits and _, unlike '{name}'")
        if not (isinstance(words, list) and words and all(isinstance(each, str) for each in words)):
            raise ValueError(
                f"'{name}' should be a list of words, one for each round: {{{name}: [a, b]}}. "
                "A point is one word, in quotes: '1,2'"
            )
    if len({len(words) for words in lists.values()}) > 1:
        lengths = ", ".join(f"{name} has {len(words)}" for name, words in lists.items())
        raise ValueError(f"the lists of a 'repeat' must be equally long, but {lengths}")
    return tuple(dict(zip(lists, words, strict=True)) for words in zip(*lists.values(), strict=True))


def _times(given: dict[str, Any]) -> Any:
    times = str(given["repeat"]) if isinstance(given["repeat"], int) else given["repeat"]
    for each in islice(extremes(times, whole=True), MAX_VARIANTS):
        if not re.fullmatch(rf"[0-9]{{1,9}}|{FOREVER}", str(each)):
            raise ValueError(f"'repeat' is a whole number from 0 up, or {FOREVER}, not '{each}'")
    if not given.get("steps"):
        raise ValueError("'repeat' needs 'steps': a list of what to do each time")
    return times
