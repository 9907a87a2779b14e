"""Starts `cflab` or `streamlit run` with mocks for the server and the network, and reports what it asked for.

It is a program of its own because Streamlit's settings last as long as the process.
"""

import json
import socket
import sys
from unittest import mock

import requests
from streamlit.web import bootstrap, cli
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed

from cfui import launcher

# Addresses that are reserved for examples.
OWN, FOREIGN = "192.0.2.1", "203.0.113.1"


def greet_and_check_origins(*_, **__):
    """In place of the server: the two things that it does which may look an address up."""
    bootstrap._print_url(is_running_hello=False)
    at_the_start = asked()
    origins = {"own": f"http://{OWN}:8501", "foreign": f"http://{FOREIGN}"}
    allowed = [name for name, origin in origins.items() if _is_origin_allowed(origin, host=f"{OWN}:8501")]
    print(json.dumps({"asked at the start": at_the_start, "asked at all": asked(), "allowed": allowed}))


def asked():
    # Connecting a datagram socket only picks a route, which is how Streamlit finds the local address.
    sent = any("send" in name for name, _, _ in socket.socket.mock_calls)
    return sent or socket.getaddrinfo.called or requests.get.called


if __name__ == "__main__":
    socket.socket = mock.MagicMock()
    socket.socket.return_value.__enter__.return_value.getsockname.return_value = (OWN, 0)
    socket.getaddrinfo = mock.Mock(side_effect=OSError)
    requests.get = mock.Mock(side_effect=OSError)
    bootstrap.run = greet_and_check_origins
    if sys.argv.pop(1) == "cflab":
        launcher.main()
    else:
        cli.main(["run", "app.py", *sys.argv[1:]])
