"""`boardctl lichess`"""

import sys
from typing import Annotated

import typer

from boardctl.cli.options import DataOption, data_folder

_NEW_TOKEN = "https://lichess.org/account/oauth/token/create?scopes[]=board:play&scopes[]=study:write"


def lichess(
    forget: Annotated[bool, typer.Option("--forget", help="Delete the stored token instead.")] = False,
    data: DataOption = None,
) -> None:
    """Store your Lichess token, typed or on standard input, in a file that only its owner can read."""
    import getpass

    from boardctl.links.lichess import token

    if forget:
        token.path_in(data_folder(data)).unlink(missing_ok=True)
        return
    if sys.stdin.isatty():
        text = getpass.getpass(f"Make a token at {_NEW_TOKEN}\nand paste it here; it is not shown: ")
    else:
        text = sys.stdin.buffer.read(1024).decode("utf-8-sig", errors="replace")
    print(f"The token is in {token.write(data_folder(data), text)}.")
