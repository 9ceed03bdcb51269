"""No mark goes to the wrong person, and none is lost. For the full trial, set CLINREG_TERMS=1000."""

import os
import pprint
import shutil

from tests.people.classroom import Classroom
from tests.people.terms import Tally, Term

FIRST_SEED, TERMS = int(os.environ.get("CLINREG_FIRST_TERM", 0)), int(os.environ.get("CLINREG_TERMS", 12))


def test_random_terms(pristine, tmp_path, monkeypatch):
    tally = Tally()
    for seed in range(FIRST_SEED, FIRST_SEED + TERMS):
        term = Term(seed, Classroom(pristine, tmp_path / "term", monkeypatch), tally)
        try:
            term.play()
        except Exception as error:
            error.add_note(
                f"Term {seed}, {term.platform}, {term.style}:\n{pprint.pformat(term.log, width=200)}"
            )
            raise
        shutil.rmtree(tmp_path / "term")
    print(tally)
    # Holding everything would be safe, and of no use.
    assert tally.credited_unasked > tally.held_at_the_end > 0
