"""The reference's tables agree with the stock files and the source."""

import re
import runpy
from typing import get_args

from pages import ROOT, spans

from ahmss_core.errors import FailureCode
from ahmss_core.formats.models.human_file import HumanFile
from ahmss_core.formats.models.looks_entry import LooksEntry
from ahmss_core.formats.models.scenario_file import HumanEntry, ObjectEntry, ScenarioFile

REFERENCE = ROOT / "docs/reference"


def test_the_generated_tables_are_up_to_date():
    texts = runpy.run_path(str(ROOT / "docs/generate_tables.py"))["current_texts"]()
    stale = [page.name for page, text in texts.items() if text != page.read_text(encoding="utf-8")]
    assert not stale, "the stock files have changed. Run `make docs`"
    types = {path.stem for path in (ROOT / "config/objects").glob("*.yaml")}
    assert types <= set(spans(REFERENCE / "stock-types.md"))


def test_every_failure_code_has_a_cause_and_a_remedy():
    text = (REFERENCE / "failures.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| `(\w+)` \| [^|]+ \| [^|]+ \|$", text, re.MULTILINE)
    action = (ROOT / "src/ahmss_msgs/action/Perform.action").read_text(encoding="utf-8")
    in_ros = set(re.findall(r"^uint8 (\w+)=[1-9]", action, re.MULTILINE))
    assert set(get_args(FailureCode)) <= set(listed)
    assert {code.upper() for code in listed} == in_ros


def test_every_key_of_scenario_and_human_files_is_described():
    text = (REFERENCE / "scenarios.md").read_text(encoding="utf-8")
    for model in (ScenarioFile, HumanEntry, ObjectEntry, LooksEntry, HumanFile):
        assert not [key for key in model.model_fields if not re.search(rf"`{key}`|\b{key}:", text)]
