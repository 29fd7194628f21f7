# Tell the team in Microsoft Teams when an opportunity is won.
name: Won deal to Teams
trigger:
  use: salesforce.field_changed
  connection: crm
  with: { object: Opportunity, field: StageName, to: Closed Won }
steps:
  - id: tell
    use: teams.post_message
    connection: teams
    with:
      title: "Won: {{ trigger.record.Name }}"
      fields:
        Amount: "{{ trigger.record.Amount }}"
      links:
        Open in Salesforce: "{{ trigger.url }}"
