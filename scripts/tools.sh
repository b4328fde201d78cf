# Sourced from the repository's root by scripts that need the development tools.

tools=$PWD/.tools
export GOBIN=$tools/bin PATH=$tools/bin:$tools/train/bin:$tools/uv/bin:$PATH

install_tools() {
  if ! command -v "${CHROMIUM:-chromium}" >/dev/null; then
    if [[ $EUID != 0 ]] || ! command -v apt-get >/dev/null; then
      echo "The browser tests need Chromium. Install it, or set CHROMIUM to the path of Chrome." >&2
      return 1
    fi
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium >/dev/null
  fi

  if [[ ! -x $tools/uv/bin/uv ]]; then
    python3 -m venv "$tools/uv"
    "$tools/uv/bin/pip" install --quiet uv
  fi
  # Type checks need PyTorch's source, but not its gigabytes of CUDA libraries.
  uv venv --quiet --allow-existing --project models/train "$tools/train"
  uv export --quiet --project models/train --no-hashes |
    grep -vE '^(nvidia|cuda|triton)' | uv pip sync --quiet --python "$tools/train" -

  (cd widget && npm ci --silent --ignore-scripts)
  go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.16.0
}
