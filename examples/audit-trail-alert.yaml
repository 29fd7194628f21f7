# Tells a Slack channel when someone changes permissions or users in Salesforce's Setup.
name: Setup change to Slack
trigger:
  use: salesforce.new_query_row
  connection: crm
  with:
    soql: SELECT Id, CreatedDate, CreatedBy.Name, Section, Action, Display FROM SetupAuditTrail WHERE CreatedDate = LAST_N_DAYS:7
    every: 5m
steps:
  - id: is_about_access
    use: filter
    with:
      all:
        - { left: "{{ trigger.record.Section }}", op: equals, right: Manage Users }
  - id: tell
    use: slack.post_message
    connection: slack
    with:
      text: "{{ trigger.record.CreatedBy.Name | default('Salesforce') }} changed Setup: {{ trigger.record.Display }}"
