# Copy this to .github/workflows/afterword-preview.yml, beside the workflow of github-actions.yml, whose
# variable and secrets it shares. It puts `afterword preview` in the summary of each pull request's check.
#
# pull_request_target has the secrets even for a fork's pull request, so nothing of the pull request may ever run.
# The config comes from the default branch. The change is fetched, read as data, and never checked out: keep it so.
name: afterword preview

on:
  pull_request_target:

permissions:
  contents: read

concurrency:
  group: afterword-preview-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  preview:
    if: github.base_ref == github.event.repository.default_branch
    runs-on: ubuntu-latest
    timeout-minutes: 15
    defaults:
      run:
        shell: bash # which stops at any failure in a pipe
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.repository.default_branch }}
          path: site
          fetch-depth: 0 # the whole history
          persist-credentials: false

      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.AFTERWORD_SOURCE }}
          token: ${{ secrets.AFTERWORD_SOURCE_TOKEN || github.token }}
          path: source
          persist-credentials: false

      - uses: actions/setup-go@v6
        with:
          go-version-file: source/go.mod
          cache-dependency-path: source/go.sum

      - name: Build afterword
        run: go build -C source -o "$RUNNER_TEMP/afterword" ./cmd/afterword

      # The state says which edits are being measured and which pages are held out. It is not saved again.
      - name: Fetch the change and the state
        run: |
          mkdir -p state
          cd site
          git -c credential.helper='!echo username=x-access-token; echo "password=$TOKEN"; :' \
            fetch -q --append "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git" "+refs/pull/$NUMBER/head:refs/preview" '+refs/afterword/*:refs/afterword/*'
          if git show-ref -q --verify refs/afterword/state; then
            git archive refs/afterword/state | tar -xO | openssl enc -d -aes-256-cbc -pbkdf2 -pass env:STATE_KEY | tar -xz -C ../state
          fi
        env:
          NUMBER: ${{ github.event.pull_request.number }}
          STATE_KEY: ${{ secrets.AFTERWORD_STATE_KEY }}
          TOKEN: ${{ github.token }}

      - name: Preview
        run: |
          "$RUNNER_TEMP/afterword" preview refs/preview --markdown --config site/afterword.yaml --db state/afterword.db >> "$GITHUB_STEP_SUMMARY"
        env: # each ${NAME} in afterword.yaml
          SLACK_WEBHOOK: ${{ secrets.SLACK_WEBHOOK }}
          GITHUB_TOKEN: ${{ github.token }}
