name: evolve-md
description: Fail a pull request that makes CLAUDE.md or AGENTS.md false

inputs:
  since:
    description: Report only what changed since this revision. Empty reports everything.
    default: ${{ github.event.pull_request.base.sha }}
  fail-on:
    description: error, warning, advice or never
    default: error
  working-directory:
    description: The project's directory
    default: .

runs:
  using: composite
  steps:
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SINCE: ${{ inputs.since }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
