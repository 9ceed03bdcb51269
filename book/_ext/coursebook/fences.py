"""Reports a block whose title has backticks. Markdown reads it as text, and the rest of the page as code."""

import re

from sphinx.application import Sphinx
from sphinx.util import logging

logger = logging.getLogger(__name__)

BACKTICKS_IN_TITLE = re.compile(r" *`{3,}(\{[\w:-]+\}).*`")


def _check_titles(app: Sphinx, page: str, source: list[str]) -> None:
    for number, line in enumerate(source[0].split("\n"), start=1):
        if found := BACKTICKS_IN_TITLE.match(line):
            logger.warning(
                "A title after ``` cannot hold backticks. Open the block with :::%s and close it with :::.",
                found[1],
                location=(page, number),
            )


def setup(app: Sphinx) -> None:
    app.connect("source-read", _check_titles, priority=100)  # Before other changes move the lines.
