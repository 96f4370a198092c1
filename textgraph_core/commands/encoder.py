"""`textgraph encoder`"""

from argparse import Namespace

from textgraph_core.commands.shared import Result, download_bar
from textgraph_core.features.known_encoders import checkpoint_of


def run(arguments: Namespace) -> Result:
    with download_bar() as progress:
        checkpoint = checkpoint_of(arguments.name).fetched(progress)
    folder = str(checkpoint.folder())
    result = {"encoder": checkpoint.name, "revision": checkpoint.revision, "folder": folder}
    return result, f"{checkpoint.name} is in {folder}."
