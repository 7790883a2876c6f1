"""Fills a template. Everything is escaped, except the formulas that `Typesetter` has drawn."""

import jinja2

from pacverify.report.typeset import Typesetter


def filled(template: str, title: str, **values: object) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("pacverify.report", ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    text = environment.get_template(template).render(title=title, math=Typesetter(), **values)
    return text.encode(errors="backslashreplace").decode()  # a message may hold lone surrogates
