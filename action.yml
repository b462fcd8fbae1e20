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
  review:
    description: With true, a model judges the statements that the changes touch
    default: 'false'
  anthropic-api-key:
    description: The key for the review
    default: ''
  max-budget-usd:
    description: The review stops once it has spent this much
    default: '1'
  model:
    description: The model for the review. Empty is Claude Code's default.
    default: ''

outputs:
  patch:
    description: The path of the review's corrections, if it has any
    value: ${{ steps.review.outputs.patch }}

runs:
  using: composite
  steps:
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SINCE: ${{ inputs.since }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
    - id: review
      if: ${{ !cancelled() && inputs.review == 'true' }}
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SINCE: ${{ inputs.since }}
        FAIL_ON: ${{ inputs.fail-on }}
        ANTHROPIC_API_KEY: ${{ inputs.anthropic-api-key }}
        MAX_BUDGET_USD: ${{ inputs.max-budget-usd }}
        MODEL: ${{ inputs.model }}
      run: '"$GITHUB_ACTION_PATH/scripts/action-review"'
    - if: ${{ !cancelled() && steps.review.outputs.patch != '' }}
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: instruction-corrections
        path: ${{ steps.review.outputs.patch }}
        overwrite: true
