"""The `fitlings` command. Each command imports what it needs only when it runs."""

import io
import sys
from typing import Annotated

import typer

from fitlings import __version__
from fitlings.cli import authoring, classroom, course, figures, release, study
from fitlings.errors import FitlingsError

app = typer.Typer(
    help="Auto-graded exercises. To grade your own answers, run: pytest grader/",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(study.app)
app.add_typer(course.app)
app.add_typer(authoring.app)
app.add_typer(figures.app)
app.add_typer(release.app)
app.add_typer(classroom.app)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"fitlings {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True),
    ] = False,
) -> None:
    pass


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        match sys.argv[1:]:
            # Typer loads pydantic to parse any argument, which takes a third of a hint's time.
            case ["hint", *name] if len(name) < 2 and not "".join(name).startswith("-"):
                study.hint(*name)
            case _:
                app(prog_name="fitlings")
    except (FitlingsError, OSError) as error:
        print(f"fitlings: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
