"""R inside this process, through the interface of "Writing R Extensions", chapter 8."""

import ctypes
import os
from collections.abc import Callable
from pathlib import Path

from autograder.run.r.installation import library_in

_POINTER = ctypes.c_void_p
_CONSOLE = ctypes.CFUNCTYPE(None, _POINTER, ctypes.c_int, ctypes.c_int)
_NODE_BYTES = 56
_LOADED_NODES, _LOADED_MB = 3_800_000, 64
_SIGNATURES = {
    "Rf_install": (_POINTER, [ctypes.c_char_p]),
    "Rf_mkString": (_POINTER, [ctypes.c_char_p]),
    "Rf_lang2": (_POINTER, [_POINTER, _POINTER]),
    "Rf_protect": (_POINTER, [_POINTER]),
    "Rf_asChar": (_POINTER, [_POINTER]),
    "Rf_translateCharUTF8": (ctypes.c_char_p, [_POINTER]),
    "R_PreserveObject": (None, [_POINTER]),
    "R_ParseEvalString": (_POINTER, [ctypes.c_char_p, _POINTER]),
    "R_tryEval": (_POINTER, [_POINTER, _POINTER, ctypes.POINTER(ctypes.c_int)]),
}


class EmbeddedR:
    """`code` defines the functions that `call` can reach. A process can hold only one.

    R lets up to `garbage_mb` pile up before it collects, since a collection copies every page of a fork.
    """

    def __init__(self, code: str, garbage_mb: int) -> None:
        nodes, vectors_mb = _LOADED_NODES + (garbage_mb << 19) // _NODE_BYTES, _LOADED_MB + garbage_mb // 2
        heap = f"--min-nsize={nodes} --min-vsize={vectors_mb}M"
        arguments = f"R --vanilla --no-echo --no-readline {heap}".encode().split()
        self.console: Callable[[str, str], object] = lambda stream, text: os.write(2, text.encode())
        r = self._r = ctypes.CDLL(str(library_in(Path(os.environ["R_HOME"]))), ctypes.RTLD_GLOBAL)
        for name, (result, takes) in _SIGNATURES.items():
            getattr(r, name).restype, getattr(r, name).argtypes = result, takes
        ctypes.c_int.in_dll(r, "R_SignalHandlers").value = 0
        r.Rf_initialize_R(len(arguments), (ctypes.c_char_p * len(arguments))(*arguments))
        ctypes.c_int.in_dll(r, "R_Interactive").value = 0
        for name in ("R_Outputfile", "R_Consolefile", "ptr_R_WriteConsole"):
            _POINTER.in_dll(r, name).value = None
        self._callback = _CONSOLE(self._write)
        _POINTER.in_dll(r, "ptr_R_WriteConsoleEx").value = ctypes.cast(self._callback, _POINTER).value
        r.setup_Rmainloop()
        self._scope = r.R_ParseEvalString(b"new.env(parent = baseenv())", _POINTER.in_dll(r, "R_BaseEnv"))
        r.R_PreserveObject(self._scope)
        r.R_ParseEvalString(
            b"define <- function(code) { eval(str2expression(code), parent.frame()); '' }", self._scope
        )
        self.call("define", code)

    def call(self, function: str, argument: str = "") -> str:
        """Calls an R function that takes one text and gives one."""
        r, failed = self._r, ctypes.c_int()
        name = r.Rf_install(function.encode())
        call = r.Rf_protect(r.Rf_lang2(name, r.Rf_protect(r.Rf_mkString(argument.encode(errors="replace")))))
        result = r.R_tryEval(call, self._scope, ctypes.byref(failed))
        r.Rf_unprotect(2)
        if failed.value:
            raise RuntimeError(f"R's {function} failed")
        return str(r.Rf_translateCharUTF8(r.Rf_asChar(result)).decode(errors="replace"))

    def _write(self, text: int, length: int, is_message: int) -> None:
        self.console(
            "stderr" if is_message else "stdout", ctypes.string_at(text, length).decode(errors="replace")
        )
