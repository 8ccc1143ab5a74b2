"""The arguments and options that several commands have."""

from typing import Annotated

from typer import Argument, Option

Assignment = Annotated[str, Argument(metavar="ASSIGNMENT")]
OneOrAll = Annotated[str | None, Argument(metavar="[ASSIGNMENT]", help="All, if left out.")]
OneOrTerm = Annotated[str | None, Argument(metavar="[ASSIGNMENT]", help="The term, if left out.")]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="Of a table that is not Unicode, such as cp1250.")
]
Provisional = Annotated[bool, Option("--provisional", help="Include marks that are not final.")]
