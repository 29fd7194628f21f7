# Each weekday morning, post one message that lists the leads that have come in since the last one.
name: Daily digest of new leads
trigger:
  use: salesforce.record_created
  connection: crm
  with: { object: Lead }
steps:
  - id: leads
    use: digest
    with:
      entry: "• {{ trigger.record.Name }}, {{ trigger.record.Company }}"
      cron: 0 8 * * mon-fri
      timezone: America/New_York
  - id: tell
    use: slack.post_message
    connection: team-chat
    with:
      title: "New leads: {{ steps.leads.count }}"
      text: "{{ steps.leads.text }}"
