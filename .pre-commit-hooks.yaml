- id: evolve-md
  name: evolve-md check
  description: Fail when CLAUDE.md or AGENTS.md says what is no longer true
  entry: evolve-md check
  language: python
  # Moving any file can make an instruction false.
  always_run: true
  pass_filenames: false
