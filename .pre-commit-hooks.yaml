# These hooks run the oduit-ls that is on the PATH.
- id: oduit-ls-review
  name: oduit-ls review
  description: Refuse a commit that breaks an Odoo addon, or after which an update would lose data.
  entry: oduit-ls review HEAD
  language: system
  files: \.(py|xml|csv|js|scss)$
  pass_filenames: false
- id: oduit-ls-check
  name: oduit-ls check
  description: Refuse a commit while an Odoo addon of the project has an error.
  entry: oduit-ls check
  language: system
  files: \.(py|xml|csv|js|scss)$
  pass_filenames: false
