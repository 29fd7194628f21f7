# Keeps one lead for each address, and tells a Slack channel about the new ones.
name: Trial sign-up to lead and Slack
trigger:
  use: webhook.received
steps:
  - id: lead
    use: salesforce.upsert_record
    connection: crm
    with:
      object: Lead
      match_on: Email
      fields:
        Email: "{{ trigger.body.email }}"
        FirstName: "{{ trigger.body.name | first_name }}"
        LastName: "{{ trigger.body.name | last_name }}"
        Company: "{{ trigger.body.company }}"
        NumberOfEmployees: "{{ trigger.body.employees }}"
  - id: is_new
    use: filter
    with:
      all:
        - { left: "{{ steps.lead.created }}", op: is_true }
  - id: tell
    use: slack.post_message
    connection: slack
    with:
      text: "New trial: {{ trigger.body.name }} of {{ trigger.body.company }}"
      fields:
        Email: "{{ trigger.body.email }}"
        Employees: "{{ trigger.body.employees }}"
