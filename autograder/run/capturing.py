"""An IPython shell that collects what a cell shows, in the notebook format. Graded runs and the book's pages use it."""

import sys
from typing import Any, Self

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from autograder.run.job import Limits
from autograder.run.outputs import Outputs, Stream


class _Results(DisplayHook):
    shell: Any

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        self.shell.outputs.add(self.shell.as_output("execute_result", format_dict, md_dict))

    def finish_displayhook(self) -> None:
        self._is_active = False


class _Displays(DisplayPublisher):
    shell: Any

    def publish(self, data: Any, metadata: Any = None, *arguments: Any, **options: Any) -> None:
        display_id = (options.get("transient") or {}).get("display_id")
        output = self.shell.as_output("display_data", data, metadata)
        if options.get("update"):
            self.shell.outputs.update(display_id, output["data"])
        else:
            self.shell.outputs.add(output, display_id)

    def clear_output(self, wait: bool = False) -> None:
        self.shell.outputs.clear(wait)


class CapturingShell(InteractiveShell):
    outputs: Outputs

    @classmethod
    def start(cls, **options: Any) -> Self:
        config = Config(HistoryManager={"enabled": False})
        return cls.instance(config=config, displayhook_class=_Results, display_pub_class=_Displays, **options)

    def collect(self, limits: Limits) -> None:
        """From now on, all that is printed or displayed goes to `outputs`."""
        self.outputs = Outputs(limits)
        sys.stdout, sys.stderr = Stream("stdout", self.outputs), Stream("stderr", self.outputs)

    def as_output(self, kind: str, data: dict[str, Any], metadata: Any) -> dict[str, Any]:
        raise NotImplementedError

    def enable_gui(self, gui: Any = None) -> None:
        """Inline figures need no event loop."""

    def init_virtualenv(self) -> None:
        pass
