# tfsmith keeps this up to date until you edit it. Digest: 14c08a2004bb25ad
# Regenerates the provider from the API's current document, and proposes the result.
# The repository's settings must allow Actions to create pull requests.
# It does nothing until the repository's variable OPENAPI_URL says where the document is published.
name: Update

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  actions: write
  contents: write
  pull-requests: write

concurrency: update

jobs:
  update:
    if: vars.OPENAPI_URL != ''
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: bash .github/install-tfsmith.sh
      - name: Fetch the document
        env:
          DOCUMENT: "openapi.yaml"
          OPENAPI_URL: ${{ vars.OPENAPI_URL }}
        run: curl --fail --silent --show-error --location --retry 3 --output "$DOCUMENT" "$OPENAPI_URL"
      - name: Regenerate
        run: |
          cp tfsmith.lock "$RUNNER_TEMP/old.lock"
          tfsmith gen --accept-breaking
          tfsmith diff "$RUNNER_TEMP/old.lock" tfsmith.lock --format markdown > "$RUNNER_TEMP/changes.md"
      - name: Open a pull request
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: tfsmith/update
        run: |
          git add --all
          if git diff --cached --quiet; then exit 0; fi
          title="Regenerate from the API's document"
          if grep -q '^## Breaking changes' "$RUNNER_TEMP/changes.md"; then title="BREAKING: $title"; fi
          bot="github-actions[bot]"
          git -c user.name="$bot" -c user.email="$bot@users.noreply.github.com" commit --quiet --message "$title"

          # Someone may have added a fix to the last proposal, or it may still be current.
          open=$(gh pr list --head "$BRANCH" --json number --jq '.[0].number')
          if [ -n "$open" ]; then
            git fetch --quiet origin "$BRANCH"
            if [ "$(git log -1 --format=%cn FETCH_HEAD)" != "$bot" ]; then
              echo "::warning::Pull request $open has other commits, and is left as it is."
              exit 0
            fi
            if git diff --quiet FETCH_HEAD HEAD; then exit 0; fi
          fi
          git push --quiet --force origin "HEAD:refs/heads/$BRANCH"
          # GitHub refuses a longer text.
          head -c 60000 "$RUNNER_TEMP/changes.md" > "$RUNNER_TEMP/body.md"
          if [ -n "$open" ]; then
            gh pr edit "$open" --title "$title" --body-file "$RUNNER_TEMP/body.md"
          else
            gh pr create --head "$BRANCH" --title "$title" --body-file "$RUNNER_TEMP/body.md"
          fi
          # A push with this token starts no workflow by itself.
          gh workflow run test.yml --ref "$BRANCH" || echo "::warning::The tests were not started."
