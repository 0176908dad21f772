#!/usr/bin/env bash
# Becomes the systemd of a folder, which borrows this machine's /usr and is given its own /usr/local. It must be
# the first process of new PID, mount, cgroup and network namespaces.
#
# Usage: boot_systemd.sh FOLDER
set -euo pipefail
mount --bind "$1" "$1"
cd "$1"
mkdir -p dev proc run sys tmp usr var/tmp old
ln -s usr/bin usr/sbin usr/lib usr/lib64 .
mount --bind --read-only /usr usr
mount --bind local usr/local
mount -t tmpfs -o mode=755 none dev
for device in null zero random urandom; do cp -a "/dev/$device" dev; done
mount -t proc none proc
mount --bind --read-only proc/sys proc/sys
mount -t sysfs --read-only none sys
mount -t cgroup2 none sys/fs/cgroup
ip link set lo up
pivot_root . old
umount --lazy /old
mount --make-rshared /

# It knows none of the system's own units, so it starts nothing else.
exec env -i container=test SYSTEMD_UNIT_PATH=/etc/systemd/system:/usr/local/lib/systemd/system \
  SYSTEMD_GENERATOR_PATH=/none /lib/systemd/systemd --unit=sysinit.target
