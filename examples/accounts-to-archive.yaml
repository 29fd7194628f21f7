# Keep a dated copy of all your accounts each night, in a folder or an S3 bucket.
name: Nightly copy of accounts
trigger:
  use: schedule.tick
  with: { cron: "0 2 * * *" }
steps:
  - id: export
    use: salesforce.export
    connection: crm
    with: { object: Account, mode: full }
  - id: save
    use: archive.save
    connection: archive
    with:
      table: "{{ steps.export.table }}"
      path: Account/{{ trigger.due_at | format_date("YYYY-MM-DD") }}
      compress: true
