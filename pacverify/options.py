"""Options that several commands share."""

from enum import StrEnum
from typing import Annotated

import typer


class ProfileName(StrEnum):
    quick = "quick"
    default = "default"
    deep = "deep"


Profile = Annotated[ProfileName, typer.Option(help="How hard to search.")]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="The same seed gives the same verdicts.")]
