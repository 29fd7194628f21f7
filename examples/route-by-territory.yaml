# A new lead goes to the team for its country, whose members take turns. Someone who comes back keeps their owner.
name: Route leads by territory
trigger:
  use: webhook.received
steps:
  - id: territory
    use: paths
    branches:
      - name: Europe
        when:
          all:
            - { left: "{{ trigger.body.country }}", op: is_in, right: [France, Germany, Spain, United Kingdom] }
        steps:
          - id: europe
            name: Next in Europe
            use: round_robin
            connection: crm
            with:
              owners:
                - { owner: ines@example.com, weight: 2 }
                - { owner: tomas@example.com }
              visitor: "{{ trigger.body.email }}"
      - name: Anywhere else
        fallback: true
        steps:
          - id: elsewhere
            name: Next elsewhere
            use: round_robin
            connection: crm
            with:
              owners:
                - { owner: ravi@example.com }
              visitor: "{{ trigger.body.email }}"
  - id: chosen
    use: set
    with:
      values:
        Owner: "{{ steps.europe.owner | default(steps.elsewhere.owner) }}"
        Territory: "{{ steps.territory.taken | first }}"
  - id: number
    name: Count the territory's leads
    use: storage
    with: { action: increment, key: "{{ steps.chosen.Territory }}" }
  - id: lead
    use: salesforce.create_lead
    connection: crm
    with:
      fields:
        FirstName: "{{ trigger.body.name | first_name }}"
        LastName: "{{ trigger.body.name | last_name | default('Unknown') }}"
        Email: "{{ trigger.body.email }}"
        Company: "{{ trigger.body.company | default('Unknown') }}"
        OwnerId: "{{ steps.chosen.Owner }}"
        Description: "Lead {{ steps.number.value }} for {{ steps.chosen.Territory }}"
