# The GitHub App's manifest. It asks for no more than iffy uses.
name: iffy
description: Reviews the conditions in C and C++ pull requests
public: false

default_permissions:
  # Repositories' names and visibility, and who may vote.
  metadata: read
  # Source files, settings and pushes.
  contents: read
  # Review comments and the reactions on them.
  pull_requests: write
  # The check run that lists what was found and what was skipped.
  checks: write
  # So that a merge queue that requires the check run does not wait for it in vain.
  merge_queues: read

# GitHub also sends installation and installation_repositories to every App, and check_run and check_suite to those
# that write checks.
default_events:
  - installation_target
  - merge_group
  - pull_request
  - pull_request_review_comment
  - push
  - repository
