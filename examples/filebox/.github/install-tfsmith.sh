# tfsmith keeps this up to date until you edit it. Digest: 96476490bfde9d00
# Installs tfsmith 0.2.0 from where the one that last changed this provider came.
# To install it another way, set `workflows.install` in tfsmith.yaml.
set -euo pipefail
cargo install --locked --git 'file:///tmp/wt/client' --rev e551069a52c003f298350ce3bc64f956f0587561 tfsmith || {
  echo "::error::If that repository or commit is out of reach, set workflows.install in tfsmith.yaml."
  exit 1
}
