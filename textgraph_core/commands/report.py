"""`textgraph report`"""

from argparse import Namespace

from textgraph_core.commands.shared import Result, output_path
from textgraph_core.reports.run_report import report


def run(arguments: Namespace) -> Result:
    output_path(arguments, [".html"])
    report(arguments.run, arguments.output, texts=arguments.texts)
    holds = "may quote a few documents; --no-texts leaves them out"
    holds = holds if arguments.texts else "holds no text of any document"
    result = {"output": arguments.output, "texts": arguments.texts}
    return result, f"Wrote {arguments.output}. It {holds}."
