"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Profile = Annotated[str, typer.Option(metavar="quick|paper", help="quick uses fewer splits and smaller grids.")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Where to write. By default a new folder under runs/.")]
Assignments = Annotated[
    list[str] | None,
    typer.Option("-p", metavar="NAME=VALUE", help="A notebook parameter; see `list`. Repeatable."),
]
Jobs = Annotated[int | None, typer.Option(min=1, metavar="N", help="Worker processes. By default one per core.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Send the work to this dask scheduler.")]
