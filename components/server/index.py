"""The HTML around the app. Dash has no file input, so that and the dialogs are plain markup."""

import json
from html import escape

from .address import OF_FILE, OF_READING, WORKSPACE
from .config import Config

TEMPLATE = """<!doctype html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="PREFIXassets/logo.svg">{%css%}</head>
<body SETTINGS>
{%app_entry%}
<input id="file-input" type="file" multiple hidden>
<input id="test-input" type="file" hidden>
<dialog id="paste-dialog">
  <form method="dialog">
    <h2><label for="paste-text">Paste a table</label></h2>
    <textarea id="paste-text" placeholder="Copy the cells from a spreadsheet, with their header"></textarea>
    <button id="paste-measure" class="primary">Measure</button> <button>Close</button>
  </form>
</dialog>
<dialog id="delete-dialog" aria-labelledby="delete-question">
  <form method="dialog">
    <h2 id="delete-question"></h2>
    <p>Everything that was computed from it goes too, for everyone who has its address.
    This cannot be undone.</p>
    <button id="delete-confirm" class="primary">Delete</button> <button autofocus>Keep</button>
  </form>
</dialog>
<footer>{%config%}{%scripts%}{%renderer%}</footer>
</body>
</html>"""


def index_page(config: Config) -> str:
    for_scripts = {
        "prefix": config.prefix,
        "workspace": ",".join(WORKSPACE),
        "of-file": ",".join(OF_FILE),
        "of-reading": json.dumps(OF_READING),
        "max-bytes": str(config.limits.max_bytes),
        "max-size": config.limits.size,
    }
    settings = " ".join(f'data-{name}="{escape(value)}"' for name, value in for_scripts.items())
    return TEMPLATE.replace("PREFIX", escape(config.prefix)).replace("SETTINGS", settings)
