# Search and chart event logs in Kibana or OpenSearch Dashboards, with an index for each type.
name: Event logs to a search index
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
  - id: load
    use: search_index.load
    connection: search
    with:
      table: "{{ steps.logs.table }}"
      index: "events-{{ trigger.event_type | lower }}"
