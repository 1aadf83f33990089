"""Textual's terminal driver, with our own reading of keys and the glyphs that the font has."""

import codecs
import os
import select
import time

from textual.drivers.linux_driver import LinuxDriver

from dosadi_tui.ui.keyboard import PAUSE_SECONDS, Keyboard
from dosadi_tui.ui.terminal import CONSOLE_GLYPHS, is_linux_console, terminal_encoding


class TerminalDriver(LinuxDriver):
    def run_input_thread(self) -> None:
        keyboard = Keyboard()
        decode = codecs.getincrementaldecoder(terminal_encoding())("ignore").decode
        while not self.exit_event.is_set():
            if not select.select([self.fileno], [], [], PAUSE_SECONDS)[0]:
                found = keyboard.idle(time.monotonic())
            elif data := os.read(self.fileno, 4096):
                found = keyboard.feed(decode(data), time.monotonic())
            else:
                return  # The terminal has closed.
            for event in found:
                self.process_message(event)

    def write(self, data: str) -> None:
        super().write(data.translate(CONSOLE_GLYPHS) if is_linux_console() else data)
