"""`python -m dosadi_tui.worker FD`: a worker whose first client is on the socket `FD`."""

import gc
import socket
import sys

if __name__ == "__main__":
    gc.disable()  # Importing makes no garbage, and looking for some delays the first paint.
    from dosadi_tui.worker.process import main

    main(socket.socket(fileno=int(sys.argv[1])))
