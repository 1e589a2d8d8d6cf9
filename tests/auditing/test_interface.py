import json
import re

import pytest
from typer.testing import CliRunner

import evoref
from evoref import EvorefError
from evoref.cli import app
from evoref.reporting.audit_page import as_html
from evoref.testing import assert_conforms
from tests.auditing import plain


def run(*arguments):
    return CliRunner().invoke(app, ["audit", *arguments], catch_exceptions=False)


def test_an_audit_repeats_exactly_in_a_worker_or_here():
    apart = evoref.audit(plain.gwo_batch, "gwo", 3, progress=False)
    here = evoref.audit(plain.gwo_batch, "gwo", 3, isolate=False, progress=False)
    assert apart.to_dict() == here.to_dict()


def test_a_bare_claim_has_the_defaults_and_the_audit_says_what_to_claim():
    audit = evoref.audit("de(f=0.7, bounds=none)", "de", progress=False)
    assert (audit.observed["f"], audit.observed["bounds"]) == (0.7, "none")
    assert audit.behaves_as == "de(f=0.7, bounds=none)"
    assert evoref.audit("de(f=0.7, bounds=none)", audit.behaves_as).verdict == "conforms"


def test_exit_codes_and_formats(tmp_path):
    assert run("gwo", "--as", "gwo").exit_code == 0
    result = run("gwo-like-niapy", "--as", "gwo", "--format", "json", "--out", str(tmp_path))
    assert result.exit_code == 1
    data = json.loads(result.stdout)
    assert data["observed"]["schedule"] == "spent"
    assert data["nearest_presets"] == ["gwo-like-niapy"]
    assert json.loads((tmp_path / "audit.json").read_text()) == data
    assert (tmp_path / "audit.html").read_text("utf-8").count("<img") == 3
    stopped = run("de(generations=1)", "--as", "de")
    assert stopped.exit_code == 3
    assert "lost their grip" in stopped.stdout


def test_a_users_text_stays_text():
    def failing(task):
        raise ValueError("<script>alert(1)</script> $x^$")

    failing.__name__ = "a<b>c"
    page = as_html(evoref.audit(failing, isolate=False, progress=False))
    assert not re.search("<script|a<b>c", page)
    assert "&lt;script&gt;" in page


def test_assert_conforms():
    assert assert_conforms("gwo", "gwo").verdict == "conforms"
    with pytest.raises(AssertionError, match="leaders: expected overwrite, observed demote"):
        assert_conforms("gwo(leaders=demote)", "gwo")
    assert assert_conforms("gwo(leaders=demote)", "gwo", allow=["leaders"]).findings
    with pytest.raises(AssertionError, match="inconclusive"):
        assert_conforms("de(generations=1)", "de")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"claims": "lshade"}, "Claim abc, cmaes, de, ga, gwo, pso"),
        ({"claims": "de(g=1)"}, "Unknown parameter"),
        ({"claims": 3}, "Expected a name"),
        ({"seed": -1}, "The seed must be"),
        ({"timeout": 0}, "timeout must be"),
    ],
)
def test_mistakes_name_their_cause(arguments, message):
    with pytest.raises(EvorefError, match=message):
        evoref.audit("de", **arguments)


@pytest.mark.parametrize("optimizer", ["ears/de", "exec:no-such-program"])
def test_what_is_not_set_up_says_so_as_in_a_study(optimizer, monkeypatch, tmp_path):
    monkeypatch.setenv("EVOREF_CACHE", str(tmp_path))
    with pytest.raises(EvorefError) as in_a_study:
        evoref.run(optimizer, "ravber2025/f1", runs=1, budget=100)
    with pytest.raises(type(in_a_study.value)) as in_an_audit:
        evoref.audit(optimizer, "de")
    assert str(in_an_audit.value) == str(in_a_study.value)
