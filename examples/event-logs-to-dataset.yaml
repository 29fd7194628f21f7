# Collect each day's event logs in CRM Analytics, in this org or another, with a dataset for each type.
name: Event logs to CRM Analytics
trigger:
  use: salesforce.new_event_log
  connection: crm
  with:
    event_types: [Login, API, ReportExport]
steps:
  - id: logs
    use: salesforce.read_event_logs
    connection: crm
    with:
      files: "{{ trigger.files }}"
  - id: upload
    use: analytics.upload
    connection: crm
    with:
      table: "{{ steps.logs.table }}"
      dataset: "{{ trigger.event_type }}_Events"
      operation: upsert
