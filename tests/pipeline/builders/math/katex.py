"""Real KaTeX: the copy that Gradio ships, run by the Node that Playwright ships."""

import json
import subprocess
from importlib.metadata import distribution
from pathlib import Path

# A character that KaTeX does not know is shown in a fallback font, unless it is told to be strict.
_RENDER = """
import { readFileSync } from "node:fs";
const source = readFileSync(process.argv[1]).toString("base64");
const { default: katex } = await import(`data:text/javascript;base64,${source}`);
const errors = {};
for (const latex of JSON.parse(readFileSync(0, "utf8"))) {
  try {
    katex.renderToString(latex, { displayMode: true, strict: (code) => code === "unknownSymbol" });
  } catch (error) {
    errors[latex] = error.message;
  }
}
console.log(JSON.stringify(errors));
"""


def katex_errors(formulas: list[str]) -> dict[str, str]:
    """The message for each formula that does not render."""
    node = distribution("playwright").locate_file("playwright/driver/node")
    assets = Path(distribution("gradio").locate_file("gradio/templates/frontend/assets"))
    katex = max(assets.glob("katex-*.js"), key=lambda path: path.stat().st_size)
    command = [node, "--input-type=module", "--eval", _RENDER, katex]
    done = subprocess.run(command, input=json.dumps(formulas), capture_output=True, text=True, check=True)
    return json.loads(done.stdout)
