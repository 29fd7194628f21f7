# Checks another app's list, such as a webinar's registrations, and keeps one person in Salesforce for each new entry.
name: New item in another app to lead
trigger:
  use: http.new_item
  connection: events
  with: { url: /registrations, every: 5m }
steps:
  - id: person
    use: salesforce.upsert_person
    connection: crm
    with:
      fields:
        Email: "{{ trigger.item.email }}"
        FirstName: "{{ trigger.item.name | first_name }}"
        LastName: "{{ trigger.item.name | last_name | default('Unknown') }}"
        Company: "{{ trigger.item.company | default('Unknown') }}"
