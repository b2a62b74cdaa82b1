#!/usr/bin/env bash
# Installs or upgrades boardctl as a service on Raspberry Pi OS. It is safe to run again.
#
#   sudo systemd/install.sh [--uninstall] [--root DIR]
#
# --uninstall keeps the games, the config and the user that owns them.
# --root works on the files of a system in DIR, and leaves the running one alone.
set -euo pipefail
umask 022

here=$(cd "$(dirname "$0")" && pwd)
root=""
action=install_service

fail() {
    echo "$1" >&2
    exit 1
}

while [ $# -gt 0 ]; do
    case $1 in
        --uninstall) action=uninstall_service ;;
        --root) root=$(realpath "${2:?--root needs a folder}") && shift ;;
        *) fail "Usage: sudo $0 [--uninstall] [--root DIR]" ;;
    esac
    shift
done
[ -n "$root" ] || [ "$(id -u)" = 0 ] || fail "This needs root: sudo $0"

venv=$root/opt/boardctl
unit=$root/etc/systemd/system/boardctl.service
config=$root/etc/boardctl/config.toml

live() { [ -z "$root" ]; }

group_folder() {
    mkdir -p "$1"
    if [ "$(id -u)" = 0 ]; then
        chgrp "$(awk -F: '$1 == "boardctl" { print $3 }' "$root/etc/group")" "$1"
    fi
    chmod "$2" "$1"
}

prepare_pi() {
    apt-get update -qq
    # Debian's builds of the two modules that PyPI would have to compile.
    apt-get install -y -qq python3-venv python3-spidev python3-lgpio fonts-dejavu-core stockfish
    if command -v raspi-config >/dev/null; then
        raspi-config nonint do_i2c 0
        raspi-config nonint do_spi 0
    fi
}

install_service() {
    if live; then prepare_pi; fi
    mkdir -p "$root/etc"
    install -D -m 644 "$here/boardctl.sysusers" "$root/usr/lib/sysusers.d/boardctl.conf"
    systemd-sysusers ${root:+--root="$root"} boardctl.conf

    # The system's Python, whose Debian modules the environment then sees.
    "${PYTHON:-/usr/bin/python3}" -m venv --system-site-packages "$venv"
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check "$here/.."
    mkdir -p "$root/usr/local/bin"
    ln -sf /opt/boardctl/bin/boardctl "$root/usr/local/bin/boardctl"

    group_folder "$root/etc/boardctl" 2775
    if [ ! -e "$config" ]; then
        sed 's/^listen = .*/listen = "network"    # to paired phones only/' "$here/../boardctl/reference.toml" >"$config"
    fi
    install -D -m 644 "$here/boardctl.service" "$unit"
    systemctl ${root:+--root="$root"} enable boardctl.service
    if live; then start_service; fi
}

start_service() {
    if [ -n "${SUDO_USER:-}" ] && [ "$SUDO_USER" != root ]; then
        usermod --append --groups boardctl,i2c,spi,gpio,dialout "$SUDO_USER"
    fi
    systemctl daemon-reload
    if systemctl restart boardctl.service; then
        echo "boardctl is running. Open http://$(hostname -s).local:8064/ on a phone to pair it."
    else
        systemctl stop boardctl.service
        echo "boardctl is installed, but did not find the board that $config describes."
        echo "Run: sudo boardctl setup && sudo systemctl start boardctl"
    fi
}

uninstall_service() {
    if [ -e "$unit" ]; then
        if live; then systemctl stop boardctl.service; fi
        systemctl ${root:+--root="$root"} disable boardctl.service
    fi
    rm -rf "$venv"
    rm -f "$unit" "$root/usr/local/bin/boardctl" "$root/usr/lib/sysusers.d/boardctl.conf"
    if live; then systemctl daemon-reload; fi
    echo "boardctl is removed. The games are still in $root/var/lib/boardctl, and the config in $config."
}

$action
