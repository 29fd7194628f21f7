# Each person on an attendee list becomes a lead. One that Salesforce refuses becomes a task, and the rest go on.
name: Attendee list to leads
trigger:
  use: webhook.received
steps:
  - id: each
    name: For each attendee
    use: loop
    with:
      over: "{{ trigger.body.attendees }}"
      parallel: 200
      collect: "{{ steps.lead.id }}"
    steps:
      - id: lead
        use: salesforce.create_lead
        connection: crm
        with:
          fields:
            FirstName: "{{ steps.each.item.name | first_name }}"
            LastName: "{{ steps.each.item.name | last_name | default('Unknown') }}"
            Company: "{{ steps.each.item.company | default('Unknown') }}"
            Email: "{{ steps.each.item.email }}"
            Description: "Attended {{ trigger.body.event }}"
        on_error:
          steps:
            - id: task
              use: salesforce.create_record
              connection: crm
              with:
                object: Task
                fields:
                  Subject: "Add {{ steps.each.item.name }} by hand"
                  Description: "{{ steps.lead.error.message }}"
