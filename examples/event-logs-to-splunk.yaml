# Send each day's event logs to Splunk. Of a file that Salesforce replaces, only the late events follow.
name: Event logs to Splunk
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
  - id: send
    use: splunk.send
    connection: splunk
    with:
      table: "{{ steps.logs.table }}"
      sourcetype: "salesforce:{{ trigger.event_type | lower }}"
