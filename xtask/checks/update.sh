#!/usr/bin/env bash
# The updater against nginx on loopback: ranges, no ranges, HTTPS, a kill, a full disk and damage.
set -euo pipefail

# The example is built here, as only this check needs TLS.
update=${UPDATE_EXAMPLE:-}
if [ -z "$update" ]; then
    cargo build --quiet --locked -p lysa-lazy-packs --features https,update --example update
    update=$PWD/target/debug/examples/update
fi
rpack=$PWD/target/debug/rpack
work=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; wait; rm -rf "$work"' EXIT
cd "$work"
unset {http,https,all}_proxy {HTTP,HTTPS,ALL}_PROXY

fail() { echo "update: $*" >&2; exit 1; }
install_old() { rm -rf game; cp -r old game; : >sent.log; }
is() { cmp -s game/game.rpack "$1/game.rpack" || fail "$2: the pack is not the $1 one"; }
sent() { awk '{ sum += $1 } END { print sum + 0 }' sent.log; }
refused() { ! "$update" "${@:2}" 2>error.log >/dev/null && grep -qi "$1" error.log; }

mkdir assets old new damaged
for name in a b c d; do head -c 2000000 /dev/urandom >"assets/$name.bin"; done
"$rpack" build assets -o old/game.rpack --compress >/dev/null
printf 'edit' | dd of=assets/b.bin bs=1 seek=1000000 conv=notrunc status=none
"$rpack" build assets -o new/game.rpack --compress >/dev/null
cp new/game.rpack damaged/
printf 'rot' | dd of=damaged/game.rpack bs=1 seek=7000000 conv=notrunc status=none

key=(-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1)
openssl req -x509 "${key[@]}" -subj /CN=authority -keyout authority.key -out authority.pem 2>/dev/null
openssl req -x509 "${key[@]}" -subj /CN=host -keyout host.key -out host.pem \
    -CA authority.pem -CAkey authority.key \
    -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE 2>/dev/null
read -r port tls_port < <(python3 -c '
import socket
sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
print(*(bound.getsockname()[1] for bound in sockets))')

cat >nginx.conf <<END
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    log_format sent '\$body_bytes_sent \$status';
    access_log sent.log sent;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    scgi_temp_path temp; uwsgi_temp_path temp;
    server {
        listen 127.0.0.1:$port;
        listen 127.0.0.1:$tls_port ssl;
        ssl_certificate host.pem;
        ssl_certificate_key host.key;
        root $work;
        location /whole/ { alias $work/new/; max_ranges 0; }
        location /slow/ { alias $work/new/; limit_rate 1m; }
    }
}
END
PATH=$PATH:/usr/sbin nginx -p "$work" -c nginx.conf -e nginx.log &
server=$!
until [ -s nginx.pid ]; do kill -0 "$server"; sleep 0.05; done
host=http://127.0.0.1:$port

install_old
"$update" "$host/new" game >/dev/null 2>&1
is new ranges
by_range=$(sent)
[ "$by_range" -lt 300000 ] || fail "$by_range bytes were sent for one changed frame"

install_old
"$update" "$host/whole" game >/dev/null 2>&1
is new "no ranges"
! grep -q ' 206$' sent.log || fail "the host served a range after all"

install_old
refused certificate "https://127.0.0.1:$tls_port/new" game || fail "an unknown authority was trusted"
rm -r game
"$update" "https://127.0.0.1:$tls_port/new" game authority.pem >/dev/null 2>&1
is new HTTPS

# From here on the installed pack shares no frame with the host's.
echo first >assets/first.txt
"$rpack" build assets -o old/game.rpack --compress --exclude '*.bin' >/dev/null
install_old
"$update" "$host/slow" game >/dev/null 2>&1 &
updater=$!
until [ -n "$(find game -path '*/.update/*' -size +1500k)" ]; do kill -0 "$updater"; sleep 0.05; done
{ kill -9 "$updater" && wait "$updater"; } 2>/dev/null || true
is old "a kill"
resumed=$("$update" "$host/new" game 2>/dev/null | cut -d ' ' -f 2)
is new resuming
[ "$resumed" -lt 7000000 ] || fail "$resumed bytes were fetched after the kill"

install_old
# With the signal ignored, a write past the limit fails as one to a full disk does.
(trap '' XFSZ; ulimit -f 1000; refused 'cannot update' "$host/new" game) || fail "a full disk went unreported"
is old "a full disk"
refused damaged "$host/damaged" game || fail "damage went unreported"
is old damage
"$update" "$host/new" game >/dev/null 2>&1
is new "after the failures"
echo "update: nginx sent $by_range of $(wc -c <new/game.rpack) bytes for one edit"
