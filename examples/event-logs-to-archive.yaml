# Keep event logs after Salesforce has deleted them, in a folder or an S3 bucket, with a file for each day.
name: Event logs to an archive
trigger:
  use: salesforce.new_event_log
  connection: crm
  with:
    event_types: [Login, API, ReportExport]
    one_run_for: file
steps:
  - id: logs
    use: salesforce.read_event_logs
    connection: crm
    with:
      files: "{{ trigger.files }}"
  - id: save
    use: archive.save
    connection: archive
    with:
      table: "{{ steps.logs.table }}"
      path: "event-logs/{{ trigger.name }}"
      compress: true
      if_exists: replace
