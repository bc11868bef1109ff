"""Stands in for `docker compose exec -T SERVICE …`, with the services of services.json in the current folder.

It is started in new user, mount and network namespaces. There it makes the service's mounts, and has the database's
service answer on loopback, from a PostgreSQL that listens on a Unix socket.
"""

import fcntl
import json
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

SET_INTERFACE_FLAGS, UP = 0x8914, 1


def mount(*arguments):
    subprocess.run(["mount", *arguments], check=True)


def make_files(service, database_service):
    mount("-t", "tmpfs", "none", "/mnt")
    etc = Path(tempfile.mkdtemp(dir="/mnt"))
    for name in ("passwd", "group", "nsswitch.conf", "ld.so.cache"):
        shutil.copy("/etc/" + name, etc)
    (etc / "hosts").write_text(f"127.0.0.1 localhost {database_service}\n")
    (etc / "odoo").mkdir(exist_ok=True)
    (etc / "odoo/odoo.conf").write_text("[options]\naddons_path = /mnt/extra-addons\ndata_dir = /var/lib/odoo\n")
    mount("--bind", etc, "/etc")
    for folder in ("/run", "/var/lib"):
        mount("-t", "tmpfs", "none", folder)
    for folder in ("/mnt/extra-addons", "/run/secrets", "/var/lib/odoo"):
        Path(folder).mkdir()
    for target, source in service["Mounts"].items():
        if not Path(target).exists():
            Path(target).touch()
        mount("--bind", source, target)


def pump(source, target):
    with source:
        try:
            while data := source.recv(1 << 16):
                target.sendall(data)
            target.shutdown(socket.SHUT_RDWR)
        except OSError:
            return


def forward(listener, path):
    while True:
        client, server = listener.accept()[0], socket.socket(socket.AF_UNIX)
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server.connect(path)
        for ends in ((client, server), (server, client)):
            threading.Thread(target=pump, args=ends, daemon=True).start()


def main():
    assert sys.argv[1:4] == ["compose", "exec", "-T"], sys.argv
    project = json.loads(Path("services.json").read_text())
    service = project["Services"][sys.argv[4]]
    make_files(service, project["Database"])
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, SET_INTERFACE_FLAGS, struct.pack("16sH14x", b"lo", UP))
    listener = socket.create_server(("127.0.0.1", 5432))
    threading.Thread(target=forward, args=(listener, project["Socket"]), daemon=True).start()
    environment = dict(pair.split("=", 1) for pair in project["Image"] + (service["Environment"] or []))
    sys.exit(subprocess.run(sys.argv[5:], env=environment, cwd="/", check=False).returncode)


main()
