description: |
  Harden workflows: expressions out of scripts, no token left to git, least permissions, and concurrency.

  It runs github.move-expressions-to-env, github.drop-credentials, github.add-concurrency and
  github.limit-permissions.
parameters:
  public: {description: 'The repository is public, so fetching needs no token.', type: boolean, default: false}
  actions:
    description: What more actions need, as acme/label=issues:write contents:read, or acme/lint= for nothing.
    type: mapping
    default: {}
  commands:
    description: What more commands need, by their first words, as make release=contents:write.
    type: mapping
    default: {}
  split: {description: 'Where a value may be several arguments, let bash split it at spaces.', type: boolean, default: false}
steps:
- github.move-expressions-to-env: {split: <% split %>}
- github.drop-credentials: {public: <% public %>, actions: <% actions %>}
- github.add-concurrency: {actions: <% actions %>}
- github.limit-permissions: {actions: <% actions %>, commands: <% commands %>}
