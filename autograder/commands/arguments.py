"""The arguments and options that several commands have."""

from typing import Annotated

from typer import Argument, Option

Assignment = Annotated[str, Argument(metavar="ASSIGNMENT")]
OneOrAll = Annotated[str | None, Argument(metavar="[ASSIGNMENT]", help="All, if left out.")]
OneOrTerm = Annotated[str | None, Argument(metavar="[ASSIGNMENT]", help="The term, if left out.")]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="Of a table that is not Unicode, such as cp1250.")
]
AsJson = Annotated[bool, Option("--json", help="Print the marks as JSON.")]
Jobs = Annotated[
    int | None, Option(min=1, help="How many submissions to grade at once. By default, one a core.")
]
Yes = Annotated[bool, Option("--yes", help="Send. Without it, only show what would go.")]
Provisional = Annotated[bool, Option("--provisional", help="Include marks that are not final.")]
