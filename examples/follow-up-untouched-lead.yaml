# If nobody has touched a new lead after two days, give its owner a task, during business hours.
name: Follow up on untouched leads
trigger:
  use: salesforce.record_created
  connection: crm
  with: { object: Lead }
steps:
  - id: wait
    use: delay
    with:
      for: 2d
      business_hours: { from: "09:00", to: "17:00" }
      timezone: America/New_York
  - id: lead
    name: Look at the lead again
    use: salesforce.find_record
    connection: crm
    with:
      object: Lead
      where: { Id: "{{ trigger.record.Id }}" }
  - id: is_untouched
    use: filter
    with:
      all:
        - { left: "{{ steps.lead.found }}", op: is_true }
        - { left: "{{ steps.lead.record.Status }}", op: equals, right: "{{ trigger.record.Status }}" }
        - { left: "{{ steps.lead.record.LastActivityDate }}", op: is_empty }
  - id: task
    use: salesforce.create_task
    connection: crm
    with:
      subject: "Follow up with {{ steps.lead.record.Name }}"
      record: "{{ steps.lead.record.Id }}"
      due_in_days: 0
      fields:
        OwnerId: "{{ steps.lead.record.OwnerId }}"
        Priority: High
