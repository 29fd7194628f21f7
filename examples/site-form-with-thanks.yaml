# A plain HTML form posts straight to this zap. Spam is kept out, and the visitor is thanked once the lead is made.
name: Site form with a thank-you page
trigger:
  use: webhook.received
  with:
    form:
      # Give your form a field with this name, and hide it.
      honeypot: fax_number
    # Past this, submissions wait in the inbox for a person.
    hourly_ceiling: 100
steps:
  - id: person
    use: salesforce.upsert_person
    connection: crm
    with:
      fields:
        FirstName: "{{ trigger.body.name | first_name }}"
        LastName: "{{ trigger.body.name | last_name | default('Unknown') }}"
        Email: "{{ trigger.body.email }}"
        Company: "{{ trigger.body.company | default('Unknown') }}"
  - id: thanks
    use: webhook.respond
    with:
      html: "<h1>Thank you, {{ trigger.body.name | first_name }}</h1><p>We will write to {{ trigger.body.email }}.</p>"
