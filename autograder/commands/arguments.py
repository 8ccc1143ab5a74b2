"""The arguments and options that several commands have."""

from typing import Annotated

from typer import Argument, Option

Assignment = Annotated[str, Argument(metavar="ASSIGNMENT", help="The assignment's name.")]
OneOrAll = Annotated[
    str | None, Argument(metavar="[ASSIGNMENT]", help="By default, every assignment.")
]
OneOrTerm = Annotated[
    str | None, Argument(metavar="[ASSIGNMENT]", help="By default, the whole term.")
]
Encoding = Annotated[
    str | None,
    Option(metavar="NAME", help="The file's encoding if it is not Unicode, such as cp1250."),
]
AsJson = Annotated[bool, Option("--json", help="Print the marks as JSON.")]
Jobs = Annotated[
    int | None,
    Option(min=1, help="How many submissions to grade at once. By default, one for each core."),
]
Yes = Annotated[bool, Option("--yes", help="Really send. Without this, it only shows a preview.")]
Provisional = Annotated[
    bool,
    Option(
        "--provisional",
        help="Also give students marks that are not final, and count them in the term's total.",
    ),
]
