# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Web servers on the loopback, on the host or in the VM, until the case ends.
# Source this after the test library.

unset http_proxy https_proxy all_proxy no_proxy HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY

# Serves ./bad as bad_server.c describes, at $BAD, and logs to ./bad/requests.
start_bad_server() {
	local port

	mkdir -p bad
	mkfifo bad/port
	(cd bad && exec bad-server >port) &
	defer kill $!
	read -r port <bad/port
	rm bad/port
	export BAD=http://127.0.0.1:$port
}

# respond NAME STATUS [HEADER...] <BODY: what $BAD/NAME answers from now on.
respond() {
	{
		printf '%s\r\n' "HTTP/1.1 $2 X" 'Connection: close' "${@:3}" ''
		cat
	} >"bad/$1.new"
	mv "bad/$1.new" "bad/$1"
}

nginx_config() {
	cat <<-END
		daemon off;
		master_process off;
		pid nginx.pid;
		events {}
		http {
			log_format full '\$scheme \$host \$request \$status key=\$http_key \$gzip_ratio';
			access_log access.log full;
			$(printf '%s_temp_path nginx.temp; ' client_body proxy fastcgi uwsgi scgi)
			gzip on;
			gzip_types *;
			server {
				listen 127.0.0.1:$1;
				listen 127.0.0.1:$2 ssl;
				ssl_certificate $PWD/certificate.pem;
				ssl_certificate_key $PWD/key.pem;
				root www;
				$3
			}
		}
	END
}

nginx_has_settled() {
	[[ -s nginx.pid ]] || ! kill -0 "$1" 2>/dev/null
}

# start_nginx [DIRECTIVES]: serves ./www at $HTTP and $HTTPS, and logs to
# ./access.log. Exports the SSL_CERT_FILE that makes its certificate trusted,
# for "localhost" and 127.0.0.1 or else for $CERTIFIED.
start_nginx() {
	local nginx port

	# Installing it on the host would start it.
	nginx=$(command -v nginx) || nginx=$("$ROOT/tests/vm/unpack" nginx)/usr/sbin/nginx
	mkdir -p www
	openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes \
		-subj /CN=test -addext "subjectAltName=${CERTIFIED:-DNS:localhost,IP:127.0.0.1}" \
		-keyout key.pem -out certificate.pem 2>/dev/null
	chmod a+r certificate.pem
	for _ in 1 2 3; do
		port=$((10000 + RANDOM % 10000 * 2))
		nginx_config $port $((port + 1)) "${1-}" >nginx.conf
		"$nginx" -p "$PWD" -c nginx.conf -e nginx.log &
		wait_for nginx_has_settled $!
		[[ ! -s nginx.pid ]] || break
	done
	[[ -s nginx.pid ]] || fail "nginx did not start: $(<nginx.log)"
	defer kill $!
	export HTTP=http://127.0.0.1:$port HTTPS=https://127.0.0.1:$((port + 1))
	export SSL_CERT_FILE=$PWD/certificate.pem
}
