# Part of tests/run: one OpenSearch and one MinIO for the whole suite. Debian has neither, so they come from
# conda-forge. A server whose URL is in the environment already is used instead.
conda_pids=""

# Installs a package once, and sets $prefix. The user `nobody` must be able to read it.
conda_package() {
  prefix="${LEADWIRE_TEST_TOOLS:-/var/tmp/leadwire-tools-$(id -u)}/$1"
  [ -d "$prefix/conda-meta" ] || micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "$2" >/dev/null
}

start_opensearch() {
  conda_package opensearch opensearch=3.5.0
  home="$prefix/libexec/opensearch" own="$conda_folder/opensearch" port="$(free_port)" as_nobody=""
  mkdir -p "$home/plugins" "$own/tmp"
  cp -R "$home/config" "$own/config"
  # Its launcher would write this log into its home.
  sed -i.old '/gc\.log/d' "$own/config/jvm.options"
  if [ "$(id -u)" = 0 ]; then
    # It refuses to run as root.
    chown -R nobody "$own"
    as_nobody="setpriv --reuid=nobody --regid=nogroup --clear-groups"
  fi
  OPENSEARCH_PATH_CONF="$own/config" OPENSEARCH_TMPDIR="$own/tmp" OPENSEARCH_JAVA_HOME="$prefix/lib/jvm" \
    OPENSEARCH_JAVA_OPTS="-Xms512m -Xmx512m -XX:TieredStopAtLevel=1" $as_nobody "$home/bin/opensearch" \
    -E discovery.type=single-node -E network.host=127.0.0.1 -E "http.port=$port" -E "transport.port=$(free_port)" \
    -E "path.data=$own/data" -E "path.logs=$own/logs" -E cluster.routing.allocation.disk.threshold_enabled=false \
    >"$conda_folder/opensearch.log" 2>&1 &
  export LEADWIRE_TEST_OPENSEARCH="http://127.0.0.1:$port"
  await_server opensearch "$LEADWIRE_TEST_OPENSEARCH/_cluster/health?wait_for_status=yellow"
}

start_minio() {
  conda_package minio minio-server
  port="$(free_port)"
  MINIO_ROOT_USER=leadwire MINIO_ROOT_PASSWORD=leadwire-tests MINIO_BROWSER=off MINIO_UPDATE=off \
    "$prefix/bin/minio" server --quiet --address "127.0.0.1:$port" --certs-dir "$conda_folder/certs" \
    "$conda_folder/minio" >"$conda_folder/minio.log" 2>&1 &
  export LEADWIRE_TEST_S3="http://leadwire:leadwire-tests@127.0.0.1:$port"
  await_server minio "http://127.0.0.1:$port/minio/health/cluster"
}

# For the process that was started last.
await_server() {
  conda_pids="$conda_pids $!"
  until curl -fs --noproxy '*' -o /dev/null "$2"; do
    kill -0 $! 2>/dev/null || { cat "$conda_folder/$1.log" >&2; exit 1; }
    sleep 0.5
  done
}

start_conda_servers() {
  if ! command -v micromamba >/dev/null; then
    for name in LEADWIRE_TEST_OPENSEARCH LEADWIRE_TEST_S3; do
      printenv "$name" >/dev/null && continue
      echo "Without micromamba or a server's URL in $name, the tests that need that server are left out." >&2
      [ -z "${CI:-}" ] || exit 1
    done
    return 0
  fi
  conda_folder="$(mktemp -d /tmp/leadwire-servers-XXXXXX)"
  chmod 755 "$conda_folder"
  [ -n "${LEADWIRE_TEST_OPENSEARCH:-}" ] || start_opensearch
  [ -n "${LEADWIRE_TEST_S3:-}" ] || start_minio
}

stop_conda_servers() {
  for pid in $conda_pids; do { kill -9 "$pid"; wait "$pid"; } 2>/dev/null || true; done
  [ -z "${conda_folder:-}" ] || rm -rf "$conda_folder"
}
