"""Fills the template. Everything is escaped, except the formulas that `Typesetter` has drawn."""

from collections import Counter
from collections.abc import Mapping
from importlib.resources import files

import jinja2

from pacverify.ledger import KINDS, Ledger, counts, false_alarm, grade, kind_of, shortfalls
from pacverify.report import plots
from pacverify.report.measurements import Measurements
from pacverify.report.typeset import Typesetter
from theory import Statement, statements


def page(ledger: Ledger, measured: Measurements, known: Mapping[str, Statement]) -> str:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = environment.from_string(files(__package__).joinpath("page.html").read_text(encoding="utf-8"))
    claims = ledger["claims"]
    text = template.render(
        ledger=ledger,
        false_alarm=false_alarm(ledger),
        statuses=Counter(claim["status"] for claim in claims),
        known=known,
        not_run=len(known.keys() - {claim["id"] for claim in claims}),
        errata=[known[claim["id"]] for claim in claims if claim["id"] in known and known[claim["id"]].erratum],
        built_in={statement.id for statement in statements()},
        shortfalls=shortfalls(ledger),
        kinds=KINDS,
        counts=counts,
        grade=grade,
        kind_of=kind_of,
        measured=measured,
        plots=plots,
        math=Typesetter(),
    )
    return text.encode(errors="backslashreplace").decode()  # a message may hold lone surrogates
