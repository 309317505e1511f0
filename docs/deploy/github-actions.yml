# Copy this to .github/workflows/afterword.yml in the docs repository, beside its afterword.yaml.
# Set the variable AFTERWORD_SOURCE to the owner/name of your copy of afterword's source and,
# if that is private, the secret AFTERWORD_SOURCE_TOKEN to a token that can read it.
# Set the secret AFTERWORD_STATE_KEY to the output of `openssl rand -base64 32`, and keep a copy.
name: afterword

on:
  schedule:
    - cron: "17 6 * * *"
  workflow_dispatch:

permissions:
  contents: write # for the state, which is kept at refs/afterword/state
  pull-requests: write # for a `github` destination; leave it out if there is none

# Two runs that began from one saved state would both post.
concurrency:
  group: afterword
  cancel-in-progress: false

jobs:
  pass:
    # Another branch's checkout would look like a rewritten history.
    if: github.event_name == 'schedule' || github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    timeout-minutes: 60
    defaults:
      run:
        shell: bash # which stops at any failure in a pipe
    steps:
      - uses: actions/checkout@v5
        with:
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

      # A ref lasts, where a cache or an artifact expires. This one is no branch, so clones do not
      # fetch it and nothing deploys it. Whoever can read the repository can read it, so it is encrypted.
      - name: Restore the state
        id: state
        run: |
          : "${STATE_KEY:?set the secret AFTERWORD_STATE_KEY}"
          mkdir -p state
          git init -q saved
          cd saved
          git config user.name afterword
          git config user.email afterword@users.noreply.github.com
          git config credential.helper '!echo username=x-access-token; echo "password=$TOKEN"; :'
          git remote add origin "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          git fetch -q origin '+refs/afterword/*:refs/afterword/*'
          if git show-ref -q --verify refs/afterword/state; then
            git restore --source refs/afterword/state .
            cat part-* | openssl enc -d -aes-256-cbc -pbkdf2 -pass env:STATE_KEY | tar -xz -C ../state
            rm part-*
          fi
          # A pass whose state cannot be saved would post the same again tomorrow.
          git commit -q --allow-empty -m "afterword's state"
          git push -q --dry-run --force origin HEAD:refs/afterword/state
        env:
          STATE_KEY: ${{ secrets.AFTERWORD_STATE_KEY }}
          TOKEN: ${{ github.token }}

      - name: Run a pass
        timeout-minutes: 40 # within the job's, so that the state is still saved
        run: |
          "$RUNNER_TEMP/afterword" run --config site/afterword.yaml --db state/afterword.db >/dev/null # the log may be public
        env: # each ${NAME} in afterword.yaml
          SLACK_WEBHOOK: ${{ secrets.SLACK_WEBHOOK }}
          GITHUB_TOKEN: ${{ github.token }}

      # A run that fails may still have posted. The commit replaces the last one, so the repository does not grow.
      - name: Save the state
        if: always() && steps.state.outcome == 'success'
        run: |
          cd saved
          tar -cz -C ../state . | openssl enc -aes-256-cbc -pbkdf2 -pass env:STATE_KEY | split -b 45M - part-
          git add .
          git commit -q --amend --no-edit
          for wait in 0 10 60; do
            sleep $wait
            git push -q --force origin HEAD:refs/afterword/state && exit
          done
          exit 1
        env:
          STATE_KEY: ${{ secrets.AFTERWORD_STATE_KEY }}
          TOKEN: ${{ github.token }}

      # Results tell of the site's traffic, and anyone can see a public repository's summaries and artifacts.
      # There, set the variable AFTERWORD_PUBLIC to true if that is what you want.
      - name: Write the summary and the report
        id: report
        if: always() && steps.state.outcome == 'success' && (github.event.repository.private || vars.AFTERWORD_PUBLIC == 'true')
        run: |
          ask() { "$RUNNER_TEMP/afterword" "$@" --config site/afterword.yaml --db state/afterword.db; }
          {
            printf '## Skills\n\n'
            ask skills --markdown
            printf '\n## Edits of the last 90 days\n\n'
            ask edits --markdown --since "$(date -d '90 days ago' +%F)"
          } >> "$GITHUB_STEP_SUMMARY"
          mkdir report
          ask report --out report/index.html

      - uses: actions/upload-artifact@v4
        if: always() && steps.report.outcome == 'success'
        with:
          name: afterword-report
          path: report

      # For report_url, which needs an address that lasts. Set the variable AFTERWORD_REPORT_REPOSITORY to an owner/name
      # whose GitHub Pages serve the branch afterword-report and, unless it is this repository, the secret
      # AFTERWORD_REPORT_TOKEN to a token that can push there. Pages are public on most plans, even for a private repository.
      - name: Publish the report
        if: always() && steps.report.outcome == 'success' && vars.AFTERWORD_REPORT_REPOSITORY
        run: |
          cd report
          touch .nojekyll
          git init -q
          git add .
          git -c user.name=afterword -c user.email=afterword@users.noreply.github.com commit -q -m "afterword's report"
          git -c credential.helper='!echo username=x-access-token; echo "password=$TOKEN"; :' \
            push -q --force "$GITHUB_SERVER_URL/$REPOSITORY.git" HEAD:refs/heads/afterword-report
        env:
          REPOSITORY: ${{ vars.AFTERWORD_REPORT_REPOSITORY }}
          TOKEN: ${{ secrets.AFTERWORD_REPORT_TOKEN || github.token }}
