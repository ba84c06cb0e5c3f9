"""A MariaDB of the tests' own, in a folder and on loopback."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import pymysql

USER, PASSWORD = "tester", "s3cret-wörd"
PATIENCE = 60


def program(name):
    """Debian puts the server in /usr/sbin, which is not on an ordinary user's path."""
    return shutil.which(name, path=os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"]))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def connect(port):
    return pymysql.connect(host="127.0.0.1", port=port, user=USER, password=PASSWORD.encode())


@contextmanager
def serving(folder):
    """Gives the port. The default character set is Latin-1 and packets are small, as on an old server."""
    options = ["--no-defaults", f"--datadir={folder / 'data'}", "--innodb-log-file-size=8M"]
    options += ["--innodb-flush-log-at-trx-commit=0", "--innodb-file-per-table=0", "--debug-no-sync"]
    subprocess.run(
        [program("mariadb-install-db"), *options, "--skip-test-db"], check=True, capture_output=True
    )
    if os.geteuid() == 0:  # not for the installer, which would give that user a folder of the system's too
        options.append("--user=root")
    grant = f"SET NAMES utf8mb4;\nGRANT ALL ON *.* TO '{USER}'@'127.0.0.1' IDENTIFIED BY '{PASSWORD}';\n"
    (folder / "start.sql").write_text(grant, encoding="utf-8")
    port, log = free_port(), folder / "log"
    options += ["--bind-address=127.0.0.1", f"--port={port}", "--socket=socket", "--skip-name-resolve"]
    options += ["--character-set-server=latin1", "--max-allowed-packet=1M", f"--init-file={folder}/start.sql"]
    with log.open("wb") as output, subprocess.Popen([program("mariadbd"), *options], stderr=output) as server:
        try:
            deadline = time.monotonic() + PATIENCE
            while not _answers(port):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            yield port
        finally:
            server.kill()  # its data is thrown away


def _answers(port):
    with suppress(pymysql.OperationalError), connect(port):
        return True
    return False
