"""What images are built on: the programs and the system files of busybox, Alpine and Debian."""

from collections.abc import Mapping
from typing import NamedTuple


class Base(NamedTuple):
    programs: frozenset[str]
    """Whether or not they are simulated."""
    files: Mapping[str, str]
    """A path that ends in a slash is a folder."""


_EVERYWHERE = """
[ arch awk base32 base64 basename cat chgrp chmod chown chroot clear cmp cp cut date dd df diff dirname dmesg du echo
egrep env expand expr factor false fgrep fallocate
find flock fold grep groups gunzip gzip head hostid hostname id install kill
link ln login logname ls md5sum mkdir mkfifo mknod mktemp more mount mv nice nl nohup nproc nsenter od passwd paste
pidof printenv printf pwd readlink realpath renice rev rm rmdir sed seq setsid sha1sum sha256sum sha512sum shred shuf
sleep sort split stat stty su sum sync tac tail tar tee test timeout touch tr true truncate tty umount uname unexpand
uniq unlink unshare wc which who whoami xargs yes zcat comm cksum
"""
_BUSYBOX = """
addgroup adduser arp arping ash bc bunzip2 busybox bzcat bzip2 cal cpio crond crontab dc dos2unix ed free fuser getopt
halt hexdump hwclock ifconfig ip ipcalc killall less logger lsof nc netstat nslookup patch pgrep ping ping6 pkill
poweroff ps pstree reboot route strings sysctl time top traceroute tree unix2dos unxz unzip uptime usleep vi watch wget
xxd xz
"""
_DEBIAN = """
addgroup adduser
apt apt-cache apt-get b2sum basenc dash dpkg findmnt fmt getconf getent groupadd join locale lsblk lscpu mawk numfmt
perl pr sha224sum sha384sum tsort useradd usermod users
"""
_FOLDERS = dict.fromkeys(("/bin/", "/home/", "/lib/", "/proc/", "/sys/", "/usr/bin/", "/usr/sbin/", "/var/"), "")
_MORE_FOLDERS = ("/media/", "/mnt/", "/opt/", "/run/", "/sbin/", "/srv/", "/usr/local/bin/", "/var/cache/", "/var/lib/")
_DISTRIBUTION = _FOLDERS | dict.fromkeys((*_MORE_FOLDERS, "/var/log/"), "")

BASES = {
    "": Base(frozenset(), {"/etc/passwd": "root:x:0:0:root:/root:/sbin/nologin\n", "/etc/group": "root:x:0:\n"}),
    "busybox": Base(
        frozenset(f"{_EVERYWHERE} {_BUSYBOX} httpd telnet".split()),
        _FOLDERS
        | {
            "/var/spool/": "",
            "/var/www/": "",
            "/etc/passwd": "root:x:0:0:root:/root:/bin/sh\ndaemon:x:1:1:daemon:/usr/sbin:/bin/false\n"
            "www-data:x:33:33:www-data:/var/www:/bin/false\nnobody:x:65534:65534:nobody:/home:/bin/false\n",
            "/etc/group": "root:x:0:\ndaemon:x:1:\nwww-data:x:33:\nusers:x:100:\nnobody:x:65534:\n",
        },
    ),
    "alpine": Base(
        frozenset(f"{_EVERYWHERE} {_BUSYBOX} apk getconf getent".split()),
        _DISTRIBUTION
        | {
            "/etc/passwd": "root:x:0:0:root:/root:/bin/sh\ndaemon:x:2:2:daemon:/sbin:/sbin/nologin\n"
            "guest:x:405:100:guest:/dev/null:/sbin/nologin\nnobody:x:65534:65534:nobody:/:/sbin/nologin\n",
            "/etc/group": "root:x:0:root\ndaemon:x:2:daemon\nwww-data:x:82:\nusers:x:100:\nnobody:x:65534:\n",
            "/etc/alpine-release": "3.22.1\n",
            "/etc/os-release": 'NAME="Alpine Linux"\nID=alpine\nVERSION_ID=3.22.1\nPRETTY_NAME="Alpine Linux v3.22"\n',
        },
    ),
    "debian": Base(
        frozenset(f"{_EVERYWHERE} {_DEBIAN}".split()),
        _DISTRIBUTION
        | {
            "/boot/": "",
            "/etc/passwd": "root:x:0:0:root:/root:/bin/bash\ndaemon:x:1:1:daemon:/usr/sbin:/usr/sbin/nologin\n"
            "www-data:x:33:33:www-data:/var/www:/usr/sbin/nologin\n"
            "nobody:x:65534:65534:nobody:/nonexistent:/usr/sbin/nologin\n",
            "/etc/group": "root:x:0:\ndaemon:x:1:\nwww-data:x:33:\nusers:x:100:\nnogroup:x:65534:\n",
            "/etc/debian_version": "12.12\n",
            "/etc/os-release": 'PRETTY_NAME="Debian GNU/Linux 12 (bookworm)"\nNAME="Debian GNU/Linux"\n'
            'VERSION_ID="12"\nVERSION="12 (bookworm)"\nVERSION_CODENAME=bookworm\nID=debian\n',
        },
    ),
}
