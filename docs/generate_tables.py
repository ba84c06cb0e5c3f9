"""Write the manual's tables of stock types and of actions from the stock files. `make docs` runs this.

A page has a table between the lines `<!-- generated: NAME -->` and `<!-- end -->`.
"""

import re
from pathlib import Path

from ahmss.cli.listing import with_defaults
from ahmss.quality.trials.placement import stock

PAGES = [Path(__file__).parent / "reference" / name for name in ("actions.md", "stock-types.md")]
MARKED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
TIMES = "\N{MULTIPLICATION SIGN}"
# Where several types afford an action, its row shows the first of these that does.
EXAMPLES = ("floor", "door", "chair", "tv", "table", "cup")
# The page of types explains this word, which stands for these actions.
PORTABLE = ("pick_up", "put_down", "drop", "change_hands", "hand_over")


def table(header, rows):
    lines = [f"| {' | '.join(row)} |".replace("  ", " ") for row in [header, *rows]]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:], ""])


def code(names):
    return ", ".join(f"`{name}`" for name in names)


def type_row(type_, file, offers):
    parameters = []
    for name, each in type_.header.parameters.items():
        numbers = each.default if isinstance(each.default, list) else [each.default or "required"]
        parameters.append(f"`{name}` ({(TIMES if name == 'size' else ', ').join(numbers)})")
    actions = [offer.action for offer in offers]
    if set(PORTABLE) <= set(actions):
        afforded = f"portable, {code(each for each in actions if each not in PORTABLE)}".rstrip(", ")
    else:
        afforded = code(actions)
    return f"`{type_.name}`", ", ".join(parameters), code(file.state if file else ()), afforded


def action_row(offer):
    words = [offer.action] if offer.object == "floor" else [offer.action, offer.object]
    for name, each in offer.parameters.items():
        value = r"\|".join(each.choices) if each.default is None else f"{each.default:g}"
        words.append(f"{name}={value}" if each.required else f"[{name}={value}]")
    return f"`{' '.join(words)}`", offer.help


def tables():
    database, types, forms = stock(), {}, {}
    for name in dict.fromkeys([*EXAMPLES, *database.names]):
        file, offers = with_defaults(database.named(name)) or (None, [])
        types[name] = type_row(database.named(name), file, offers)
        for offer in offers:
            required = (key for key, each in offer.parameters.items() if each.required)
            forms.setdefault((offer.action, name == "floor", *required), offer)
    del types["floor"]
    own = [action_row(offer) for offer in forms.values() if offer.object == "floor"]
    afforded = [action_row(offer) for offer in forms.values() if offer.object != "floor"]
    return {
        "types": table(("Type", "Parameters (default)", "States", "Actions"), map(types.get, sorted(types))),
        "own": table(("Command", "Meaning"), sorted(own)),
        "afforded": table(("Command", "Meaning"), sorted(afforded)),
    }


def current_texts():
    """Return the text that each page should have."""
    made = tables()
    return {
        page: MARKED.sub(lambda found: found[1] + made[found[2]] + found[3], page.read_text(encoding="utf-8"))
        for page in PAGES
    }


if __name__ == "__main__":
    for page, text in current_texts().items():
        page.write_text(text, encoding="utf-8")
