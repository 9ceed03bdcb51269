"""The coloured box in which a check answers."""

import html

from IPython.display import display

_LOOKS = {"good": ("#0a7d55", "✓"), "bad": ("#c4500a", "✗"), "waiting": ("#6b7785", "…")}


def show_box(
    tone: str, title: str, lines: list[str], reading: str = "", address: str = "", hidden: str = ""
) -> None:
    colour, sign = _LOOKS[tone]
    body = "".join(f"<div>{html.escape(line)}</div>" for line in lines)
    if reading:
        page = html.escape(reading)
        link = f'<a href="{html.escape(address)}" target="_blank">{page}</a>' if address else f"<i>{page}</i>"
        body += f"<div>Read: {link}</div>"
    style = f"border-left:5px solid {colour};background:{colour}1a;padding:.5em .9em;line-height:1.5"
    box = f'<div role="status" style="{style}"><b>{sign} {html.escape(title)}</b>{body}</div>'
    text = "\n".join([f"{sign} {title}", *lines, *([f"Read: {reading}"] if reading else [])])
    display({"text/html": box + hidden, "text/plain": text}, raw=True)
