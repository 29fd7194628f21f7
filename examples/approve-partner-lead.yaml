# A partner's referral becomes a lead once someone has approved it, by a link in Slack or in the dashboard.
name: Approve a partner's referral
trigger:
  use: webhook.received
steps:
  - id: review
    use: approval
    with:
      question: "Accept {{ trigger.body.company }} as a lead from {{ trigger.body.partner }}?"
      details:
        Name: "{{ trigger.body.name }}"
        Email: "{{ trigger.body.email }}"
      timeout: 3d
    steps:
      - id: ask
        use: slack.post_message
        connection: team-chat
        with:
          text: "{{ steps.review.question }}"
          links: { Approve or reject: "{{ steps.review.url }}" }
  - id: lead
    use: salesforce.create_lead
    connection: crm
    with:
      fields:
        FirstName: "{{ trigger.body.name | first_name }}"
        LastName: "{{ trigger.body.name | last_name }}"
        Company: "{{ trigger.body.company }}"
        Email: "{{ trigger.body.email }}"
        Description: "Referred by {{ trigger.body.partner }}. Approved by {{ steps.review.by | default('link') }}."
