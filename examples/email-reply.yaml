# A person's email becomes a lead, even if a colleague forwarded it, and they get an answer in their own thread.
name: Answer an enquiry by email
trigger:
  use: email.received
  connection: sales-inbox
  with: { folder: INBOX, subject_contains: pricing }
steps:
  - id: person
    use: salesforce.upsert_person
    connection: crm
    with:
      fields:
        FirstName: "{{ trigger.original_sender.name | first_name }}"
        LastName: "{{ trigger.original_sender.name | last_name | default('Unknown') }}"
        Email: "{{ trigger.original_sender.address }}"
        Company: Unknown
        Description: "{{ trigger.clean_text }}"
  - id: is_new
    name: Only the first time
    use: filter
    with:
      all:
        - { left: "{{ steps.person.created }}", op: is_true }
  - id: answer
    use: email.send
    connection: outbox
    with:
      to: "{{ trigger.original_sender }}"
      subject: "{{ trigger.forwarded.subject | default(trigger.subject) }}"
      thread: "{{ trigger.thread }}"
      body: Thank you for writing. One of us will answer within a working day.
