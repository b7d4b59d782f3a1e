#!/bin/sh
# Installs a browser for the page tests, unless one is on PATH.
set -eu
for name in chromium chromium-browser google-chrome; do
    command -v "$name" >/dev/null && exit 0
done
if command -v apt-get >/dev/null; then
    [ "$(id -u)" = 0 ] && as_root="" || as_root=sudo
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium
else
    .venv/bin/playwright install chromium
fi
